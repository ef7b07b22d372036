"""Goes with `encoding/fitted.py`."""

import numpy as np
import pyarrow as pa

from bertsort_sql.encoding.batch import Batch, find_levels, refuse_rounded_ids
from bertsort_sql.encoding.fitted import Encoding
from bertsort_sql.sources.arrow_values import Distinct

__all__ = ["Codes", "code_table", "refuse_rounded_ids"]


def code_table(encoding: Encoding) -> np.ndarray:
    return np.column_stack(
        [each.code.values for each in encoding.features if each.is_of_one_column]
    )


class Codes:
    def __init__(self, encoding: Encoding) -> None:
        self.encoding, self.table = encoding, code_table(encoding)

    def rows_of(self, distinct: Distinct) -> np.ndarray:
        return find_levels(self.encoding.source, distinct)

    def rows_of_ids(self, ids: pa.Array, name: str) -> np.ndarray:
        return Batch({self.encoding.source: ids}).rows(self.encoding.source)
