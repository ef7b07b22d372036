"""A saved fit opens with the same numbers, and any other file gets a clear error."""

import hashlib
import json
import pickle
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch
from zipfile import ZIP_DEFLATED, ZipFile

import joblib
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pandas.testing import assert_frame_equal
from sklearn.base import clone

from bertsort_sql import BertsortError, BertsortWarning, DictionaryEncoder, TableEncoder
from bertsort_sql.tables.formats import ENCODER, SAVED_FIT
from tests.api.orders import encoder, orders

FOLDER = Path(__file__).parent / "fit_v1"
FIT = FOLDER / "fit.zip"


@pytest.mark.parametrize(
    ("name", "load"), [("fit.zip", TableEncoder.load), ("fit.joblib", joblib.load)]
)
def test_a_stored_fit_gives_its_numbers(name, load):
    loaded, rows = load(FOLDER / name), pd.read_parquet(FOLDER / "rows.parquet")
    for each in (loaded, pickle.loads(pickle.dumps(loaded))):
        with pytest.warns(BertsortWarning):  # of the new values in the first row
            features = each.transform(rows)
        assert_frame_equal(features, pd.read_parquet(FOLDER / "features.parquet"), check_exact=True)


def test_a_projects_stored_fit_gives_its_scoring_table_and_its_checks():
    """`save` took it from a project of `init`. The last ten rows have three new values."""
    loaded = TableEncoder.load(FOLDER / "project.zip")
    scored = pd.read_parquet(FOLDER / "project_scoring.parquet")
    with pytest.warns(BertsortWarning):
        features = loaded.transform(scored)
    assert_frame_equal(features, scored[features.columns].astype(float), atol=1e-12)
    assert not loaded.check(scored[:-10])["drifted"].any()
    drifted = loaded.check(scored[-10:]).query("drifted")["column"]
    assert {"size", "channel"} <= set(drifted)


def test_a_fit_comes_back_whole_and_can_be_refitted(tmp_path):
    rows, margin = orders(600)
    orderings = {"not_scales": np.array(["channel"]), "threads": 1}
    fitted = encoder(roles={"price": "left_out"}, label_delay=timedelta(2), orderings=orderings)
    fitted.fit(rows, margin).save(path := tmp_path / "new" / "fit.zip")
    loaded = TableEncoder.load(path)
    assert loaded.orderings == {"not_scales": ["channel"]}
    assert loaded.fit_.tables == fitted.fit_.tables
    assert_frame_equal(loaded.plan_, fitted.plan_)
    for each in (loaded, clone(loaded).fit(rows, margin)):
        assert_frame_equal(each.transform(rows[:9]), fitted.transform(rows[:9]), check_exact=True)
    loaded.save(tmp_path / "again.zip")
    assert (tmp_path / "again.zip").read_bytes() == path.read_bytes()
    weights = DictionaryEncoder.from_table(loaded.fit_.tables["weights"]).transform(rows[:9])
    assert weights["item_weight"].equals(loaded.transform(rows[:9])["item_weight"])


def test_a_save_that_fails_leaves_the_earlier_file(tmp_path):
    (path := tmp_path / "fit.zip").write_bytes(b"earlier")

    def half_written(draft, content):
        draft.write_text("half")
        raise OSError(28, "No space left on device")

    with (
        patch.object(Path, "write_bytes", half_written),
        pytest.raises(BertsortError, match="space"),
    ):
        TableEncoder.load(FIT).save(path)
    assert [each.read_bytes() for each in tmp_path.glob("*fit*")] == [b"earlier"]


def rewritten(path, keys=(), **members):
    """The stored fit with some keys of its manifest, or some members, replaced. None removes."""
    with ZipFile(FIT) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    contents["manifest.json"] = json.dumps(json.loads(contents["manifest.json"]) | dict(keys))
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in (
            contents | {n.replace("_", "."): c for n, c in members.items()}
        ).items():
            if content is not None:
                archive.writestr(name, content)
    return path


