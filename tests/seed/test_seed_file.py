"""The seed's CSV format, against the readers that dbt loads it with."""

from datetime import datetime

import pytest
from dbt_common.clients.agate_helper import from_csv
from hypothesis import given
from hypothesis import strategies as st

from bertsort_sql.errors import DataError, VersionError
from bertsort_sql.lookup import LookupRow
from bertsort_sql.tables.lookup import SQL_TYPES
from bertsort_sql.tables.seed import as_csv, read_seed
from bertsort_sql.tables.seed_cells import escape

PIECES = [*"%_-'\"\\\n\r#${, 0257AC", "null", "NULL", "%25", "%27", "é"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=5).map("".join) | st.text(max_size=4)
RANKS = st.none() | st.floats(allow_nan=False, allow_infinity=False)


def row(value, rank=0.0):
    return LookupRow(
        column_name="size",
        value=value,
        rank=rank,
        label=value,
        method="override",
        is_confident=True,
        fitted_at=datetime(2024, 1, 2, 3, 4, 5, 6),
    )


@given(st.dictionaries(st.none() | TEXTS, RANKS, min_size=1, max_size=20))
def test_any_rows_come_back_and_dbt_reads_each_cell_as_written(tmp_path_factory, ranks):
    rows = [row(value, rank) for value, rank in ranks.items()]
    seed = tmp_path_factory.getbasetemp() / "any_rows.csv"
    seed.write_text(as_csv(rows), encoding="utf-8", newline="")
    assert read_seed(seed) == rows
    loaded = from_csv(seed, text_columns=SQL_TYPES)
    assert list(loaded.columns["value"]) == [escape(value) for value in ranks]
    cells = [cell for loaded_row in loaded.rows for cell in loaded_row]
    assert [c for c in cells if c is None or "'" in c or "\\" in c or "${" in c] == []


def test_format_1_is_spelled_as_documented():
    values = ["007", "10-20%", "null", "", "-", None, "Don't know", "%27", "${x}", "#1", "a\\\n"]
    assert list(map(escape, values)) == [
        "007", "10-20%", "null%_", "%_", "-%_", "-", "Don%27t know", "%2527", "%24{x}", "%231",
        "a%5C%0A",
    ]  # fmt: skip


GOOD = as_csv([row("S"), row("M", 1.0)])


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        (GOOD + "<<<<<<< HEAD\n", DataError, "line 4 .* exactly the cells"),
        (GOOD.replace("size,M,1.0", "size,M,high"), DataError, "line 3 .*'high'"),
        (GOOD.replace("size,M", "SIZE,S"), DataError, "'S' is listed twice"),
        (GOOD.replace("size,M", "size,"), DataError, "the empty string is written %_"),
        (GOOD.replace("2024-01-02", "Tuesday"), DataError, "line 2 .* fitted_at is 'Tuesday"),
        (GOOD.replace(",1\n", ",2\n"), VersionError, "format version 2"),
        ("size,price\nS,1\n", DataError, "is not a seed from"),
    ],
)
def test_a_damaged_seed_is_refused_with_its_line(tmp_path, text, error, cause):
    (tmp_path / "seed.csv").write_text(text)
    with pytest.raises(error, match=cause):
        read_seed(tmp_path / "seed.csv")
