"""The exported module, the exported query and `transform` give the same features."""

import enum
import warnings
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from bertsort_sql import BertsortError, BertsortWarning, TableEncoder
from tests.cli.command_line import run
from tests.encoding import awkward_tables as tables

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("task", tables.TASKS)
def test_every_way_gives_the_same_features(task, tmp_path):
    seed = tables.TASKS.index(task)
    fit = tables.save_fit(seed, tmp_path / "fit.zip")
    # By turns, the codes are inline and in files.
    inline = f"--max-inline={0 if seed % 2 else 10**6}"
    module = tables.exported_module(fit, inline)
    run("export", fit, "--dialect=duckdb", inline, "--output", tmp_path / "fit.sql")
    query = (tmp_path / "fit.sql").read_bytes().decode()
    for draw in range(4):
        rows = tables.new_rows(10 * seed + draw, is_retyped=draw > 0)
        expected, found = tables.by_transform(fit, rows), tables.by_module(module, rows)
        assert list(found) == list(expected) == list(module.FEATURES)
        tables.assert_same_features(found, expected)
        tables.assert_same_features(tables.by_query(query, rows), expected)
    # No kind of feature is equal only because it is constant.
    for stem in ("customer_id_item_affinity", "customer_id_item_count", "item_weight", "extras_"):
        assert any(len(set(it)) > 1 for name, it in expected.items() if name.startswith(stem))


def flags_fit(folder, values):
    encoder = TableEncoder({"x": "flags"}).fit(pd.DataFrame({"x": values * 5}))
    encoder.save(folder / "fit.zip")
    return encoder, folder / "fit.zip"


@pytest.mark.parametrize("form", ["query", "case"])
@pytest.mark.parametrize(
    ("fitted", "given", "flagged"),
    [
        ([1.0, None], [np.nan, -np.nan, None, 1, 2], ["is_null"] * 3 + ["is_1", "other"]),
        ([1.0, None], ["nan", None], ["other", "is_null"]),
        (["1", "nan", None], [np.nan, None], ["is_nan", "is_null"]),  # as a fit in SQL has it
    ],
)
def test_nan_is_missing_in_sql_unless_it_was_fitted(form, fitted, given, flagged, tmp_path):
    sql = run("export", flags_fit(tmp_path, fitted)[1], "--dialect=duckdb", f"--format={form}")
    query = sql if form == "query" else f"select n, {sql} from input_rows"
    found = tables.by_query(query, pa.table({"n": range(len(given)), "x": given}))
    assert [found[f"x_{flag}"][row] for row, flag in enumerate(flagged)] == [1] * len(given)


@pytest.mark.parametrize(
    ("fitted", "value", "cause"),
    [
        ([1, None], "", "blank text or a word such as NULL"),
        (["a", None], "NULL", "blank text or a word such as NULL"),
        (["01119", "90210"], 1119, "only in leading zeros"),
        (["01119", "90210"], 1119.0, "only in leading zeros"),
        ([1119, 90210], "01119", "only in leading zeros"),
        (["1", "nan"], np.nan, "had NaN as a value of its own"),
    ],
)
def test_an_id_that_was_read_in_another_way_gets_a_warning(fitted, value, cause, tmp_path):
    encoder, fit = flags_fit(tmp_path, fitted)
    module = tables.exported_module(fit)
    with pytest.warns(BertsortWarning, match=cause):
        encoder.transform({"x": value})
    with pytest.warns(module.NewValueWarning, match=cause):
        module.transform({"x": value})
    with warnings.catch_warnings(action="error"):
        assert module.transform({"x": 11190})["x_other"] == 1


class Size(str, enum.Enum):  # noqa: UP042
    MEDIUM = "M"


class Shop(enum.IntEnum):
    SECOND = 2


