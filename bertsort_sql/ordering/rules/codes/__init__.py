"""Sizes, grades, versions and other conventions. Start at `rule.py`."""
