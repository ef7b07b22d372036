"""The models and their YAML: the input, what is fitted on it, and a chain of encodings."""

from itertools import chain, count
from typing import Any

from bertsort_sql.dbt.init.inputs import Input
from bertsort_sql.dbt.init.names import past_jinja
from bertsort_sql.dbt.init.texts import Ref, as_yaml, comment, macro_call
from bertsort_sql.files.readers.base import unique_names
from bertsort_sql.plan import Plan, Role
from bertsort_sql.plan.facts import Facts

_MOST_HASHED_COLUMNS = 200
_WHY_A_HASH = (
    "No column is a safe key, so {} is a hash of each row's features. Where rows share an "
    "outcome, as the lines of an order do, use the order instead."
)
_WHY_A_GROUP = "Rows with one {1} share their outcome, so they share a fold: {0} is its hash."
_PYTHON_MODEL = """\
from bertsort_sql import train_dictionary


def model(dbt, session):
    dbt.config(materialized="table")
    return train_dictionary(dbt, session, dbt.ref("{}"), dbt.config.get("meta"))
"""


class Models:
    def __init__(self, name: str, plan: Plan, source: Input) -> None:
        self._name, self._plan, self._source, self._engine = name, plan, source, source.engine
        self._input, self._lookup = Ref(f"{name}_input"), Ref(f"{name}_orderings")
        self._kept = [c for c, choice in plan.choices.items() if choice.role is not Role.GIVEAWAY]
        self._ids = plan.having(Role.ID)
        self._fold_key = plan.folds.key or unique_names([*plan.choices, "fold_key"])[-1]
        self._is_keyed = bool(plan.folds.key or plan.folds.group or not plan.folds.time)
        self._where = plan.split and f"{plan.split.column} = '{plan.split.training_value}'"
        self._files: dict[str, str] = {}
        self._properties: list[dict[str, Any]] = []
        self._weights = Ref(f"{name}_weights")

    def files(self) -> dict[str, str]:
        self._add_input()
        steps = [
            (ending, step)
            for ending, role, step in (
                ("with_codes", Role.SCALE, self._ordinal),
                ("with_flags", Role.FLAGS, self._one_hot),
                ("with_weights", Role.ID, self._id_weights),
            )
            if self._plan.having(role)
        ] or [("", lambda rows: f"select * from {{{{ {rows!r} }}}}\n")]
        rows = self._input
        for place, (ending, step) in enumerate(steps, start=1):
            is_last = place == len(steps)
            model = Ref(f"{self._name}_{'features' if is_last else ending}")
            self._files[f"{model}.sql"], rows = _config(is_last) + step(rows), model
        self._describe_features(rows)
        return self._files | {f"{self._name}.yml": as_yaml({"models": self._properties})}

    def _add_input(self) -> None:
        plan, source, group = self._plan, self._source, self._plan.folds.group
        hashed = self._hashed_columns()
        read = dict.fromkeys([*self._kept, *hashed])
        query = _select([past_jinja(source.select_item(c)) for c in read], source.reference)
        notes = [
            comment(f"Left out, since it gives the target away: {name}.")
            for name in plan.having(Role.GIVEAWAY)
        ]
        if hashed:
            why = _WHY_A_GROUP if group else _WHY_A_HASH
            notes.append(comment(why.format(self._fold_key, group)))
            parts = [self._engine.row_part(self._text(plan.facts[name])) for name in hashed]
            key = self._engine.joined_row_hash(
                "\n        " + "\n        || ".join(parts) + "\n    "
            )
            items = [*(self._kept if group else ["*"]), f"{key} as {self._fold_key}"]
            query = f"with named as (\n{query})\n\n{_select(items, 'named')}"
        self._files[f"{self._input}.sql"] = "".join(notes) + _config(source.is_slow_to_read) + query

    def _hashed_columns(self) -> list[str]:
        """Those that make a fold key, where the weights need one that the table lacks."""
        plan = self._plan
        if plan.folds.key or not (self._ids and self._is_keyed):
            return []
        features = [c for c in self._kept if c in plan.facts and c not in (plan.target, plan.key)]
        return [plan.folds.group] if plan.folds.group else features[:_MOST_HASHED_COLUMNS]

    def _text(self, column: Facts) -> str:
        """A plain cast reads better, but must be allowed, and give one text in every session."""
        if column.kind in ("boolean", "zoned"):
            return self._engine.id_text(column.name, column.kind)
        return f"cast({column.name} as {self._engine.sql_type('VARCHAR')})"

    def _ordinal(self, rows: Ref) -> str:
        suffix = self._free_suffix(Role.SCALE, "_ord")
        return comment(f"A code for each column that {self._lookup} ranks.") + macro_call(
            "ordinal_encode", repr(rows), lookup=self._lookup, suffix=suffix and f"{suffix}_ord"
        )

    def _one_hot(self, rows: Ref) -> str:
        columns, counts = repr(self._plan.having(Role.FLAGS)), Ref(f"{self._name}_counts")
        self._files[f"{counts}.sql"] = macro_call(
            "level_counts", repr(self._input), columns, where=self._where
        )
        suffix = self._free_suffix(Role.FLAGS, "_is_", "_other")
        return macro_call("one_hot_encode", repr(rows), columns, counts=counts, suffix=suffix)

    def _id_weights(self, rows: Ref) -> str:
        """A Python model runs on DuckDB alone. Elsewhere, plain SQL fits each ID's mean."""
        time = self._plan.folds.time
        if self._engine.name == "duckdb":
            self._add_dictionary()
            macro, ending = "dictionary_encode", "_weight"
            named = {"weights": self._weights, "fold_key": time or self._fold_key}
        elif time:
            self._add_history(time)
            macro, ending = "point_in_time_encode", "_past_mean"
            named = {"history": self._weights, "as_of": time}
        else:
            self._add_means("target_means", self._input, fold_key=self._fold_key)
            macro, ending = "target_encode", "_mean"
            named = {"means": self._weights, "fold_key": self._fold_key}
        suffix = self._free_suffix(Role.ID, ending)
        source = "earlier rows" if time else "other folds"
        return comment(
            f"A training row's value comes from {source} alone, so a model trained on it cannot "
            "see its target."
        ) + macro_call(
            macro, repr(rows), repr(self._ids), **named, suffix=suffix and suffix + ending
        )

    def _add_dictionary(self) -> None:
        plan = self._plan
        self._files[f"{self._weights}.py"] = _PYTHON_MODEL.format(self._input)
        settings = {"target": plan.target, "ids": self._ids}
        settings |= {"time": plan.folds.time} if plan.folds.time else {}
        settings |= {"fold_key": self._fold_key} if self._is_keyed else {}
        settings |= {"where": self._where} if self._where else {}
        config = {"meta": {"bertsort": settings}}
        self._properties.append({"name": str(self._weights), "config": config})

    def _add_history(self, time: str) -> None:
        rows, known_at = self._input, time
        if self._is_keyed:
            rows = Ref(f"{self._name}_outcomes")
            known_at = unique_names([*self._plan.choices, "known_at"])[-1]
            last = f"max({time}) over (partition by {self._fold_key}) as {known_at}"
            self._files[f"{rows}.sql"] = (
                comment(f"The outcome of one {self._fold_key} counts as known after its last row.")
                + _config(False)
                + _select(["*", last], f"{{{{ {self._input!r} }}}}")
            )
        self._add_means("target_history", rows, known_at=known_at)

    def _add_means(self, macro: str, rows: Ref, **arguments: str) -> None:
        target = self._plan.facts[self._plan.target or ""]
        classes = sorted(target.texts) if target.kind == "text" else []
        self._files[f"{self._weights}.sql"] = macro_call(
            macro,
            repr(rows),
            repr(self._ids),
            target=target.name,
            **arguments,
            where=self._where,
            classes=(classes[1:] if len(classes) == 2 else classes) or None,
        )

    def _free_suffix(self, role: Role, *endings: str) -> str | None:
        """What to put before the usual endings, if a column of the input has such a name."""
        for extra in chain(["", "_new"], (f"_new{number}" for number in count(2))):
            starts = tuple(c + extra + end for c in self._plan.having(role) for end in endings)
            if not any(name.startswith(starts) for name in self._kept):
                break
        return extra or None

    def _describe_features(self, model: Ref) -> None:
        columns = []
        for name in self._kept:
            original, role = self._source.originals[name], self._plan.choices[name].role
            column: dict[str, Any] = {"name": name}
            if original.lower() != name:
                column["description"] = past_jinja(original)
            if role is Role.KEY:
                column["data_tests"] = ["unique", "not_null"]
            elif role is Role.SCALE and f"{name}_ord" not in self._kept:
                arguments = {"lookup": repr(self._lookup)}
                column["data_tests"] = [{"bertsort_sql.has_rank": {"arguments": arguments}}]
            columns += [column] if len(column) > 1 else []
        self._properties.append({"name": str(model), "columns": columns})


def _select(items: list[str], rows: str) -> str:
    return "select\n    " + ",\n    ".join(items) + f"\nfrom {rows}\n"


def _config(is_table: bool) -> str:
    return f"{{{{ config(materialized='{'table' if is_table else 'view'}') }}}}\n\n"
