"""Training rows as numbers, and the three things that a fit does with them."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import IO, NamedTuple, Protocol, Self

import numpy as np

CHUNK_ROWS = 16_384


class Chunk(NamedTuple):
    ids: np.ndarray  # (rows, ID columns): each ID's position in its column
    folds: np.ndarray  # (rows,)
    ties: np.ndarray  # (rows,): a bit for each fold that a copy must see, to see this row
    target: np.ndarray  # (rows,): the value, or the class's position
    numeric: np.ndarray  # (rows, numeric features): unscaled, NaN where missing
    nominal: np.ndarray  # (rows, nominal features): each level's position, -1 where unknown
    weights: np.ndarray  # (rows,): the `row_weight`, or 1
    times: np.ndarray  # (rows,): 0 where nothing needs them

    @classmethod
    def of_features(cls, numeric: np.ndarray, nominal: np.ndarray) -> Self:
        """Rows that are only to be scored."""
        nothing = np.empty((len(numeric), 0))
        return cls(nothing, nothing, nothing, nothing, numeric, nominal, nothing, nothing)

    @classmethod
    def joined(cls, chunks: Iterable["Chunk"]) -> Self:
        return cls(*map(np.concatenate, zip(*chunks, strict=True)))

    @classmethod
    def read(cls, file: IO[bytes]) -> Self:
        return cls(*(np.load(file, allow_pickle=False) for _ in cls._fields))

    def write(self, file: IO[bytes]) -> None:
        for part in self:
            np.save(file, part, allow_pickle=False)

    @property
    def size(self) -> int:
        return len(self.folds)

    def take(self, which: np.ndarray | slice) -> "Chunk":
        return Chunk(*(part[which] for part in self))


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

    The file has no name, so even a killed process leaves nothing behind.
    """

    def __init__(self, chunks: Iterable[Chunk]) -> None:
        self._file = tempfile.TemporaryFile(prefix="bertsort_rows_")  # noqa: SIM115
        self._places: list[tuple[int, int]] = []  # the byte and the row at which a chunk starts
        n_rows = 0
        try:
            for chunk in _evenly(chunks):
                self._places.append((self._file.tell(), n_rows))
                n_rows += chunk.size
                chunk.write(self._file)
        except BaseException:
            self._file.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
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
        self._file.seek(byte)
        return Chunk.read(self._file)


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


def add_by_id(totals: np.ndarray, ids: np.ndarray, values: np.ndarray) -> None:
    """`totals[ids] += values` with repeats counted, at a cost that ignores the number of IDs."""
    width = totals[0].size
    # ufunc.at is fast in one dimension only.
    cells = ids.astype(np.intp)[:, None] * width + np.arange(width)
    np.add.at(totals.reshape(-1), cells.reshape(-1), values.reshape(-1))
