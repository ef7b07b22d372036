"""The SQL functions and the dictionary embedding on Spark. Needs the extra `spark`."""

import pyspark.sql.functions

from bertsort_sql.errors import VersionError

if not hasattr(pyspark.sql.functions, "arrow_udf"):
    raise VersionError(
        f"bertsort_sql needs PySpark 4.1 or later, and this is {pyspark.__version__}. Upgrade it."
    )

from bertsort_sql.spark.dictionary import train_dictionary
from bertsort_sql.spark.functions import register

__all__ = ["register", "train_dictionary"]
