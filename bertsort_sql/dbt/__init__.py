"""All that knows of dbt: its Python models, the `orderings` macro, and fitting a seed."""
