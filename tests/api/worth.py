"""Made-up tables in which each column's true worth is known. No model loads for their values."""

import numpy as np
import pandas as pd

USELESS = ["dice", "till_id", "box_id", "coin"]


def sales(n_rows=1500, seed=0):
    """Size, customer and price each add a variance of 1 to the margin, and so does chance."""
    rng = np.random.default_rng(seed)
    size, customer = rng.integers(3, size=n_rows), rng.integers(40, size=n_rows)
    habits = rng.permutation(np.linspace(-1.7, 1.7, 40))
    rows = pd.DataFrame(
        {
            "size": np.array(["S", "M", "XL"])[size],
            "customer_id": customer,
            "price": rng.normal(size=n_rows),
            **useless(rng, n_rows),
        }
    )
    margin = 1.22 * size + habits[customer] + rows["price"] + rng.normal(size=n_rows)
    return rows, margin.rename("margin")


def useless(rng, n_rows):
    return {
        "dice": rng.normal(size=n_rows),
        "till_id": rng.integers(4, size=n_rows),
        "box_id": rng.integers(60, size=n_rows),
        "coin": rng.random(n_rows) < 0.5,
    }


def visits(n_patients=150, each=10, seed=0, own_noise=1.0):
    """A patient's rows have much of their outcome in common, and all their useless columns."""
    rng = np.random.default_rng(seed)
    patient = np.repeat(np.arange(n_patients), each)
    rows = pd.DataFrame(useless(rng, n_patients)).iloc[patient].reset_index(drop=True)
    rows["chart_id"], rows["dose"] = patient + 1000, rng.normal(size=len(rows))
    luck = rng.normal(size=n_patients)[patient] + own_noise * rng.normal(size=len(rows))
    return rows, rows["dose"] + luck, patient


def days(n_rows, each=10):
    return pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(n_rows) // each, "D")