def with_counts(path, change, **options):
    """With another table of counts, which its manifest vouches for."""
    file = pa.BufferOutputStream()
    table = change(TableEncoder.load(FIT).fit_.tables["counts"])
    pq.write_table(table, file, **{"use_dictionary": False} | options)
    content = file.getvalue().to_pybytes()
    with ZipFile(FIT) as archive:
        tables = json.loads(archive.read("manifest.json"))["tables"]
    tables["counts"] = {"n_bytes": len(content), "sha256": hashlib.sha256(content).hexdigest()}
    return rewritten(path, {"tables": tables}, counts_parquet=content)


@pytest.mark.parametrize(
    ("keys", "members", "cause"),
    [
        ({"format_version": SAVED_FIT.version + 1, "columns": 0}, {}, "Upgrade"),
        ({"format": "model"}, {}, "another program's"),
        ({"format_version": "soon"}, {}, "'format_version' is missing or wrong"),
        ({"columns": [{"name": "size"}]}, {}, "'columns.0.role' is missing or wrong"),
        ({"features": ["size_ord"]}, {}, "do not give the features"),
        (
            {"tables": {}},
            dict.fromkeys(["counts_parquet", "orderings_parquet", "weights_parquet"]),
            "do not give the features",
        ),
        ({}, {"manifest_json": None}, "has no manifest.json"),
        ({}, {"manifest_json": "{"}, "is damaged"),
        ({}, {"manifest_json": "[" * 100_000}, "is damaged"),
        ({}, {"manifest_json": "[]"}, "another program's"),
        ({}, {"weights_parquet": None}, "should hold just"),
        ({}, {"model_pkl": "cos"}, "should hold just"),
        ({}, {"counts_parquet": "PAR1"}, "counts.parquet is not the one that was saved"),
    ],
)
def test_a_file_that_is_not_as_it_was_saved_is_refused(tmp_path, keys, members, cause):
    with pytest.raises(BertsortError, match=cause):
        TableEncoder.load(rewritten(tmp_path / "fit.zip", keys, **members))


def test_damage_anywhere_is_refused_or_does_no_harm(tmp_path):
    content, path, whole = FIT.read_bytes(), tmp_path / "fit.zip", TableEncoder.load(FIT).fit_
    with pytest.raises(BertsortError, match="is not a file"):
        TableEncoder.load(path)
    for cut in (b"", content[:-30], pickle.dumps({})):
        path.write_bytes(cut)
        with pytest.raises(BertsortError, match="is damaged, or is not a saved fit"):
            TableEncoder.load(path)
    n_refused = 0
    for at in [
        *range(0, len(content), len(content) // 20),
        *range(len(content) - 260, len(content), 9),
    ]:
        path.write_bytes(content[:at] + bytes([content[at] ^ 0x55]) + content[at + 1 :])
        try:
            assert TableEncoder.load(path).fit_ == whole
        except BertsortError:
            n_refused += 1
    assert n_refused > 20


def test_a_table_that_is_later_foreign_or_too_large_is_refused(tmp_path):
    def later(table):
        versions = pa.repeat(ENCODER.version + 1, len(table))
        return table.drop_columns("format_version").append_column("format_version", versions)

    def swollen(table):
        return pa.table({"format_version": pa.nulls(2_000_000, pa.int32())})

    path = tmp_path / "fit.zip"
    with pytest.raises(BertsortError, match=r"counts.parquet in .* has format version"):
        TableEncoder.load(with_counts(path, later))
    with pytest.raises(BertsortError, match="written by another program"):
        TableEncoder.load(with_counts(path, lambda table: table, use_dictionary=True))
    with pytest.raises(BertsortError, match="raise `max_gb`"):
        TableEncoder.load(with_counts(path, swollen), max_gb=0.01)
    with pytest.raises(BertsortError, match="raise `max_gb`"):
        TableEncoder.load(rewritten(path, weights_parquet=bytes(2_000_000)), max_gb=0.001)


def test_a_file_cannot_say_where_a_refit_sends_values(tmp_path):
    arguments = {"orderings": {"chat_url": "http://127.0.0.1/v1", "chat_model": "any"}, "later": 1}
    loaded = TableEncoder.load(rewritten(tmp_path / "fit.zip", {"arguments": arguments}))
    assert loaded.get_params() == TableEncoder().get_params()
