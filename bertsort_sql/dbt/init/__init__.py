"""The work of `bertsort-sql init`: the dbt models for a whole table. Start at `run.py`."""
