"""The dialects of which we know only what an exported query must allow for."""

from bertsort_sql.dialects.dialect import Dialect
from bertsort_sql.dialects.spark import Spark


class Sqlite(Dialect):
    name = "sqlite"
    most_joins = 63
    exact_collation = "BINARY"
    values_take_names = False


class SqlServer(Dialect):
    """It ignores trailing blanks, and a plain literal loses what its code page lacks."""

    name = "tsql"
    text_type = "nvarchar(max)"
    exact_collation = "Latin1_General_100_BIN2"


class Fabric(SqlServer):
    name = "fabric"
    text_type = "text"
    exact_collation = "Latin1_General_100_BIN2_UTF8"


class Teradata(Dialect):
    name = "teradata"
    replace_function = "oreplace"


class Hive(Dialect):
    name = "hive"
    variables = Spark.variables


class Spark2(Hive):
    name = "spark2"
