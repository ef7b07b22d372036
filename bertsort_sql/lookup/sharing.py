"""Which columns are fitted as one.

A correction to one column must move no other's codes. So scales are found from the values alone,
as if nobody had corrected anything, and only then parted by what was said of each column.
"""

from collections import defaultdict
from collections.abc import Container, Hashable, Mapping
from dataclasses import replace
from itertools import combinations

from bertsort_sql.errors import SettingsError
from bertsort_sql.lookup.likeness import Hosts, merged
from bertsort_sql.lookup.request import find_name
from bertsort_sql.lookup.scale import Column, Scale
from bertsort_sql.ordering import Sorter
from bertsort_sql.support.progress import warn


def scales_of(
    columns: list[Column], named: Mapping[str, list[str]], sorter: Sorter, finds_more: bool
) -> list[Scale]:
    """Each column that is not taken out, once: in the scale that names it, that it is stored in,
    or that it fits."""
    left = {column.name.lower(): column for column in columns}
    column_names = set(left)
    given = [
        _named_scale(name, [left.pop(member.lower()) for member in members], sorter)
        for name, members in named.items()
    ]
    rest = [column for column in left.values() if not column.is_taken_out]
    once_named: list[Scale] = []
    corrected: list[Scale] = []
    untouched: list[Scale] = []
    for scale in _stored_scales([column for column in rest if column.ranks], sorter):
        if (scale.columns[0].scale_name or scale.columns[0].name).lower() not in column_names:
            once_named += _undisputed(scale)
        elif finds_more and not any(column.was_corrected for column in scale.columns):
            untouched.append(scale)
        else:
            corrected += _parted(scale.columns, scale)
    new = [Scale([column], sorter) for column in rest if not column.ranks]
    if finds_more:
        corrected, new = _with_those_corrected_alike(corrected, new)
        new = _found(untouched, new, columns, sorter)
    _warn_of_partings([*once_named, *corrected, *new])
    return [scale for scale in (*given, *once_named, *corrected, *new) if scale.columns]


def names_of(scales: list[Scale], columns: Container[str]) -> list[str | None]:
    """The name to store for each. `columns` has every column's name, in lower case."""
    taken = {scale.given_name.lower() for scale in scales if scale.given_name}
    names: list[str | None] = []
    for scale in scales:
        members = [column.name for column in scale.columns]
        earlier = next((column.scale_name for column in scale.columns if column.scale_name), "")
        if scale.given_name:
            name: str | None = scale.given_name
        elif earlier and earlier.lower() not in columns and earlier.lower() not in taken:
            name = earlier  # a person gave it, in an earlier fit
        else:
            name = (find_name(earlier, members) or members[0]) if members[1:] else None
        taken.add((name or "").lower())
        names.append(name)
    return names


def _named_scale(name: str, columns: list[Column], sorter: Sorter) -> Scale:
    columns.sort(key=lambda c: (c.scale_name != name, -len(set(c.ranks.values()))))
    kept = [column for column in columns if not column.is_taken_out]
    if dispute := _dispute(kept):
        raise SettingsError(
            f"'{dispute[0].name}' and '{dispute[1].name}' are both in the scale '{name}', and "
            "their overrides differ. Keep one override, or take a column out of the scale."
        )
    is_first_fit = not any(column.ranks for column in columns)
    return Scale(kept, sorter, name, Scale(columns, sorter, name) if is_first_fit else None)


def _dispute(columns: list[Column]) -> tuple[Column, Column] | None:
    """Two whose overrides cannot both hold."""
    distinct = {column.instructions.choices: column for column in columns}
    pairs = combinations(distinct.values(), 2)
    return next(((a, b) for a, b in pairs if not a.instructions.agrees_with(b.instructions)), None)


def _stored_scales(columns: list[Column], sorter: Sorter) -> list[Scale]:
    """Columns stay together, unless a person has edited their ranks apart."""
    scales = defaultdict(list)
    for column in sorted(columns, key=lambda c: (c.name != c.scale_name, c.name)):
        scales[column.scale_name or (column.name,), column.codes].append(column)
    return [Scale(members, sorter) for members in scales.values()]


