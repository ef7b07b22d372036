import os
import re
import subprocess

from tests.dbt_project import REPOSITORY, DbtProject


def test_make_demo_builds_the_project_and_shows_what_it_fitted(tmp_path):
    scratch = {
        "BERTSORT_DEMO_MODEL": "small",
        "BERTSORT_DEMO_DATABASE": str(tmp_path / "demo.duckdb"),
        "DBT_TARGET_PATH": str(tmp_path / "target"),
        "DBT_LOG_PATH": str(tmp_path / "logs"),
    }
    done = subprocess.run(
        ["make", "--assume-old=setup", "demo"],
        cwd=REPOSITORY,
        env=os.environ | scratch,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "alphabetical  10+ | 5 | 6 | 7 | 8 | 9 | <5\n" in done.stdout
    assert "found         <5 | 5 | 6 | 7 | 8 | 9 | 10+\n" in done.stdout
    weights = [float(found) for found in re.findall(r"([+-][\d.]+)  from \d+", done.stdout)]
    assert weights[0] > 0 > weights[-1]


def test_the_demo_is_small():
    assert 0 < sum(file.stat().st_size for file in (REPOSITORY / "seeds").iterdir()) < 2_000_000


def test_a_project_that_has_the_macros_parses_without_a_warning(tmp_path):
    shop = DbtProject(tmp_path)
    flags = {"validate_macro_args": True}  # the default from dbt-core 1.12
    shop.write_yaml("dbt_project.yml", {"name": "shop", "profile": "shop", "flags": flags})
    shop.dbt("--warn-error", "parse")
