"""Made-up orders with a column of every kind. Under `ENCODER`'s arguments no model loads."""

import numpy as np
import pandas as pd

from bertsort_sql import TableEncoder
from bertsort_sql.api.training_table import details_of

SIZES = ["S", "M", "L", "XL"]
CHANNELS = ["web", "Web", "shop's", "null", None]
EXTRAS = ["gift wrap", "express", "note (short, plain)", "1,000 points"]


def encoder(**arguments):
    return TableEncoder(**{"orderings": {"not_scales": ["channel"]}} | arguments)


def orders(n_rows=1500, seed=0):
    """Even customers like even items."""
    rng = np.random.default_rng(seed)
    customer, item, size = (rng.integers(most, size=n_rows) for most in (40, 25, 4))
    hours = pd.to_timedelta(np.sort(rng.integers(24 * 400, size=n_rows)), "h")
    rows = pd.DataFrame(
        {
            "order_id": np.arange(n_rows),
            "ordered_at": pd.Timestamp("2023-06-01") + hours,
            "customer_id": customer,
            "item": [f"i{each}x{each % 7}" for each in item],
            "size": np.array(SIZES)[size],
            "channel": rng.choice(np.array(CHANNELS), n_rows),
            "extras": [", ".join(rng.permutation(EXTRAS)[: rng.integers(4)]) for _ in size],
            "price": rng.normal(size=n_rows).round(2),
            "is_member": rng.random(n_rows) < 0.3,
            "note": [f"note {each}" for each in rng.random(n_rows)],
        }
    )
    liking = np.where(customer % 2 == item % 2, 1, -1)
    margin = size + customer % 5 + item % 3 + liking + rng.normal(size=n_rows)
    return rows, pd.Series(margin, name="margin")


def roles_of(fitted):
    return dict(fitted.plan_[["column", "role"]].to_numpy())


def settings_of(fitted):
    return details_of(fitted.fit_.tables["weights"])["settings"]