def _undisputed(scale: Scale) -> list[Scale]:
    """A scale that was named in an earlier fit stays one, as far as its instructions allow."""
    is_disputed, parts = bool(_dispute(scale.columns)), defaultdict(list)
    for column in scale.columns:
        said = column.instructions
        parts[said.reverse, said.enum_order, is_disputed and said.choices].append(column)
    return [replace(scale, columns=part) for part in parts.values()]


def _parted(columns: list[Column], whole: Scale) -> list[Scale]:
    """A scale for each correction. Nothing is said of an absent column, so it goes with the
    columns whose instructions its ranks bear out."""
    present = {c.instructions.correction: c.instructions for c in columns if not c.is_absent}
    parts: dict[Hashable, list[Column]] = defaultdict(list)
    for column in columns:
        if column.is_absent:
            key = next((key for key, said in present.items() if column.bears_out(said)), "absent")
        else:
            key = column.instructions.correction
        parts[key].append(column)
    scales = [Scale(part, whole.sorter) for part in parts.values()]
    return [s if s.instructions.gives_the_order else replace(s, whole=whole) for s in scales]


def _with_those_corrected_alike(
    corrected: list[Scale], new: list[Scale]
) -> tuple[list[Scale], list[Scale]]:
    """`corrected` with the new columns that have their instructions, or an order of their own;
    and the other new columns."""
    hosts = Hosts(corrected)
    others = [scale for scale in new if not any(scale.instructions.correction)]
    for scale in _fullest_first([scale for scale in new if any(scale.instructions.correction)]):
        if not hosts.take_in(scale):
            (hosts.add if scale.instructions.gives_the_order else others.append)(scale)
    return hosts.scales, others


def _found(
    stored: list[Scale], new: list[Scale], every: list[Column], sorter: Sorter
) -> list[Scale]:
    """The scales of these columns. The rest of `every` lend their values to new scales: the coats
    still have a gap for M when the shirts are no longer coded."""
    own = {column.name: column for scale in (*stored, *new) for column in scale.columns}
    lenders = [column.as_lender() for column in every if new and column.name not in own]
    newcomers = [scale.columns[0].uncorrected() for scale in new]

    hosts = Hosts(merged([Scale([c.uncorrected() for c in s.columns], sorter) for s in stored]))
    for scale in merged(_fullest_first([Scale([c], sorter) for c in (*newcomers, *lenders)])):
        if not hosts.take_in(scale):
            hosts.add(scale)

    scales = []
    for host in hosts.scales:
        members = [column for column in host.columns if column.name in own]
        whole = Scale(members, sorter) if host.columns[0].ranks else host
        scales += _parted([own[column.name] for column in members], whole)
    return scales


def _fullest_first(scales: list[Scale]) -> list[Scale]:
    """And then by name, so that the order of the columns decides nothing."""
    return sorted(scales, key=lambda scale: (-len(scale.steps), scale.columns[0].name))


def _keeps_its_ranks(column: Column, scale: Scale) -> bool:
    said = scale.instructions
    return (said.sets_the_order or not any(said.correction)) and column.bears_out(said)


def _warn_of_partings(scales: list[Scale]) -> None:
    """A parting that leaves them all with the same codes is no news."""
    parts: dict[str, dict[int, list[Column]]] = defaultdict(lambda: defaultdict(list))
    for at, scale in enumerate(scales):
        for column in scale.columns:
            if column.scale_name:
                parts[column.scale_name][at].append(column)
    for own in parts.values():
        largest, *others = sorted(own.values(), key=len, reverse=True)
        if not others or all(
            column.codes == largest[0].codes and _keeps_its_ranks(column, scales[at])
            for at, part in own.items()
            for column in part
        ):
            continue
        for name in (column.name for part in others for column in part):
            warn(
                f"'{name}' no longer shares a scale with '{largest[0].name}', since their ranks "
                "or instructions differ. To correct them as one, name both in `scales`."
            )
