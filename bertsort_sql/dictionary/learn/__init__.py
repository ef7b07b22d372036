"""The fit itself, on rows that are numbers already. Start at `fit.py`."""