KEY = UUID(int=2**100)
NOON = datetime(2024, 3, 31, 12, 30, 5, 250_000)
DAY, PARIS, INDIA = date(2024, 3, 31), ZoneInfo("Europe/Paris"), timezone(timedelta(hours=5.5))
MISSING = [None, np.nan, pd.NA, pd.NaT, np.float32("nan"), np.datetime64("NaT"), Decimal("NaN")]
NUMBERS = [
    2, 2.0, "2", "2.0", " 2 ", "+2", "2e0", "1_0", "٢", "", "nan", "inf", "two", 0.1, "0.10", -0.0,
    1e-7, 1e20, 1e300, np.inf, 2**53 + 1, 2.0**53, 10**30, True, False, "true", "True", "yes", 1,
    0.0, Decimal(2), Decimal("2.000"), Decimal("0.10"), Decimal("2E+1"), Shop.SECOND, np.int8(2),
    np.uint64(2), np.float64(2), np.float32(0.1), np.float32(2**24), np.float16(2), np.bool_(True),
]  # fmt: skip
WORDS = [
    "M",
    " m",
    "m\t",
    "x_l",
    "İ",
    "ΟΔΟΣ",
    "οδοσ",
    Size.MEDIUM,
    np.str_("M"),
    b"M",
    KEY,
    str(KEY),
]
TIMES = [
    DAY, NOON, NOON.time(), datetime(2024, 3, 31), datetime(2024, 3, 31, tzinfo=UTC),
    datetime(2024, 3, 31, 5, 30, tzinfo=INDIA), NOON.replace(tzinfo=UTC),
    NOON.replace(tzinfo=PARIS),
    NOON.replace(tzinfo=ZoneInfo("UTC")), datetime(2024, 1, 1, tzinfo=ZoneInfo("Europe/London")),
    pd.Timestamp(NOON), pd.Timestamp(NOON, tz="Asia/Tokyo"), np.datetime64(NOON, "ns"),
    np.datetime64(DAY, "s"), "2024-03-31", "2024-03-31T00:00:00", "2024-03-31 12:30", str(NOON),
    "2024-03-31T23:30:00.123456789Z", "2024-03-31 00:30+00", "2024-03-31T00:30:00+05:30",
    "2024-03-31T23:30-0800", "2024-02-30", "2024-03-31 10:61", *tables.NO_TIMES, "20240331",
    "", 1711888205,
]  # fmt: skip


@pytest.mark.parametrize(
    ("role", "fitted", "given"),
    [
        ("number", [1.5, 2], [*NUMBERS, NOON, [2]]),
        ("boolean", [True, False], NUMBERS),
        ("flags", [2, 0.1, 20, 1e-7, 0], NUMBERS),
        ("flags", [2, 2**53 + 1, 2**24, 10**18], NUMBERS),
        ("flags", ["M", "İ", str(KEY), "2.0", "true"], [*WORDS, *NUMBERS, ["M"], {"M": 1}]),
        ("flags", ["M", r"\xFF\x27\x5C"], [b"M", b"\xff'\\", bytearray(b"M")]),
        ("flags", [datetime(2024, 3, 31), NOON], TIMES),
        ("flags", ["12:30:05.25", "12:00:00"], [NOON.time(), time(12), "12:00:00"]),
        ("scale", [0.0, 0.1, 2.0, 20.0], NUMBERS),
        ("scale", ["S", "M", "XL", "i", "οδοσ"], WORDS),
        ("scale", [datetime(2024, 3, 31), NOON], TIMES),
        ("scale", [NOON.replace(tzinfo=PARIS), datetime(2024, 3, 31, tzinfo=UTC)], TIMES),
        ("tick_boxes", ["M, 2", "2", "οδοσ, M", "i, 2"], [*WORDS, 2, 2.0, "2,m", ["M"]]),
        ("time", [NOON, datetime(2020, 1, 1)], TIMES),
        ("time", [NOON.replace(tzinfo=UTC), datetime(2020, 1, 1, tzinfo=UTC)], TIMES),
        ("time", [NOON.replace(tzinfo=PARIS), datetime(2020, 1, 1, tzinfo=PARIS)], TIMES),
    ],
)
def test_a_value_of_any_type_gives_what_transform_gives(role, fitted, given, tmp_path):
    is_words = role == "scale" and isinstance(fitted[0], str)
    encoder = TableEncoder({"x": role}, orderings={"overrides": {"x": fitted}} if is_words else {})
    encoder.fit(pd.DataFrame({"x": fitted * 20})).save(tmp_path / "fit.zip")
    module, outcomes = tables.exported_module(tmp_path / "fit.zip"), set()

    def outcome(transform, error):
        try:
            with warnings.catch_warnings(action="ignore"):
                return repr([each + 0.0 for each in transform()])
        except error as refusal:
            return "refused" if "'x'" in str(refusal) else refusal

    for value in [*given, *MISSING]:
        row = pd.DataFrame({"x": pd.Series([value], dtype=object)})
        expected = outcome(lambda row=row: encoder.transform(row).iloc[0], BertsortError)
        found = outcome(lambda it=value: module.transform({"x": it}).values(), module.RowError)
        assert found == expected, repr(value)
        outcomes.add(found)
    assert len(outcomes) > 2
