"""What a fitted table does to a row: described in `fitted.py`, and written as SQL or as Python."""
