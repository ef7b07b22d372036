"""A lookup table kept as a dbt seed, and fitted through the user's dbt profile."""
