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
    night = pipeline.night(read=[f"{table}_features" for table in TABLES])
    assert not night.errors | night.warnings
    for table in TABLES:
        rows = night.tables[f"{table}_features"]
        (feature,) = (name for name in rows[0] if name.startswith("customer_id_past_mean"))
        rows = [row | {"y": float({"kept": 1, "back": 0}.get(row["y"], row["y"]))} for row in rows]
        assert rows[0][feature] is None
        assert len({row[feature] for row in rows}) > 100
        assert abs(correlation(rows, feature)) < 0.12
