"""A fit as the rows of its weights table, and back."""
