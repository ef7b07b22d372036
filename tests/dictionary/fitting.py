"""Made-up sales with known ID effects, and a warehouse to fit them in without dbt."""

import hashlib

import duckdb
import numpy as np
import pandas as pd

from bertsort_sql.api.scoring import score
from bertsort_sql.dialects import DUCKDB
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.sources.duckdb_rows import train_on_duckdb

SETTINGS = {"target": "margin", "ids": ["customer"], "fold_key": "sale_id"}
# Small, since a test is about the machinery and not about the last percent of loss.
NETWORK = {
    "numeric": ["price"],
    "nominal": ["channel"],
    "hidden": [8],
    "epochs": 4,
    "batch_size": 128,
    "learning_rate": 0.03,
}

UUID = "550e8400-e29b-41d4-a716-446655440000"
# An ID as SQL, and its canonical text.
ID_TEXTS = [
    *((f"2::{kind}", "2") for kind in ("tinyint", "float", "double", "decimal(9, 2)", "text")),
    ("200::decimal(9, 0)", "200"),
    ("2.50::decimal(9, 2)", "2.5"),
    ("2.5::double", "2.5"),
    ("0::decimal(2, 2)", "0"),
    ("-0.5::decimal(2, 2)", "-0.5"),
    ("-(0::double)", "0"),
    ("1e20::double", "100000000000000000000"),
    ("9007199254740993::bigint", "9007199254740993"),
    ("9007199254740993::decimal(38, 4)", "9007199254740993"),
    (f"'{UUID.upper()}'::uuid", UUID),
    ("'007'", "007"),
    ("'2.0'", "2.0"),
    ("timestamptz '2024-01-01 02:00:00+02'", "2024-01-01 00:00:00"),
    ("true", "true"),
    ("[1, 2]", "[1, 2]"),
    ("null", None),
]


def sales(n_rows=2000, n_customers=50, seed=0):
    rng = np.random.default_rng(seed)
    customer, product = rng.integers(n_customers, size=n_rows), rng.integers(20, size=n_rows)
    customer_effect = rng.normal(size=n_customers)[customer]
    product_effect = rng.normal(size=20)[product]
    # Each customer has a habit of price, so that group means confuse the two.
    price = rng.normal(size=n_customers)[customer] + rng.normal(size=n_rows)
    channel = rng.choice(["web", "shop", "phone"], size=n_rows)
    signal = customer_effect + product_effect + price + (channel == "web")
    noisy = signal + rng.logistic(size=n_rows)
    return pd.DataFrame(
        {
            "sale_id": np.arange(n_rows),
            "day": np.arange(n_rows) * 10 // n_rows,
            "customer": [f"c{each}" for each in customer],
            "product": product,
            "price": price,
            "channel": channel,
            "margin": 100 + signal + rng.normal(scale=0.5, size=n_rows),
            "returned": noisy > 0,
            "tier": np.select([noisy < -1, noisy < 1.5], ["low", "mid"], "top"),
            "customer_effect": customer_effect,
            "product_effect": product_effect,
        }
    )


class Warehouse:
    """Keeps the tables `sales` and `weights` as dbt would."""

    def __init__(self, rows=None, **settings):
        self.session = duckdb.connect(config={"threads": 1})
        self.settings, self.is_fitted = {**SETTINGS, **settings}, False
        self.load(sales() if rows is None else rows)

    def load(self, rows):
        """`rows` is a DataFrame or a query."""
        relation = self.session.sql(rows) if isinstance(rows, str) else self.session.from_df(rows)
        self._store("sales", relation)
        return self

    def fit(self, only="true", **changes):
        """One run, when only the sales that meet `only` have arrived."""
        settings = DictionarySettings.parse({**self.settings, **changes})
        previous = self.session.table("weights") if self.is_fitted else None
        source = self.session.sql(f"from sales where {only}")
        self._store("weights", train_on_duckdb(self.session, source, settings, previous))
        self.is_fitted = True
        return self

    def query(self, sql):
        return self.session.execute(sql).fetchall()

    def stored(self):
        return self.query("from weights order by all")

    def learned(self):
        """The stored table without its clock times."""
        return self.query("""select * exclude (fitted_at) from weights
            where coalesce(metric, '') not like '%seconds' order by all""")

    def weights(self, column="customer", field="weight"):
        return dict(self.query(f"select id, {field} from weights where id_column = '{column}'"))

    def metric(self, name):
        """The last run's values, by subject."""
        return dict(
            self.query(f"""select subject, value from weights where metric = '{name}'
                and run = (select max(run) from weights) order by step""")
        )

    def encoded(self, column="customer", label=None, out_of_fold=True):
        """Each sale's weight, in the order of `sale_id`."""
        fold = DUCKDB.hash_bucket(DUCKDB.id_text(self.settings["fold_key"]), "len(fold_weights)")
        found = self.session.execute(
            f"""select coalesce({f"fold_weights[1 + {fold}]" if out_of_fold else "weight"}, 0)
            from sales
            left join (from weights where id_column = $1 and class is not distinct from $2)
                on id is not distinct from {DUCKDB.id_text(f"sales.{column}")}
            order by sale_id""",
            [column, label],
        )
        return np.array(found.fetchall())[:, 0]

    def score(self, query="from sales", **options):
        weights = self.session.table("weights")
        return score(self.session, self.session.sql(query), weights, **options).df()

    def _store(self, name, relation):
        relation.create("next")
        self.session.execute(f"drop table if exists {name}; alter table next rename to {name}")


def correlation(first, second):
    return np.corrcoef(first, second)[0, 1]


def bucket(text, n_buckets):
    return int(hashlib.md5((text or "").encode()).hexdigest()[:8], 16) % n_buckets
