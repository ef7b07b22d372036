"""Training rows as numbers, and the three things that a fit does with them."""

import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol, Self

import numpy as np
import pyarrow as pa

from bertsort_sql.dictionary.rows.columns import matrix
from bertsort_sql.errors import DataError

CHUNK_ROWS = 16_384
_BYTES_KEPT = 32 * 2**20
ROWS_CHANGED = (
    "The training rows changed while they were being read. "
    "Materialize the model that supplies them as a table."
)


class Chunk(NamedTuple):
    ids: np.ndarray  # (rows, ID columns): each ID's position in its column
    folds: np.ndarray  # (rows,)
    ties: np.ndarray  # (rows,): a bit for each fold that a copy must see, to see this row
    target: np.ndarray  # (rows,): the value, or the class's position
    numeric: np.ndarray  # (rows, numeric features): as given, NaN where missing
    nominal: np.ndarray  # (rows, nominal features): each level's position, -1 where unknown
    row_weight: np.ndarray  # (rows,): as given, or 1
    times: np.ndarray  # (rows,): 0 where nothing needs them

    @classmethod
    def of(cls, batch: pa.RecordBatch) -> Self:
        """From the query of `Numbering.rows`."""
        names, n_rows = batch.schema.names, len(batch)

        def with_role(role: str, dtype: type) -> np.ndarray:
            return matrix(batch, [name for name in names if name.startswith(role)], dtype)

        if ((ids := with_role("id_", np.int32)) < 0).any():
            raise DataError(ROWS_CHANGED)
        return cls(
            ids,
            folds=batch["fold"].to_numpy(),
            ties=batch["ties"].to_numpy(),
            target=batch["target"].to_numpy(zero_copy_only=False),
            numeric=with_role("numeric_", np.float64),
            nominal=with_role("nominal_", np.int32),
            row_weight=batch["row_weight"].to_numpy(),
            times=batch["the_time"].to_numpy() if "the_time" in names else np.zeros(n_rows),
        )

    @classmethod
    def of_features(cls, numeric: np.ndarray, nominal: np.ndarray) -> Self:
        """Rows that are only to be scored."""
        nothing = np.empty((len(numeric), 0))
        return cls(nothing, nothing, nothing, nothing, numeric, nominal, nothing, nothing)

    @classmethod
    def joined(cls, chunks: Iterable["Chunk"]) -> Self:
        return cls(*map(np.concatenate, zip(*chunks, strict=True)))

    @property
    def size(self) -> int:
        return len(self.folds)

    def take(self, which: np.ndarray | slice) -> "Chunk":
        return Chunk(*(part[which] for part in self))

    def held_out(self, values: np.ndarray) -> np.ndarray:
        """Of (rows, copies, outputs) values, each row's in the copy that leaves its fold out."""
        _, n_copies, n_outputs = values.shape
        cells = np.arange(0, self.size * n_copies, n_copies) + self.folds
        return values.reshape(-1, n_outputs).take(cells, axis=0)


Totals = list[np.ndarray]


class Rows(Protocol):
    """Rows in a shuffled order that depends on their content alone.

    Only `sample` brings rows to the caller, so an engine may run the other two where its data is.
    """

    def aggregate(self, zero: Callable[[], Totals], add: Callable[[Totals, Chunk], None]) -> Totals:
        """Add every chunk into `zero()`, in place. Totals of separate parts may be summed."""

    def map(self, change: Callable[[Chunk], Chunk]) -> AbstractContextManager["Rows"]:
        """The changed rows, computed once and kept until the context ends."""

    def sample(self, limit: int, shuffle: np.random.Generator | None = None) -> Iterator[Chunk]:
        """The first `limit` rows. `shuffle` changes the order of their chunks."""


class SpooledRows:
    """Rows in a temporary file, read one chunk at a time.

    The file has no name, so nothing else can write to it, and a killed process leaves nothing.
    """

    def __init__(self, chunks: Iterable[Chunk]) -> None:
        self._file = tempfile.TemporaryFile(prefix="bertsort_rows_")  # noqa: SIM115
        self._places: list[tuple[int, int]] = []  # the byte and the row at which a chunk starts
        self._kept: dict[int, Chunk] = {}  # the first few, by their byte
        self.n_rows = 0
        try:
            for chunk in _evenly(chunks):
                self._places.append((self._file.tell(), self.n_rows))
                self.n_rows += chunk.size
                pickle.dump(chunk, self._file, pickle.HIGHEST_PROTOCOL)
        except BaseException:
            self._file.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._kept.clear()
        self._file.close()

    def aggregate(self, zero: Callable[[], Totals], add: Callable[[Totals, Chunk], None]) -> Totals:
        totals = zero()
        for byte, _ in self._places:
            add(totals, self._read(byte))
        return totals

    def map(self, change: Callable[[Chunk], Chunk]) -> "SpooledRows":
        return SpooledRows(change(self._read(byte)) for byte, _ in self._places)

    def sample(self, limit: int, shuffle: np.random.Generator | None = None) -> Iterator[Chunk]:
        places = [(byte, row) for byte, row in self._places if row < limit]
        if shuffle is not None:
            shuffle.shuffle(places)
        for byte, row in places:
            yield self._read(byte).take(slice(limit - row))

    def _read(self, byte: int) -> Chunk:
        if byte in self._kept:
            return self._kept[byte]
        self._file.seek(byte)
        chunk = pickle.load(self._file)
        if byte < _BYTES_KEPT:
            self._kept[byte] = chunk
        return chunk


def _evenly(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """Chunks of one size. An engine's own follow its threads, and would change the batches."""
    waiting: Chunk | None = None
    for chunk in chunks:
        if waiting is not None:
            chunk = Chunk.joined([waiting, chunk])
        while chunk.size >= CHUNK_ROWS:
            yield chunk.take(slice(CHUNK_ROWS))
            chunk = chunk.take(slice(CHUNK_ROWS, None))
        waiting = chunk if chunk.size else None
    if waiting is not None:
        yield waiting


def add_by_id(totals: np.ndarray, ids: np.ndarray, *values: np.ndarray) -> None:
    """`totals[n][ids] += values[n]` with repeats counted, at a cost that ignores how many IDs."""
    cells = ids.astype(np.intp)
    if (width := totals[0, 0].size) > 1:  # ufunc.at is fast in one dimension only
        cells = np.repeat(cells * width, width)
        cells += np.tile(np.arange(width), len(ids))
    for total, each in zip(totals, values, strict=True):
        # It is also slow for the dtype that comes out of a pickle, though that is an equal one.
        np.add.at(total.reshape(-1), cells, np.asarray(each, np.float64).reshape(-1))
