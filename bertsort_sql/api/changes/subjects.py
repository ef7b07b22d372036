"""Takes two saved fits apart by column, and pairs the pieces of one with those of the other."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.encoding.description import Feature, Pairs, codes_by_table
from bertsort_sql.encoding.whole_table import describe_fit, describe_saved, fitted_columns
from bertsort_sql.tables.kinds import TableKind, kind_of_table
from bertsort_sql.tables.manifest import FittedColumn, Role
from bertsort_sql.tables.saved_fit import SavedFit, refusing_damage

_OF_IDS = (TableKind.WEIGHTS, TableKind.MEANS, TableKind.COUNTS, TableKind.HISTORY)

Columns = tuple[str, ...]  # one, or the two of a cross, or none for the sum of a table's weights
Ids = tuple[str | None, ...]  # one for each of those columns


@dataclass(eq=False)
class Piece:
    """What one table does with a column or a cross. Numbers, times and tick boxes need no table."""

    fit: SavedFit
    table_name: str | None
    columns: Columns
    features: list[Feature]

    @property
    def table(self) -> pa.Table:
        assert self.table_name is not None
        return self.fit.tables[self.table_name]

    @cached_property
    def kind(self) -> TableKind | None:
        return None if self.table_name is None else kind_of_table(self.table.column_names)

    @property
    def names(self) -> set[str]:
        return {feature.name.lower() for feature in self.features}

    @property
    def gives_flags(self) -> bool:
        if self.kind is None:
            return self.columns[0] in self.fit.manifest.having(Role.TICK_BOXES)
        is_frequency = self.table_name in self.fit.manifest.frequencies
        return self.kind is TableKind.COUNTS and not is_frequency

    @cached_property
    def counts(self) -> dict[Ids, int]:
        """The fitted rows of each ID or pair. Only a table of IDs has them."""
        if self.kind not in _OF_IDS or self.kind is TableKind.HISTORY or not self.columns:
            return {}
        rows = self.rows("weight", "level", "pair")
        ids = [rows[name].to_pylist() for name in ("id", "other_id")[: len(self.columns)]]
        return dict(zip(zip(*ids, strict=True), rows["n_rows"].to_pylist(), strict=True))

    def rows(self, *kinds: str) -> pa.Table:
        """Its own stored rows of these kinds. Every column has the priors."""

        def is_among_columns(name: str) -> pc.Expression:
            return pc.utf8_lower(pc.field(name)).isin([it.lower() for it in self.columns])

        if len(self.columns) == 1:
            is_own = is_among_columns("id_column") | (pc.field("kind") == "prior")
        else:
            is_own = is_among_columns("subject") & is_among_columns("other_column")
        return self.table.filter(pc.field("kind").isin(kinds) & is_own)


Side = dict[TableKind | None, Piece]


@dataclass
class Subject:
    """A column or a cross, in both fits."""

    columns: Columns
    table_name: str | None  # only where it takes that to tell two subjects apart
    old: Side = field(default_factory=dict)
    new: Side = field(default_factory=dict)

    @property
    def pairs(self) -> list[tuple[Piece, Piece]]:
        return [(piece, self.new[kind]) for kind, piece in self.old.items() if kind in self.new]


def features_of(side: Side) -> dict[str, Feature]:
    """By name in lower case, since a warehouse may spell a column in another case."""
    return {each.name.lower(): each for piece in side.values() for each in piece.features}


def pieces_of(fit: SavedFit, file_name: str) -> list[Piece]:
    """Table by table, so the fit need not make one encoding. In the order of its columns."""
    with refusing_damage(file_name):
        if fit.manifest.features:
            describe_saved(fit, file_name)
        names = [None, *fit.of_kind(TableKind.ORDERINGS, *_OF_IDS)]
        pieces = [piece for name in names for piece in _pieces_of_table(fit, name)]
    places: dict[Columns, int] = {(it.name,): at for at, it in enumerate(fit.manifest.columns)}
    return sorted(pieces, key=lambda piece: places.get(piece.columns, len(places)))


def subjects_of(old: list[Piece], new: list[Piece]) -> list[Subject]:
    """A table goes by its kind and its columns, and by its name only where those leave doubt."""

    def key(piece: Piece) -> tuple[Columns, TableKind | None]:
        return tuple(map(str.lower, piece.columns)), piece.kind

    holders: dict[object, tuple[set, set]] = defaultdict(lambda: (set(), set()))
    for at, pieces in enumerate((old, new)):
        for piece in pieces:
            holders[key(piece)][at].add(piece.table_name)
    in_both = {piece.table_name for piece in old} & {piece.table_name for piece in new}

    subjects: dict[object, Subject] = {}
    for pieces in (old, new):
        for piece in pieces:
            before, after = holders[key(piece)]
            has_moved = len(before | after) > 1 and before | after <= in_both
            name = piece.table_name if has_moved or len(before) > 1 or len(after) > 1 else None
            subject = subjects.setdefault((key(piece)[0], name), Subject(piece.columns, name))
            (subject.old if pieces is old else subject.new)[piece.kind] = piece
    return list(subjects.values())


def _pieces_of_table(fit: SavedFit, name: str | None) -> Iterator[Piece]:
    tables = {} if name is None else {name: fit.tables[name]}
    fitted = [column for table in tables.values() for column in fitted_columns(table)]
    if name in fit.of_kind(TableKind.HISTORY):
        yield from (Piece(fit, name, (column,), []) for column in fitted)
        return
    columns: dict[str, FittedColumn] = {}
    unlisted = (FittedColumn(name=it, role=Role.ID, reason="", sql_type="") for it in fitted)
    for column in [*fit.manifest.columns, *unlisted]:
        columns.setdefault(column.name.lower(), column)
    manifest = fit.manifest.model_copy(update={"columns": list(columns.values()), "plans": []})
    features = [it for it in describe_fit(SavedFit(manifest, tables)) if it.table == (name or "")]

    grouped = defaultdict(list)
    for at, feature in enumerate(features):
        # An affinity that is not in use has no terms. Its cross's weight comes later.
        telling = next(each for each in features[at:] if each.formula)
        grouped[_columns_of(telling)].append(feature)
    yield from (Piece(fit, name, own, found) for own, found in grouped.items())


def _columns_of(feature: Feature) -> Columns:
    is_of_a_cross = max(map(len, feature.formula)) > 1 or any(
        isinstance(table, Pairs) for table in codes_by_table([feature])
    )
    return tuple(feature.columns) if is_of_a_cross or feature.is_of_one_column else ()
