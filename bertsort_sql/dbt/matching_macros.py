"""Whether a project's macros belong with this package.

Their texts are compared, since two revisions may carry one version number.
"""

from pathlib import Path

import bertsort_sql
from bertsort_sql.dbt.context import package_folder

_PACKAGE = Path(bertsort_sql.__file__).parent


def fault_of_macros(adapter_type: str) -> str | None:
    """What to tell the user, if the project that dbt has loaded lacks this package's macros."""
    if not (package := package_folder(adapter_type, "bertsort_sql")):
        return (
            "The dbt project lacks the bertsort_sql macros. Add them to packages.yml, at the "
            "revision of this Python package, and run `dbt deps`."
        )
    folder = package / "macros"
    # A wheel has its copy inside the package, and a clone has it beside.
    own = _texts(_PACKAGE / "macros") or _texts(_PACKAGE.parent / "macros")
    differing = sorted(name for name, _ in own.items() ^ _texts(folder).items())
    if not differing:
        return None
    return (
        "The bertsort_sql macros are not from the revision of the Python package (version "
        f"{bertsort_sql.__version__}): {folder / differing[0]} differs. Install both from one "
        "revision: the macros with `revision` in packages.yml and `dbt deps --upgrade`, the "
        "package with `pip install --force-reinstall --no-deps` and the same git URL and revision."
    )


def _texts(folder: Path) -> dict[Path, tuple[bytes, ...]]:
    """As lines, since git may change their endings. Like dbt, it skips an editor's own files."""
    files = folder.rglob("[!.#~]*.sql")
    return {file.relative_to(folder): tuple(file.read_bytes().splitlines()) for file in files}
