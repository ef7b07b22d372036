"""Sizes, grades, versions and other conventions. A new list of codes goes in `catalogue.py`."""
