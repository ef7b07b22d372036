"""The models and their YAML: the input, what is fitted on it, and a chain of encodings."""

from typing import Any

from bertsort_sql.dbt.init.inputs import Input
from bertsort_sql.dbt.init.names import free_suffixes, past_jinja
from bertsort_sql.dbt.init.texts import Ref, as_yaml, comment, macro_call, warning_test
from bertsort_sql.dbt.meta import INPUT
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.encoding.ids import WEIGHT_SUFFIX
from bertsort_sql.encoding.ranks import RANK_SUFFIX
from bertsort_sql.files.readers.base import unique_names
from bertsort_sql.plan import Plan, Role
from bertsort_sql.plan.facts import Facts
from bertsort_sql.plan.fitting import fitted_column, tick_box_arguments, weights_settings
from bertsort_sql.plan.profile import profile_arguments
from bertsort_sql.support.sql_types import NUMBER_KINDS

_MOST_HASHED_COLUMNS = 200
_WHY_A_HASH = (
    "No column is a safe key, so {} is a hash of each row's features. Where rows share an "
    "outcome, as the lines of an order do, use the order instead."
)
_WHY_A_GROUP = "Rows with one {1} share their outcome, so they share a fold: {0} is its hash."
_TO_SCORE = "The table to score: the same features, and no target."
# `save` takes any other number for a feature, and so a mistyped one too, once it is cast.
_NO_FEATURES = (Role.TARGET, Role.KEY, Role.SPLIT, Role.FOLD_KEY, Role.NEEDS_TARGET, Role.UNUSABLE)
_PYTHON_MODEL = """\
from bertsort_sql import train_dictionary


def model(dbt, session):
    dbt.config(materialized="table")
    return train_dictionary(dbt, session, dbt.ref("{}"), dbt.config.get("meta"))
"""


