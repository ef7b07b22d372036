"""Profiles the rows of a fit, and holds new rows against that. Start at `checking.py`."""
