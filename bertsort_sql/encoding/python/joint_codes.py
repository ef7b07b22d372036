"""The features that take more than one ID column, looked up without SQL."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from bertsort_sql.encoding.fitted import Code, Joint


class JointCodes:
    def __init__(self, joint: Joint | None) -> None:
        self._joint, self._keys, self._tables = joint or Joint({}, [], []), [], []
        for pairs in self._joint.pairs:
            table = np.column_stack([each.to_numpy() for each in pairs.levels.columns[1:]])
            # The last row is for a pair that is absent.
            self._keys.append(np.append(_key(table[:, 0], table[:, 1]), np.iinfo(np.int64).max))
            self._tables.append(np.vstack([table, np.zeros(table.shape[1])]))

    def outputs(self, tables: Sequence[np.ndarray], rows: Sequence[np.ndarray]) -> list[np.ndarray]:
        """`tables` has each encoding's `code_table`, and `rows` the places of the IDs in it."""
        tables, rows = [*tables, *self._tables], list(rows)

        def values(code: Code) -> np.ndarray:
            return tables[code.source][rows[code.source], code.place]

        for pairs, keys in zip(self._joint.pairs, self._keys, strict=True):
            wanted = _key(*map(values, pairs.keys))
            places = np.searchsorted(keys, wanted)
            rows.append(np.where(keys[places] == wanted, places, -1))
        return [
            sum(
                (reduce(np.multiply, map(values, term)) for term in formula),
                start=np.zeros(len(rows[0])),
            )
            for formula in self._joint.outputs.values()
        ]


def _key(own: np.ndarray, other: np.ndarray) -> np.ndarray:
    return own.astype(np.int64) << 32 | other.astype(np.int64)
