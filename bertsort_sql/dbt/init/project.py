"""The dbt project that gets the new files: the user's own, or a new one on DuckDB."""

import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

import yaml

import bertsort_sql
from bertsort_sql.dbt.init.texts import as_yaml
from bertsort_sql.dbt.session import DbtOptions, DbtSession
from bertsort_sql.dialects import ENGINES
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.support.progress import warn

_OWN_FILES = ("dbt_project.yml", "profiles.yml", "packages.yml")


class Project:
    def __init__(self, options: DbtOptions) -> None:
        self.folder = options.project_dir
        self.is_new = not (self.folder / "dbt_project.yml").exists()
        if (self.folder / "profiles.yml").exists() and "DBT_PROFILES_DIR" not in os.environ:
            # dbt will be run in that folder, and look there first.
            options = replace(options, profiles_dir=options.profiles_dir or self.folder)
        self.session = None if self.is_new else DbtSession(options)
        adapter = self.session.adapter if self.session else "duckdb"
        if adapter not in ENGINES:
            raise SettingsError(
                f"init writes for {', '.join(ENGINES)}, and the target is {adapter}. Choose "
                "another --target, or write the models by hand."
            )
        self.engine = ENGINES[adapter]
        settings = {} if self.is_new else yaml.safe_load((self.folder / _OWN_FILES[0]).read_bytes())
        self.models, self.seeds = _first_path(settings, "model"), _first_path(settings, "seed")
        self._macros = _macros_of_this_package() if self.is_new else None

    def own_files(self, name: str) -> dict[Path, str]:
        """What makes an empty folder a project."""
        if not self.is_new:
            return {}
        project, output = f"{name}_project", {"type": "duckdb", "path": "warehouse.duckdb"}
        contents = (
            {"name": project, "profile": project},
            {project: {"target": "dev", "outputs": {"dev": output | {"threads": 4}}}},
            {"packages": [self._macros]},
        )
        return dict(zip(map(Path, _OWN_FILES), map(as_yaml, contents), strict=True))

    def check_room(self, paths: Iterable[Path]) -> None:
        """Refuses a path that is in use, and a model or a seed whose name is."""
        taken = self.session.table_names() if self.session else set()
        for path in paths:
            if (self.folder / path).exists() or (self.folder / path).is_symlink():
                fix = "--project-dir" if path.name in _OWN_FILES else "--name"
                raise SettingsError(
                    f"{self.folder / path} exists, and init overwrites nothing. Move it, or give "
                    f"another {fix}."
                )
            if path.suffix in (".sql", ".py", ".csv") and path.stem in taken:
                raise SettingsError(
                    f"The project has a '{path.stem}' already. Give another --name."
                )

    def add(self, drafts: Path) -> list[Path]:
        """Copies in every file under `drafts`, or none."""
        paths = sorted(path.relative_to(drafts) for path in drafts.rglob("*") if path.is_file())
        self.check_room(paths)
        made: list[Path] = []
        try:
            for path in paths:
                (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
                with (drafts / path).open("rb") as draft, (self.folder / path).open("xb") as file:
                    made.append(self.folder / path)
                    shutil.copyfileobj(draft, file)
        except BaseException as error:
            for file_made in made:
                file_made.unlink()
            if isinstance(error, OSError):
                raise DataError(
                    f"Cannot write in {self.folder}: {error}. Check the folder."
                ) from None
            raise
        return made


def _first_path(settings: dict[str, Any], kind: str) -> Path:
    path = (settings.get(f"{kind}-paths") or [f"{kind}s"])[0]
    if "{" in path:
        warn(f"{kind}-paths holds Jinja, so the {kind}s go in {kind}s/. Check that it is listed")
        return Path(f"{kind}s")
    return Path(path)


def _macros_of_this_package() -> dict[str, str]:
    """The entry of packages.yml for where pip got this package, so that the versions match."""
    folders = [Path(bertsort_sql.__file__).parent.parent]
    with suppress(PackageNotFoundError):
        origin = json.loads(distribution("bertsort-sql").read_text("direct_url.json") or "{}")
        if "vcs_info" in origin:
            return {"git": origin["url"], "revision": origin["vcs_info"]["commit_id"]}
        if "dir_info" in origin:
            folders.append(Path(url2pathname(urlparse(origin["url"]).path)))
    for folder in folders:
        if (folder / "macros" / "ordinal_encode.sql").is_file():
            return {"local": folder.as_posix()}
    raise SettingsError(
        "There is no dbt project here, and this package does not know where its macros are. Make "
        "a project with bertsort_sql in its packages.yml, run `dbt deps`, and run this in it."
    )
