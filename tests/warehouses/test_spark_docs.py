"""Runs the examples of docs/how-to/use-spark.md, which check their own results."""

import pytest

from tests.docs.reader import examples


@pytest.mark.parametrize("call", ["bertsort_sql.register", "train_dictionary"])
def test_the_example_holds(spark, call):
    (example,) = (example for example in examples("how-to/use-spark.md") if call in example.code)
    assert "assert" in example.code
    exec(example.code, {"spark": spark})
