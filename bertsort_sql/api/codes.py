"""One column's encoding in memory, for looking values up without SQL."""

from collections import defaultdict
from itertools import repeat

import numpy as np

from bertsort_sql.api.values import Distinct
from bertsort_sql.export.encodings import Encoding
from bertsort_sql.lookup.same_value import value_key

UNKNOWN, MISSING = -1, -2  # the last two rows of `code_table`


def code_table(encoding: Encoding) -> np.ndarray:
    """A row for each level, and a column for each output. No code is NaN."""
    known = np.column_stack([each.to_numpy() for each in encoding.levels.columns[1:]])
    return np.vstack([known, np.array([encoding.null_codes, encoding.unknown_codes], float)])


class Codes:
    def __init__(self, encoding: Encoding) -> None:
        self.encoding, self.table = encoding, code_table(encoding)
        texts = encoding.levels["level_text"].to_pylist()
        self._rows = dict(zip(texts, range(len(texts)), strict=True))

    def rows_of(self, distinct: Distinct) -> np.ndarray:
        """The row of `table` for each distinct value, and then for a missing one."""
        rows = [*map(self._rows.get, distinct.texts, repeat(UNKNOWN)), MISSING]
        if not self.encoding.is_id and UNKNOWN in rows:
            key = value_key(distinct.sql_type)
            twins = defaultdict(list)
            for text, row in self._rows.items():
                twins[key(text)].append(row)
            for place, text in enumerate(distinct.texts):
                # Where a table ranks two spellings apart, a third is neither.
                same = twins.get(key(text), []) if rows[place] == UNKNOWN else []
                if len(np.unique(self.table[same])) == 1:
                    rows[place] = same[0]
        return np.array(rows)
