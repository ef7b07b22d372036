"""Numbers, ranges, units and rates. Start at `rule.py`."""
