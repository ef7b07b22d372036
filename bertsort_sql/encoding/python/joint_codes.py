"""Goes with `encoding/fitted.py`."""

from collections.abc import Sequence

import numpy as np

from bertsort_sql.encoding.batch import Batch
from bertsort_sql.encoding.fitted import Joint


class JointCodes:
    def __init__(self, joint: Joint) -> None:
        self._joint = joint

    def outputs(self, tables: Sequence[np.ndarray], rows: Sequence[np.ndarray]) -> list[np.ndarray]:
        batch = Batch({})
        batch._rows, batch._n_rows = dict(zip(self._joint.ids, rows, strict=True)), len(rows[0])
        return list(map(batch.values, self._joint.outputs.values()))
