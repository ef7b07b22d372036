"""Made-up sales whose sizes a rule reads, so that no model loads."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

CODES = {"S": 0, "M": 1, "L": 2, "XL": 3}
KINDS = {"pandas": pd.DataFrame.copy, "polars": pl.from_pandas, "arrow": pa.Table.from_pandas}

# The levels, then other texts with the place of their level.
SPELLINGS = {
    "size": (["S", "M", "XL"], {"m": 1, " xl ": 2, "XXL": None}),
    "mood": (["Low", "Very High"], {"very_high": 1, "VeryHigh": 1, "very-high": 1, "Low-": None}),
    "age": (["<18", "18-29"], {"< 18": 0, "18 – 29": 1, "18 to 29": 1, "1829": None}),
    "cups": (["1 1/2 cups", "15 cups"], {"1 1/2 CUPS": 0, "15cups": 1, "11/2 cups": None}),
    "grade": (["A-", "A"], {"a -": 0, "a": 1, "A--": None, "A+": None}),
    "version": (["1.1", "2"], {"2.0": 1, "1.10": None, "02": None, "-2": None}),
    "power": (["5 mW", "5 W"], {"5mW": 0, " 5 W": 1, "5 MW": None}),
    "speed": (["8 MB", "8 GB"], {"8GB": 1, "8 Mb": None}),
    "flag": (["false", "true"], {"0": 0, "1.0": 1, "True": 1, "2": None}),
}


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
