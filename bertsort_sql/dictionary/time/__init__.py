"""Rows that have a time: spans, fading, and the watermark of an online fit."""
