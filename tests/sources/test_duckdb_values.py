import duckdb
import pytest

from bertsort_sql.lookup import Observed, Scan
from bertsort_sql.sources.duckdb_values import observation_sql, read_observed


@pytest.mark.parametrize("is_table", [True, False])
@pytest.mark.parametrize("n_columns", [2, 700])
def test_one_query_reads_a_table_of_any_width(n_columns, is_table):
    connection = duckdb.connect()
    columns = ", ".join(f"size as c{n}" for n in range(n_columns))
    connection.execute(
        f"create table shirts as select {columns}, size::enum('S', 'M', 'L') as fit "
        "from (values ('S'), ('M'), (null)) as sizes(size)"
    )
    scans = {f"c{n}": Scan(10, 20) for n in range(n_columns)} | {"fit": Scan(10, 20, True)}
    ((cell,),) = connection.execute(observation_sql("shirts", scans, is_table)).fetchall()
    observed = read_observed(cell)
    assert observed.pop("fit") == Observed(["M", "S"], ["S", "M", "L"], "ENUM('S', 'M', 'L')")
    assert list(observed.values()) == [Observed(["M", "S"], [], "VARCHAR")] * n_columns
