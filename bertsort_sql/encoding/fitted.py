"""The description, a column at a time. It goes once its two callers take features."""

from typing import NamedTuple

import duckdb
import pyarrow as pa

from bertsort_sql.encoding.description import Feature, Formula, levels_in
from bertsort_sql.encoding.fitted_table import describe, fitted_table
from bertsort_sql.encoding.levels import Levels
from bertsort_sql.encoding.ranks import OrdinalOptions
from bertsort_sql.encoding.sql.joined import by_text

__all__ = ["Encoding", "Joint", "OrdinalOptions", "read_encodings"]


class Joint(NamedTuple):
    outputs: dict[str, Formula]
    ids: list[Levels]


class Encoding(NamedTuple):
    column: str
    source: Levels
    features: list[Feature]
    outputs: list[str]
    joint: Joint

    @property
    def levels(self) -> pa.Table:
        return by_text(self.source, [self.features[0].code]).rows

    @property
    def texts(self) -> pa.Array:
        return pa.array(self.source.texts, pa.string())


def read_encodings(
    connection: duckdb.DuckDBPyConnection,
    table: str,
    columns: list[str],
    suffix: str | None,
    ordinal: OrdinalOptions,
    features: str = "weight",
) -> list[Encoding]:
    fitted = fitted_table(connection.sql(f"from {table}"))
    described, found = describe(fitted, columns, suffix, features, ordinal), []
    for levels in (ids := levels_in(described)):
        own = [each for each in described if each.column == levels.column]
        joint = {each.name: each.formula for each in own if not each.is_of_one_column}
        outputs = [each.name for each in own if each.is_of_one_column]
        found.append(Encoding(levels.column, levels, own, outputs, Joint(joint, ids)))
    return found
