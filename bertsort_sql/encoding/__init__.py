"""What a fitted table does to a row. Start at `description.py`.

`ranks.py` and `ids.py` describe each kind of table. `batch.py` applies a description in memory, and
`sql/` writes it as a query.
"""
