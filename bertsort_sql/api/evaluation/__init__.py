"""What a table's features are worth to a boosted model. Start at `call.py`."""
