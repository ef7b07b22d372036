"""Seeded tables with a column of every role, and each way to get the features of their new rows.

A way takes Arrow rows. It gives each feature's values, by name, in the order of the column `n`,
with None for a missing one. No language model loads.
"""

import importlib.util
import math
import random
import warnings
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import duckdb
import numpy as np
import pyarrow as pa

from bertsort_sql import TableEncoder
from bertsort_sql.sources.embedded_duckdb import connect
from bertsort_sql.support.sql_text import identifier
from tests.cli.command_line import run

ODD_NAME = 'Big "Deal": it\'s 5%'
TEXTS = [
    "", " ", "null", "a", "A", "a ", "007", "7", "1.10", "it's", 'say "hi"', "'''", '"""', "back\\",
    "\\n", "two\nlines", "cr\r\nlf", "{x}", "${x}", "%s", "|", "a|b", "é", "İ", "ΟΔΟΣ", "日本",
    "🙂",
]  # fmt: skip
CHOICES = ["gift wrap", "express", "note (short, plain)", "it's 100%", "{x}\\"]
NO_TIMES = [
    "31/01/2024", "0000-00-00 00:00:00", "2024-01-31 09:30+05:00", "2024-01-31 09:30 PM",
    "2024-01-31 9:30", "2024-01-31 09:30:00 EST", "2024-01-31 24:00", "2024-01-31?",
]  # fmt: skip
TASKS = ["regression", "binary", "multiclass"]

_PARIS = ZoneInfo("Europe/Paris")
_DAYS = [date(2024, month, 1) for month in (1, 4, 7)]
_NUMBERS = ["bigint", "double", "decimal(20, 2)", "varchar"]
_TIMES = ["timestamp", "timestamptz", "date", "varchar"]


def _among(*values):
    return lambda rng: rng.choice(values)


def _moment(rng):
    return datetime(1925, 1, 1) + timedelta(seconds=round(rng.uniform(0, 6e9), rng.choice([0, 3])))


def _ticked(*choices):
    return lambda rng: ", ".join(rng.sample(choices, rng.randrange(4)))


# By column: its role, how to draw a value, how to draw one that only new rows have, and the types
# that new rows may have.
COLUMNS = {
    "customer_id": ("id", _among(*range(12)), _among(99, -1), [*_NUMBERS, "float"]),
    "item": ("id", _among(*TEXTS), _among("new", "É", "7.0"), ["varchar"]),
    "card": ("id", _among(*range(10**14, 10**14 + 5)), _among(10**14 - 1), _NUMBERS),
    "size": ("scale", _among("S", "M", "L", "XL", "?"), _among(" xl", "m ", *TEXTS), ["varchar"]),
    "load": ("scale", _among("500 g", "2 kg", "10 kg"), _among("2KG", "10_kg"), ["varchar"]),
    "Stars": ("scale", _among(0.5, 2.0, 10.0), _among(3.0), [*_NUMBERS, "float"]),
    # In SQL, a scale's zoned value goes by the session's zone.
    "quarter": ("scale", _among(*_DAYS), _among(date(2030, 1, 1)), ["timestamp", "date", "text"]),
    ODD_NAME: ("flags", _among(*TEXTS), _among("new"), ["varchar"]),
    "select": ("flags", _among(1.0, 2.0, 2.5), _among(3.0), [*_NUMBERS, "float"]),
    "opened": ("flags", _among(*_DAYS), _among(date(2030, 1, 1)), _TIMES),
    "extras": ("tick_boxes", _ticked(*CHOICES), _ticked(" EXPRESS", "plain)", *TEXTS), ["varchar"]),
    "price": ("number", lambda rng: rng.gauss(0, 99), _among(0.0, 1e9), [*_NUMBERS, "float"]),
    "is_member": ("boolean", _among(True, False), _among(True), ["boolean", *_NUMBERS]),
    "sold_at": ("time", _moment, _among(datetime(1969, 12, 31, 23, 59)), _TIMES),
    "sent_at": (
        "time",
        lambda rng: _moment(rng).replace(tzinfo=_PARIS),
        _among(datetime(2024, 1, 1, 0, 30, tzinfo=_PARIS)),
        ["timestamptz", "varchar"],
    ),
}


def training_rows(seed, n_rows=500):
    """Rows, and a target whose task goes by the seed. Even customers like short items."""
    rng = random.Random(seed)
    columns = {
        name: [draw(rng) if rng.random() > 0.05 else None for _ in range(n_rows)]
        for name, (_, draw, _, _) in COLUMNS.items()
    }
    scores = [
        (customer or 0) % 3 + len(item or "") % 3 + ((customer or 0) % 2 == (len(item or "") < 3))
        for customer, item in zip(columns["customer_id"], columns["item"], strict=True)
    ]
    noisy = np.array([score + rng.gauss(0, 1) for score in scores])
    classes = np.array(["low", "Low", "it's top"])[np.digitize(noisy, [2, 3])]
    target = {"regression": noisy, "binary": noisy > 2.5, "multiclass": classes}[TASKS[seed % 3]]
    return pa.table(columns), target


def save_fit(seed, path):
    """It keeps every feature, whether that helps or not."""
    roles = {name: role for name, (role, *_) in COLUMNS.items()}
    crosses = [["customer_id", "item"]]
    weights = {"crosses": crosses, "vector_size": 2, "least_gain": 0, "shrinkage": 1, "folds": 2}
    with warnings.catch_warnings(action="ignore"):
        TableEncoder(roles, time=False, weights=weights).fit(*training_rows(seed)).save(path)
    return path


def new_rows(seed, n_rows=40, is_retyped=True):
    """Known, new and missing values. Each column has one of its types."""
    rng = random.Random(f"new {seed}")
    columns = {
        name: [rng.choice([known, known, known, new, _among(None)])(rng) for _ in range(n_rows)]
        for name, (_, known, new, _) in COLUMNS.items()
    }
    rows = pa.table({"n": range(n_rows), **columns})
    casts = [
        f"{identifier(name)}::{rng.choice(types)} as {identifier(name)}"
        for name, (*_, types) in COLUMNS.items()
    ]
    with connect() as connection:
        retyped = connection.from_arrow(rows).project(", ".join(["n", *casts])).to_arrow_table()
    return retyped if is_retyped else rows


def imported(path):
    spec = importlib.util.spec_from_file_location("features", path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def exported_module(fit, *options):
    output = fit.with_suffix(".py")
    run("export", fit, "--format=python", "--output", output, *options)
    return imported(output)


def by_transform(fit, rows):
    with warnings.catch_warnings(action="ignore"):
        return TableEncoder.load(fit).transform(rows).to_pydict()


def by_module(module, rows):
    with warnings.catch_warnings(action="ignore"):
        found = list(map(module.transform, rows.to_pylist()))
    return {
        name: [None if math.isnan(row[name]) else row[name] for row in found] for name in found[0]
    }


def by_query(query, rows):
    """On DuckDB, in a zone that must not count."""
    with duckdb.connect() as connection:
        connection.from_arrow(rows).create("input_rows")
        connection.execute("set TimeZone = 'Asia/Tokyo'")
        return connection.sql(query).to_arrow_table().sort_by("n").to_pydict()


def assert_same_features(found, expected, tolerance=0):
    """`found` may have other columns too."""
    for name, values in expected.items():
        assert [it is None for it in found[name]] == [it is None for it in values], name
        own, wanted = np.array(found[name], float), np.array(values, float)
        np.testing.assert_allclose(own, wanted, tolerance, tolerance, err_msg=name)
