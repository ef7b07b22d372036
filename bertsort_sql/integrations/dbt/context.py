"""What dbt does not hand to Python code: its log, its flags, its variables and the model's name.

On DuckDB that code runs inside dbt's process, where it can ask. These are not public interfaces of
dbt, so all use of them is here.
"""

from typing import Any

from bertsort_sql.errors import SettingsError, did_you_mean


def log_warning(message: str, model: str | None = None) -> None:
    """As the macro `_warn` does. Under --warn-error it raises."""
    from dbt.events.types import JinjaLogWarning
    from dbt_common.events.functions import warn_or_error

    named = f"{model}: {message.removeprefix(f'{model}: ')}" if model else message
    warn_or_error(JinjaLogWarning(msg=f"bertsort_sql: {named}"))


def model_name() -> str | None:
    return _node_info().get("node_name")


def is_empty_run() -> bool:
    from dbt.flags import get_flags

    return bool(getattr(get_flags(), "EMPTY", False))


def wants_refit() -> bool:
    """Whether bertsort_refit is true, or names the running model, as in `_wants_refit`."""
    from dbt.adapters.factory import get_adapter_by_type
    from dbt.context.providers import generate_runtime_model_context

    if not (unique_id := _node_info().get("unique_id")):
        return False
    adapter: Any = get_adapter_by_type("duckdb")
    manifest = adapter.get_macro_resolver()
    model = manifest.nodes[unique_id]
    var = generate_runtime_model_context(model, adapter.config, manifest)["var"]
    refit = var("bertsort_refit", False)
    if (word := str(refit).lower()) in ("true", "false", "none", ""):
        return word == "true"
    names = [refit] if isinstance(refit, str) else refit
    fix = "Give a list of model names, or true for all selected."
    if not isinstance(names, list):
        raise SettingsError(f"bertsort_refit is {refit!r}. {fix}")
    models = [node for node in manifest.nodes.values() if node.resource_type == "model"]
    known = [name for node in models for name in (node.name, node.alias)]
    for name in names:
        if name not in known:
            raise SettingsError(
                f"bertsort_refit names '{name}', which is no model of this project."
                f"{did_you_mean(str(name), known)} {fix}"
            )
    return model.name in names or model.alias in names


def _node_info() -> dict[str, Any]:
    from dbt_common.events.contextvars import get_node_info

    return get_node_info()
