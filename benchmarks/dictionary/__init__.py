"""Benchmarks of the dictionary embedding. docs/results/id-features.md has the results."""
