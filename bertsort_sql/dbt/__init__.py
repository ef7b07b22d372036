"""All that knows of dbt: Python models, the `orderings` macro, `fit`, `train` and `init`."""
