"""Made-up sales whose sizes a rule reads, so that no model loads."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

CODES = {"S": 0, "M": 1, "L": 2, "XL": 3}
KINDS = {"pandas": pd.DataFrame.copy, "polars": pl.from_pandas, "arrow": pa.Table.from_pandas}


def shop(n_rows=600, seed=0):
    rng = np.random.default_rng(seed)
    customer = rng.integers(20, size=n_rows)
    rows = pd.DataFrame(
        {
            "size": rng.choice(list(CODES), n_rows),
            "customer": [f"c{each}" for each in customer],
            "price": rng.normal(size=n_rows),
        }
    )
    margin = rows["size"].map(CODES) + customer % 5 + rows["price"] + rng.normal(0, 0.2, n_rows)
    return rows, margin.rename("margin")


def as_pandas(frame):
    return frame if isinstance(frame, pd.DataFrame) else frame.to_pandas()
