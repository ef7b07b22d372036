"""The rows that a fit learns from: which they are, their checks, and their numbers."""
