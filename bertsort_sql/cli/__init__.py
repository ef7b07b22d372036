"""The `bertsort-sql` command line."""
