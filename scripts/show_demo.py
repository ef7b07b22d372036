"""Prints what the demo fitted: `python scripts/show_demo.py demo.duckdb`."""

import sys

import duckdb

ORDERS = """
    select
        column_name,
        string_agg(value, ' | ' order by value),
        string_agg(value, ' | ' order by rank),
        any_value(method),
        min(confidence)
    from orderings
    where rank is not null
    group by column_name
    order by column_name
"""
WEIGHTS = """
    with placed as (
        select id, weight, n_rows, row_number() over (order by weight desc, id) as place
        from storm_weights
        where id_column = 'storm'
    )
    select id, weight, n_rows
    from placed
    where place <= 5 or place > (select count(*) - 3 from placed)
    order by place
"""


def main(database: str) -> None:
    with duckdb.connect(database, read_only=True) as connection:
        print("\nOrders found in the student survey")
        for column, alphabetical, found, method, confidence in connection.sql(ORDERS).fetchall():
            print(f"\n  {column} (by {method}, confidence {confidence:.2f})")
            print(f"    alphabetical  {alphabetical}")
            print(f"    found         {found}")
        print("\nThe highest and lowest storm weights, in knots of wind\n")
        for storm, weight, n_rows in connection.sql(WEIGHTS).fetchall():
            print(f"  {storm:<16} {weight:+6.1f}  from {n_rows} readings")
    print(f"\nFor the full picture: .venv/bin/bertsort-sql report {database}")


if __name__ == "__main__":
    main(sys.argv[1])
