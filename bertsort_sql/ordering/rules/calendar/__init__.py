"""Months, weekdays, seasons, fiscal periods and dates. Start at `rule.py`."""
