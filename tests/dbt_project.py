"""A user's dbt project in a scratch folder, run by the real dbt.

dbt runs in this process, since a new one spends seconds on imports and on parsing the macros.
`start` and `forbid_torch` give it a process of its own, for tests of signals and of imports.
"""

import io
import json
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import duckdb
import yaml

REPOSITORY = Path(__file__).parent.parent
SMALL_MODEL = "distilbert/distilroberta-base"


def publish(folder):
    """Commit the working tree to a new repository in `folder`, and return its file:// URL."""
    subprocess.run(
        ["git", "init", "--quiet", "--bare", "--initial-branch=main", folder], check=True
    )
    git = ["git", f"--git-dir={folder}", f"--work-tree={REPOSITORY}"]
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run([*git, "add", "."], cwd=REPOSITORY, check=True)
    subprocess.run([*git, *author, "commit", "--quiet", "--no-gpg-sign", "-m", "Test"], check=True)
    return Path(folder).as_uri()


def _node_name(unique_id):
    kind, _package, *names = unique_id.split(".")
    return (names or [unique_id])[-1 if kind == "unit_test" else 0]


class DbtProject:
    def __init__(self, folder, link_package=True):
        self.folder = Path(folder)
        self.database = self.folder / "warehouse.duckdb"
        self.env = {
            **os.environ,
            "DO_NOT_TRACK": "1",
            "DBT_LOG_LEVEL_FILE": "none",
            "BERTSORT_CACHE_DIR": str(self.folder / "sort_cache"),
        }
        self.write_yaml(
            "dbt_project.yml",
            {"name": "shop", "profile": "shop", "model-paths": ["models", "python_models"]},
        )
        self.write_profile()
        if link_package:
            package = self.folder / "dbt_packages" / "bertsort_sql"
            package.mkdir(parents=True)
            for name in ("dbt_project.yml", "macros"):
                (package / name).symlink_to(REPOSITORY / name)
            self.write_yaml("packages.yml", {"packages": [{"local": str(REPOSITORY)}]})

    def write(self, path, text):
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")

    def write_yaml(self, path, content):
        self.write(path, yaml.safe_dump(content))

    def write_profile(self, plugin=None, **options):
        """`plugin` is the plugin's settings, or None for a profile without the plugin."""
        output = {"type": "duckdb", "path": str(self.database), "threads": 4, **options}
        if plugin is not None:
            output["plugins"] = [{"module": "bertsort_sql.plugin", "config": plugin}]
        self.write_yaml("profiles.yml", {"shop": {"target": "dev", "outputs": {"dev": output}}})

    def write_models(self, **sql_by_name):
        for name, sql in sql_by_name.items():
            self.write(f"models/{name}.sql", sql)

    def forbid_torch(self):
        """From now on, each run is a new process, which fails if it imports a model's runtime."""
        for runtime in ("torch", "onnxruntime"):
            self.write(f"no_torch/{runtime}.py", f"raise SystemError('{runtime} was imported')")
        self.env["PYTHONPATH"] = os.pathsep.join([str(self.folder / "no_torch"), str(REPOSITORY)])

    def results(self):
        """The last run's result for each node, by name."""
        results = json.loads((self.folder / "target/run_results.json").read_text())["results"]
        return {_node_name(result["unique_id"]): result for result in results}

    def start(self, *arguments):
        return subprocess.Popen(
            [Path(sys.executable).with_name("dbt"), "--no-use-colors", *arguments],
            cwd=self.folder,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def dbt(self, *arguments, succeeds=True):
        """Run dbt, check that it ends as expected, and return all that it printed."""
        run = self._run_apart if (self.folder / "no_torch").exists() else self._run_here
        has_succeeded, output = run(*arguments)
        assert has_succeeded == succeeds, output
        return output

    def _run_apart(self, *arguments):
        # The new process takes dbt's saved parse, which holds only under the same variables.
        variables = arguments[arguments.index("--vars") :][:2] if "--vars" in arguments else []
        self._run_here("parse", *variables)
        process = self.start(*arguments)
        output, _ = process.communicate()
        return process.returncode == 0, output

    def _run_here(self, *arguments):
        with (
            chdir(self.folder),
            patch.dict(os.environ, self.env, clear=True),
            redirect_stdout(io.StringIO()) as output,
            redirect_stderr(output),
        ):
            outcome = self.invoke("--no-use-colors", *arguments)
        return outcome.success, f"{output.getvalue()}{outcome.exception or ''}"

    def invoke(self, *arguments, callbacks=()):
        """dbt's own outcome. Of its artifacts only the results are written."""
        # Imported here, since that takes seconds and most tests need no dbt.
        from dbt.adapters.duckdb.connections import DuckDBConnectionManager
        from dbt.cli.main import dbtRunner
        from dbt.deprecations import reset_deprecations

        reset_deprecations()  # or only the first run would warn of each
        try:
            outcome = dbtRunner(callbacks=list(callbacks)).invoke([*arguments, "--no-write-json"])
        finally:
            # As at a process's exit: the file is let go, and the next run gets a new plugin.
            DuckDBConnectionManager.close_all_connections()
        if hasattr(outcome.result, "results"):
            outcome.result.write(str(self.folder / "target/run_results.json"))
        return outcome

    def failures(self):
        """The message of each node that failed in the last run, by name."""
        return {n: r["message"] for n, r in self.results().items() if r["status"] == "error"}

    def query(self, sql, parameters=None):
        with duckdb.connect(self.database) as connection:
            return connection.execute(sql, parameters).fetchall()
