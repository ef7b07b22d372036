"""Macros of another revision are refused in every way in, though their version number is ours."""

import shutil

import pytest

from tests.cli.command_line import refusal
from tests.dbt_project import REPOSITORY, DbtProject

ORDERINGS = "{{ bertsort_sql.orderings(ref('parcels'), ['load']) }}"


@pytest.fixture
def shop(tmp_path):
    """With a macro as git leaves it on Windows."""
    shop = DbtProject(tmp_path)
    shop.write_profile(plugin={})
    shop.write_models(parcels="select unnest(['2 kg', '500 g']) as load", ranks=ORDERINGS)
    shop.macros = tmp_path / "dbt_packages/bertsort_sql/macros"
    shop.macros.unlink()
    file = shutil.copytree(REPOSITORY / "macros", shop.macros) / "orderings.sql"
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    return shop


def change_a_macro(shop):
    file = shop.macros / "orderings.sql"
    file.write_text(file.read_text().replace("'source_name'", "'named'"))


def test_the_plugin_minds_a_change_and_not_line_endings(shop):
    shop.dbt("run")
    change_a_macro(shop)
    shop.dbt("run", succeeds=False)
    assert "orderings.sql differs. Install both from one revision" in shop.failures()["ranks"]
    assert shop.query("select value from ranks order by rank") == [("500 g",), ("2 kg",)]


def test_each_command_minds_a_changed_a_missing_and_an_extra_macro(shop):
    def refused(*command):
        return refusal(*command, f"--project-dir={shop.folder}", f"--profiles-dir={shop.folder}")

    change_a_macro(shop)
    assert "orderings.sql differs" in refused("fit", "parcels")
    (shop.macros / "hash_encode.sql").rename(shop.macros / "zz.sql")
    assert "hash_encode.sql differs" in refused("train", "parcels", "--into=ranks")
    (shop.macros / "a_later_one.sql").write_text("{% macro later() %}{% endmacro %}")
    assert "a_later_one.sql differs" in refused("init", "parcels")
