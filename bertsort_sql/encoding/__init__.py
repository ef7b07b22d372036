"""What a fitted table does to a row. Start at `description.py`.

`ranks.py`, `flags.py` and `ids.py` describe each kind of table, and `whole_table.py` a saved fit.
`batch.py` applies a description in memory, `sql/` writes it as a query, and `python/` as a module.
"""
