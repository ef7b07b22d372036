"""Users' files, in and out, and the work of `fit` and `encode` on them."""
