"""What differs between two saved fits, and how many rows that touches. Start at `compare.py`."""
