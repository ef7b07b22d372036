"""What `init` writes for a dated table where no Python model can run."""

from tests.cli.command_line import run
from tests.nights.nightly import Pipeline, correlation, noise

# The three lines of an order lie hours apart, and share an outcome that nothing predicts.
LINES = f"""select id, 'order ' || id // 3 as order_id, 'customer ' || id // 3 % 100 as customer_id,
        timestamp '2024-01-01 00:30' + to_hours(id) as sold_at, {noise(row="id // 3")} as luck
    from range(1500) as t(id)"""
TABLES = {  # the target, and the options
    "by_amount": ("luck", ["--fold-key=order_id"]),
    "by_text": ("if(luck > 0, 'kept', 'back')", ["--fold-key=order_id"]),
    "by_flag": (f"{noise()} > 0", []),
}


def test_a_row_sees_neither_its_future_nor_its_own_order(engines, tmp_path):
    pipeline = Pipeline(tmp_path, engines["postgres"], "started")
    common = ["--target-column=y", "--id=customer_id", "--model=small"]
    common += pipeline.engine.dbt_options(pipeline.project)
    for table, (target, options) in TABLES.items():
        pipeline.load(**{table: f"select * exclude (luck), {target} as y from ({LINES})"})
        run("init", f"raw.{table}", *common, *options)
        # Or weights that predict nothing would be switched off, and could not leak.
        file = pipeline.project.folder / f"models/{table}/{table}.yml"
        file.write_text(file.read_text().replace("crosses: auto", "shrinkage: 1"))
    pipeline.night("run", "--select", *(f"{table}_input" for table in TABLES))
    for table in TABLES:
        into = f"--into={table}_fit.{table}_weights"
        run("train", f"{table}_input", into, *pipeline.engine.dbt_options(pipeline.project))
    night = pipeline.night(read=[f"{table}_features" for table in TABLES])
    assert not night.errors | night.warnings
    for table in TABLES:
        rows = night.tables[f"{table}_features"]
        rows = [row | {"y": float({"kept": 1, "back": 0}.get(row["y"], row["y"]))} for row in rows]
        assert rows[0]["customer_id_weight"] == 0
        assert len({row["customer_id_weight"] for row in rows}) > 20
        assert abs(correlation(rows, "customer_id_weight")) < 0.12
