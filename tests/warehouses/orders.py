"""Made-up orders with awkward values and column names, and weights trained on them."""

import random
from datetime import datetime, timedelta

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.sources.duckdb_rows import train_on_duckdb

AWKWARD = [
    "", "null", "NULL", "None", "-", "007", "7", "1.10", "it's", 'say "hi"', "a,b", "back\\",
    "\\n", "two\nlines", "cr\r\nlf", "{{ x }}", "{% y %}", "${x}", "50%", "%s", "%27", "%_",
    "#1", "A", "A+", "é", "日本", "🙂", " ", "`", "a;b", "--c", "a ", "e",
]  # fmt: skip
ODD_NAME = "Big Deal: 5%"
LONG_LEVEL = "a level so long that PostgreSQL would cut the name of its column, "
N_ORDERS = 240


def write_tables(folder):
    """Each table as a Parquet file, by name."""
    rng = random.Random(0)

    def drawn(*values):
        """Every value at least once."""
        column = [values[n % len(values)] for n in range(N_ORDERS)]
        rng.shuffle(column)
        return column

    customers = drawn(*AWKWARD, None)
    margins = [len(customer or "") + rng.gauss(0, 1) for customer in customers]
    orders = pa.table(
        {
            "order_id": range(N_ORDERS),
            "sold_at": [datetime(2024, 1, 1) + timedelta(hours=n // 8) for n in range(N_ORDERS)],
            "size": drawn("500 g", "2 kg", "2 KG ", "10 kg", "?", None),
            "Stars": drawn(1.0, 2.5, 1e7, None),
            "select": drawn(True, False),
            ODD_NAME: drawn(*AWKWARD, None),
            "customer": customers,
            "shop": drawn(1.0, 2.0, 2.5, 1e15),
            "channel": drawn("web", "Web", "café", 'a`"b', "", None),
            "reason": drawn(LONG_LEVEL + "one", LONG_LEVEL + "two"),
            "margin": [None if n % 50 == 7 else margin for n, margin in enumerate(margins)],
            "returned": [margin > 3 for margin in margins],
            "tier": ["low" if m < 1.5 else "Low" if m < 4 else "it's top" for m in margins],
            "split": drawn("train", "train", "train", "test"),
        }
    )
    late = orders.slice(0, 4).to_pylist()
    unseen = {"size": "1 t", "Stars": 3.0, ODD_NAME: "new", "customer": "new", "shop": 9.0}
    late = [row | unseen | {"order_id": N_ORDERS + n} for n, row in enumerate(late)]
    tables = {
        "orders": orders,
        "all_orders": pa.concat_tables([orders, pa.Table.from_pylist(late, orders.schema)]),
        "weights": _weights(
            orders.slice(0, 200), target="margin", where="split = 'train'", watermark="sold_at"
        ),
        "tier_weights": _weights(orders, target="tier"),
    }
    for name, table in tables.items():
        pq.write_table(table, folder / f"{name}.parquet")
    return {name: folder / f"{name}.parquet" for name in tables}


def _weights(orders, **settings):
    settings |= {"ids": ["customer", "shop"], "fold_key": "order_id", "shrinkage": 1}
    with duckdb.connect() as connection:
        rows = connection.from_arrow(orders)
        return train_on_duckdb(
            connection, rows, DictionarySettings.parse(settings)
        ).to_arrow_table()
