"""What a value's text shows before any order is sought: spellings, non-answers and numbering."""
