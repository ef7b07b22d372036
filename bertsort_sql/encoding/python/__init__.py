"""Goes with `encoding/fitted.py`."""