class Models:
    def __init__(self, name: str, plan: Plan, source: Input, label_delay: object) -> None:
        self._name, self._plan, self._source, self._engine = name, plan, source, source.engine
        self._input, self._lookup = Ref(f"{name}_input"), Ref(f"{name}_orderings")
        self._kept = [c for c, choice in plan.choices.items() if choice.role is not Role.GIVEAWAY]
        self._ids, self._label_delay = plan.having(Role.ID), label_delay
        self._fold_key = plan.folds.key or unique_names([*plan.choices, "fold_key"])[-1]
        self._is_keyed = bool(plan.folds.columns or not plan.folds.time)
        self._where = plan.split and f"{plan.split.column} = {plan.split.value_sql}"
        self._suffixes = free_suffixes(plan, self._kept)
        self._files: dict[str, str] = {}
        self._properties: dict[str, list[dict[str, Any]]] = {"models": []}
        # A Python model runs on DuckDB alone. Elsewhere `train` writes the weights, as a source.
        needs_train = self._ids and self._engine.name != "duckdb"
        self.trains_into = f"{name}_fit.{name}_weights" if needs_train else None

    def files(self) -> dict[str, str]:
        self._add_input()
        steps = [
            (ending, step)
            for ending, roles, step in (
                ("with_parts", [Role.TIME, Role.TICK_BOXES], self._parts),
                ("with_codes", [Role.SCALE], self._ordinal),
                ("with_flags", [Role.FLAGS], self._one_hot),
                ("with_weights", [Role.ID], self._weights_for_training),
            )
            if any(map(self._plan.having, roles))
        ] or [("", lambda rows: f"select * from {{{{ {rows!r} }}}}\n")]
        chain = [self._input]
        for place, (ending, step) in enumerate(steps, start=1):
            is_last = place == len(steps)
            chain.append(self._add("features" if is_last else ending, step(chain[-1]), is_last))
        features = {"name": str(chain[-1]), "columns": self._described_columns()}
        scoring = {"name": str(self._add_scoring(chain))} if self._plan.target else None
        (scoring or features).update(self._add_profile())
        self._properties["models"] += filter(None, [features, scoring])
        return self._files | {f"{self._name}.yml": as_yaml(self._properties)}

    def _add(self, ending: str, query: str, is_table: bool) -> Ref:
        model = Ref(f"{self._name}_{ending}")
        self._files[f"{model}.sql"] = _config(is_table) + query
        return model

    def _add_input(self) -> None:
        plan, source, group = self._plan, self._source, self._plan.folds.in_words
        hashed = self._hashed_columns()
        read = dict.fromkeys([*self._kept, *hashed])
        query = _select([past_jinja(self._read(c)) for c in read], source.reference)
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
        self._describe_input(is_hashed=bool(hashed))

    def _read(self, name: str) -> str:
        """To a fit in SQL, an empty time is an error and NaN an ID. In Python, both are missing."""
        cell, facts = self._source.cell(name), self._plan.facts.get(name)
        kind, role = facts and facts.kind, self._plan.choices[name].role
        if kind == "text" and name == self._plan.folds.time:
            cell = f"nullif({cell}, '')"
        elif kind == "float" and role in (Role.ID, Role.FLAGS):
            cell = f"case when {self._engine.is_finite(cell)} then {cell} end"
        return name if cell == name else f"{cell} as {name}"

    def _hashed_columns(self) -> list[str]:
        """Those that make a fold key, where the weights need one that the table lacks."""
        plan = self._plan
        if plan.folds.key or not (self._ids and self._is_keyed):
            return []
        features = [c for c in self._kept if c in plan.facts and c not in (plan.target, plan.key)]
        return [*plan.folds.columns] or features[:_MOST_HASHED_COLUMNS]

    def _text(self, column: Facts) -> str:
        """A plain cast reads better, but must be allowed, and give one text in every session."""
        if column.kind in ("boolean", "zoned"):
            return self._engine.id_text(column.name, column.kind)
        sql_type, value = self._engine.sql_type, column.name
        # So 41 keeps its fold when it is reloaded as 41.0. But a long ID needs all its digits.
        if column.kind in NUMBER_KINDS and column.name != self._plan.folds.group:
            value = f"cast({value} as {sql_type('DOUBLE')})"
        return f"cast({value} as {sql_type('VARCHAR')})"

    def _describe_input(self, is_hashed: bool) -> None:
        roles = {
            name: role.value
            for name, (role, _) in self._plan.choices.items()
            if role in _NO_FEATURES and name in self._kept
        }
        roles |= {self._fold_key: Role.FOLD_KEY.value} if is_hashed else {}
        originals = {name: self._source.originals[name] for name in self._kept}
        meta = {
            "roles": roles,
            "headings": {n: past_jinja(own) for n, own in originals.items() if own.lower() != n},
            "suffixes": {role.value: suffix for role, suffix in self._suffixes.items()},
        }
        config = {"meta": {INPUT: {key: it for key, it in meta.items() if it}}}
        self._properties["models"].append({"name": str(self._input), "config": config})

    def _parts(self, rows: Ref) -> str:
        plan = self._plan
        times = {name: fitted_column(plan, name, "").parts for name in plan.having(Role.TIME)}
        boxes = tick_box_arguments(plan)
        return macro_call("parts_encode", repr(rows), times=times or None, tick_boxes=boxes or None)

    def _ordinal(self, rows: Ref) -> str:
        suffix = self._suffix(Role.SCALE, RANK_SUFFIX)
        return comment(f"A code for each column that {self._lookup} ranks.") + macro_call(
            "ordinal_encode", repr(rows), lookup=self._lookup, suffix=suffix
        )

    def _one_hot(self, rows: Ref) -> str:
        columns, counts = repr(self._plan.having(Role.FLAGS)), Ref(f"{self._name}_counts")
        self._files[f"{counts}.sql"] = self._after_the_weights() + macro_call(
            "level_counts", repr(self._input), columns, where=self._where, freeze=True
        )
        suffix = self._suffix(Role.FLAGS, "")
        return macro_call("one_hot_encode", repr(rows), columns, counts=counts, suffix=suffix)

    def _after_the_weights(self) -> str:
        if not self._ids or self.trains_into:
            return ""
        return (
            comment("A refit that the weights refuse leaves this table as it was too.")
            + f"-- depends_on: {{{{ {Ref(f'{self._name}_weights')!r} }}}}\n"
        )

    def _weights_for_training(self, rows: Ref) -> str:
        self._add_weights()
        time = self._plan.folds.time
        source = "earlier rows" if time else "other folds"
        return comment(
            f"The table to train on. A training row's weights come from {source} alone, so a "
            "model trained on it cannot see its target."
        ) + self._with_weights(rows, repr(time or self._fold_key))

    def _add_scoring(self, chain: list[Ref]) -> Ref:
        """It hangs on the views alone, so that no fault of the training rows can stop it."""
        *_, views, features = chain
        without = macro_call(
            "all_but", repr(views if self._ids else features), repr([self._plan.target])
        )
        if not self._ids:
            return self._add("scoring", comment(_TO_SCORE) + without, is_table=True)
        rows = self._add("without_target", without, is_table=False)
        note = comment(f"{_TO_SCORE} Its weights have seen every training row: never train on it.")
        return self._add("scoring", note + self._with_weights(rows, "none"), is_table=True)

    def _with_weights(self, rows: Ref, fold_key: str) -> str:
        table = f"source{tuple(self.trains_into.split('.'))}" if self.trains_into else None
        return macro_call(
            "dictionary_encode",
            repr(rows),
            repr(self._ids),
            f"weights={table or repr(Ref(f'{self._name}_weights'))}",
            f"fold_key={fold_key}",
            features="all",
            suffix=self._suffix(Role.ID, WEIGHT_SUFFIX),
        )

    def _add_weights(self) -> None:
        settings = {"target": self._plan.target} | weights_settings(self._plan, self._label_delay)
        settings |= {"fold_key": self._fold_key} if self._is_keyed else {}
        settings |= {"where": self._where} if self._where else {}  # in any engine's SQL
        settings = {name: it for name, it in settings.items() if it != []} | {"freeze": True}
        DictionarySettings.parse(settings, "options")
        table = {"name": f"{self._name}_weights", "config": {"meta": {"bertsort": settings}}}
        if self.trains_into:
            source = {"name": f"{self._name}_fit", "schema": "{{ target.schema }}"}
            self._properties["sources"] = [source | {"tables": [table]}]
        else:
            self._files[f"{self._name}_weights.py"] = _PYTHON_MODEL.format(self._input)
            self._properties["models"].insert(0, table)

    def _add_profile(self) -> dict[str, Any]:
        """Gives the YAML of the test that reads it."""
        arguments = profile_arguments(self._plan)
        if "columns" not in arguments:
            return {}
        profile = Ref(f"{self._name}_profile")
        call = macro_call("table_profile", repr(self._input), **arguments)
        self._files[f"{profile}.sql"] = self._after_the_weights() + call
        lookup = {"lookup": repr(self._lookup)} if self._plan.having(Role.SCALE) else {}
        return warning_test("no_drift", profile=repr(profile), **lookup)

    def _described_columns(self) -> list[dict[str, Any]]:
        columns = []
        for name in self._kept:
            column: dict[str, Any] = {"name": name}
            if (original := self._source.originals[name]).lower() != name:
                column["description"] = past_jinja(original)
            if self._plan.choices[name].role is Role.SCALE and name + RANK_SUFFIX not in self._kept:
                column |= warning_test("has_rank", lookup=repr(self._lookup))
            columns += [column] if len(column) > 1 else []
        return columns

    def _suffix(self, role: Role, usual: str) -> str | None:
        return self._suffixes[role] + usual if role in self._suffixes else None


def _select(items: list[str], rows: str) -> str:
    return "select\n    " + ",\n    ".join(items) + f"\nfrom {rows}\n"


def _config(is_table: bool) -> str:
    return f"{{{{ config(materialized='{'table' if is_table else 'view'}') }}}}\n\n"
