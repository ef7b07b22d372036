"""Fitted tables as HTML, for people to read."""
