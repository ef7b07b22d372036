"""What a value's text shows before any order is sought: spellings, non-answers and numbering.

A sort merges spellings, drops what `clues.find_missing` finds, and asks `clues.find_clues`, which
runs the rules. If they leave something unread, a model gets the `readable` labels and a hint.
"""
