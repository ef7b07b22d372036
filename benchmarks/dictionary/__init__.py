"""Benchmarks of the dictionary embedding. docs/dictionary-benchmarks.md has the results."""
