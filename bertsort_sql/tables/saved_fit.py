"""The saved fit: one zip file of fitted tables, as Parquet, and a manifest.

The file may come from anywhere. Nothing in it is run or unpacked to disk, and each size is checked
before the bytes are read.
"""

import hashlib
import io
import json
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self
from zipfile import BadZipFile, ZipFile, ZipInfo

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import BaseModel, ValidationError

from bertsort_sql import __version__
from bertsort_sql.errors import BertsortError, DataError
from bertsort_sql.support.files import replacing
from bertsort_sql.tables.formats import ENCODER, LOOKUP, MAX_GB, SAVED_FIT
from bertsort_sql.tables.kinds import TableKind, kind_of_table
from bertsort_sql.tables.manifest import Manifest

_FORMAT, _MANIFEST = "bertsort_sql saved fit", "manifest.json"
_MOST_MANIFEST_BYTES = 50_000_000
_UNREADABLE = (
    *(BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError),  # the last, if encrypted
    *(OSError, KeyError, ValueError, pa.ArrowException),
)


class _Entry(BaseModel):
    n_bytes: int
    sha256: str

    @classmethod
    def of(cls, content: bytes) -> Self:
        return cls(n_bytes=len(content), sha256=hashlib.sha256(content).hexdigest())


class _Contents(BaseModel):
    """The manifest's keys that are about the file."""

    format: str = _FORMAT
    format_version: int
    written_by: str
    tables: dict[str, _Entry]


class SavedFit(NamedTuple):
    manifest: Manifest
    # Each in its stored format. dbt's have their names in the project, and others their kinds'.
    tables: dict[str, pa.Table]

    def of_kind(self, *kinds: TableKind) -> dict[str, pa.Table]:
        tables = self.tables.items()
        return {name: it for name, it in tables if kind_of_table(it.column_names) in kinds}

    def save(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_bytes(self.as_bytes())

    def as_bytes(self) -> bytes:
        """The same ones each time, so that git sees no change where there is none."""
        parquets = {name: _as_parquet(table) for name, table in self.tables.items()}
        entries = {name: _Entry.of(content) for name, content in parquets.items()}
        own = _Contents(format_version=SAVED_FIT.version, written_by=__version__, tables=entries)
        keys = own.model_dump() | self.manifest.model_dump(mode="json")
        with ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr(ZipInfo(_MANIFEST), json.dumps(keys, indent=1, ensure_ascii=False))
            for name, content in parquets.items():
                archive.writestr(ZipInfo(f"{name}.parquet"), content)
        return file.getvalue()


def read_fit(file: Path | io.BytesIO, max_gb: float = MAX_GB) -> SavedFit:
    """`max_gb` limits what the tables may take in memory."""
    subject = str(file) if isinstance(file, Path) else "The saved encoder"
    if isinstance(file, Path) and not file.is_file():
        raise DataError(f"{file} is not a file. Give the path of a saved fit.")
    try:
        with ZipFile(file) as archive:
            return _Reader(archive, subject, max_gb).fit()
    except BertsortError:
        raise
    except ValidationError as error:
        key = ".".join(map(str, error.errors()[0]["loc"]))
        raise damaged(subject, f"its manifest's '{key}' is missing or wrong") from None
    except _UNREADABLE as error:
        raise damaged(subject, str(error) or "it is cut short") from None


def damaged(subject: str, cause: str) -> DataError:
    return DataError(
        f"{subject} is damaged, or is not a saved fit: {cause}. Take a whole copy of the file "
        "that `save` wrote, or fit again."
    )


@contextmanager
def refusing_damage(
    subject: str, but_for: tuple[type[Exception], ...] = (BertsortError,)
) -> Iterator[None]:
    """Around the first use of a file's tables. They may hold anything, and so raise anything."""
    try:
        yield
    except but_for:
        raise
    except Exception as error:
        raise damaged(subject, f"its tables cannot be read ({error!r})") from error


class _Reader:
    def __init__(self, archive: ZipFile, subject: str, max_gb: float) -> None:
        self._archive, self._subject, self._max_gb = archive, subject, max_gb
        self._n_bytes = 0

    def fit(self) -> SavedFit:
        keys = self._keys()
        entries = _Contents.model_validate(keys).tables
        expected = [_MANIFEST, *(f"{name}.parquet" for name in entries)]
        if sorted(self._archive.namelist()) != sorted(expected):
            raise damaged(self._subject, f"it should hold just {', '.join(expected)}")
        manifest = Manifest.model_validate(keys)
        return SavedFit(manifest, {name: self._table(name, it) for name, it in entries.items()})

    def _keys(self) -> dict[str, object]:
        if _MANIFEST not in self._archive.namelist():
            raise damaged(self._subject, f"it has no {_MANIFEST}")
        if self._archive.getinfo(_MANIFEST).file_size > _MOST_MANIFEST_BYTES:
            raise damaged(self._subject, "its manifest is too large")
        keys = json.loads(self._content(_MANIFEST))
        if not isinstance(keys, dict) or keys.get("format") != _FORMAT:
            raise damaged(self._subject, "its manifest is another program's")
        SAVED_FIT.check(keys.get("format_version"), self._subject)
        return keys

    def _table(self, name: str, entry: _Entry) -> pa.Table:
        member = f"{name}.parquet"
        self._make_room(size := self._archive.getinfo(member).file_size)
        if size != entry.n_bytes or _Entry.of(content := self._content(member)) != entry:
            raise damaged(self._subject, f"{member} is not the one that was saved")
        file = pq.ParquetFile(pa.BufferReader(content), pre_buffer=False)
        for group in map(file.metadata.row_group, range(file.num_row_groups)):
            for column in map(group.column, range(group.num_columns)):
                # In another encoding, a few bytes could stand for any number of long texts.
                if not set(column.encodings) <= {"PLAIN", "RLE"}:
                    raise damaged(self._subject, f"{member} was written by another program")
                self._make_room(max(column.total_uncompressed_size, 8 * column.num_values))
        table = file.read(use_threads=False)  # one that outlives an error can abort Python's exit
        kind = kind_of_table(table.column_names)
        newest = LOOKUP if kind is TableKind.ORDERINGS else ENCODER
        newest.check(pc.max(table["format_version"]).as_py(), f"{member} in {self._subject}")
        if kind is None:
            raise damaged(self._subject, f"{member} is no fitted table")
        return table

    def _content(self, member: str) -> bytes:
        with self._archive.open(member) as file:  # a bare read() would unpack all that there is
            return file.read(self._archive.getinfo(member).file_size)

    def _make_room(self, n_bytes: int) -> None:
        self._n_bytes += n_bytes
        if self._n_bytes > self._max_gb * 1e9:
            raise DataError(
                f"{self._subject} is too large: its tables would take more than {self._max_gb:g} "
                "GB. If you trust the file, raise `max_gb` (--max-gb)."
            )


def _as_parquet(table: pa.Table) -> bytes:
    file, whole = pa.BufferOutputStream(), table.combine_chunks()
    pq.write_table(whole, file, compression="zstd", use_dictionary=False, store_schema=False)
    return file.getvalue().to_pybytes()
