"""A second opinion from the user's chat model."""
