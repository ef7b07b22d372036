"""Orders words with a language model. Start at `head_sort.py`."""
