"""`Rows` whose passes run on the executors. The driver gets their totals, and one sample."""

import math
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
from pyspark import RDD, StorageLevel
from pyspark.sql import DataFrame

from bertsort_sql.dictionary.rows.batches import CHUNK_ROWS, Chunk, Rows, SpooledRows, Totals

_ROWS_A_FETCH = 4 * CHUNK_ROWS


class DistributedRows:
    def __init__(self, chunks: RDD, sample: Rows) -> None:
        self._chunks, self._sample = chunks, sample

    def aggregate(self, zero: Callable[[], Totals], add: Callable[[Totals, Chunk], None]) -> Totals:
        def add_partition(chunks: Iterable[Chunk]) -> Iterator[Totals]:
            totals = zero()
            for chunk in chunks:
                add(totals, chunk)
            yield totals

        return self._chunks.mapPartitions(add_partition).treeReduce(_summed)

    @contextmanager
    def map(self, change: Callable[[Chunk], Chunk]) -> Iterator[Rows]:
        with _on_disk(self._chunks.map(change)) as chunks, self._sample.map(change) as sample:
            yield DistributedRows(chunks, sample)

    def sample(self, limit: int, shuffle: np.random.Generator | None = None) -> Iterator[Chunk]:
        return self._sample.sample(limit, shuffle)


@contextmanager
def distribute(rows: DataFrame, sample_size: int) -> Iterator[Rows]:
    """`rows` has a `target`, a `row_weight`, and a signed 64-bit hash called `shuffled`."""
    # Each partition returns totals for every ID, so there are no more of them than cores.
    cores = rows.sparkSession.sparkContext.defaultParallelism
    with (
        _on_disk(_chunks(rows.repartition(cores, "shuffled"))) as chunks,
        SpooledRows(_chunks(_first(rows, sample_size)).toLocalIterator()) as sample,
    ):
        yield DistributedRows(chunks, sample)


def _first(rows: DataFrame, wanted: int) -> DataFrame:
    """About `wanted` rows of the least hashes, in order, in partitions that are small to fetch."""
    n_rows = rows.count()
    if n_rows > wanted:
        rows = rows.where(rows["shuffled"] < wanted * 2**64 // n_rows - 2**63)
    n_parts = math.ceil(min(n_rows, wanted) / _ROWS_A_FETCH)
    return rows.repartitionByRange(n_parts, "shuffled", "target")


def _chunks(rows: DataFrame) -> RDD:
    """A whole chunk to a cell, since Spark hands Python an RDD's items one at a time."""

    def pack(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield pa.record_batch({"chunk": [pickle.dumps(Chunk.of(batch))]})

    in_order = rows.sortWithinPartitions("shuffled", "target", "row_weight").drop("shuffled")
    packed = in_order.mapInArrow(pack, "chunk binary")
    return packed.rdd.map(lambda row: pickle.loads(row.chunk))


@contextmanager
def _on_disk(chunks: RDD) -> Iterator[RDD]:
    try:
        yield chunks.persist(StorageLevel.DISK_ONLY)
    finally:
        chunks.unpersist()


def _summed(first: Totals, second: Totals) -> Totals:
    return [one + other for one, other in zip(first, second, strict=True)]
