"""scikit-learn's own checks, and the tools that rely on them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks
from skrub import TableVectorizer

from bertsort_sql import BertSortEncoder, DictionaryEncoder, TableEncoder
from tests.api.shop import CODES, shop

OUT_OF_FOLD = "fit_transform is out of fold and transform is not, as in TargetEncoder"


def expected_failures(estimator):
    if isinstance(estimator, TableEncoder):
        return {"check_sample_weight_equivalence_on_dense_data": "the plan counts each row once"}
    checks = ["check_transformer_general", "check_transformer_data_not_an_array"]
    return dict.fromkeys(checks, OUT_OF_FOLD) if isinstance(estimator, DictionaryEncoder) else {}


ENCODERS = [BertSortEncoder(), DictionaryEncoder()]
# In the checks' data, every column gives the target away.
WHOLE = TableEncoder({0: "number"})


@pytest.mark.filterwarnings("ignore:.*gives the target away")
@estimator_checks.parametrize_with_checks(
    [*ENCODERS, WHOLE], expected_failed_checks=expected_failures
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:.*gives the target away")
@pytest.mark.parametrize("estimator", [*ENCODERS, WHOLE], ids=repr)
@pytest.mark.parametrize(
    "check",
    [
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_get_feature_names_out_error",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_set_output_transform_polars",
    ],
)
def test_the_checks_of_names_and_output(estimator, check):
    getattr(estimator_checks, check)(type(estimator).__name__, estimator)


def test_the_kind_of_output_may_be_set_for_the_whole_program():
    """Both encoders have this from one class, and the other's fits take far longer."""
    estimator_checks.check_global_output_transform_pandas("BertSortEncoder", BertSortEncoder())


def test_a_pipeline_is_searched_with_groups_for_the_folds():
    rows, margin = shop()
    pipeline = make_pipeline(
        BertSortEncoder(["size"]), DictionaryEncoder(["customer"]), LinearRegression()
    )
    grid = {"dictionaryencoder__shrinkage": np.array([1.0, 1e6])}
    baskets = np.arange(len(rows)) // 3
    search = GridSearchCV(pipeline, grid, cv=GroupKFold(2), error_score="raise")
    search.fit(rows, margin, groups=baskets, dictionaryencoder__groups=baskets)
    assert search.best_params_ == {"dictionaryencoder__shrinkage": 1}
    assert search.best_score_ > 0.9


def test_a_column_transformer_names_the_outputs():
    rows, margin = shop()
    steps = [("ranks", BertSortEncoder(), ["size"]), ("ids", DictionaryEncoder(), ["customer"])]
    encoded = ColumnTransformer(steps).set_output(transform="pandas").fit_transform(rows, margin)
    assert encoded.columns.tolist() == ["ranks__size", "ids__customer_weight"]
    assert encoded["ranks__size"].tolist() == rows["size"].map(CODES).tolist()


def test_skrub_takes_both():
    rows, margin = shop()
    vectorizer = TableVectorizer(
        low_cardinality=BertSortEncoder(),
        high_cardinality=DictionaryEncoder(),
        cardinality_threshold=10,
    )
    encoded = vectorizer.fit_transform(rows, margin)
    assert encoded.columns.tolist() == ["size", "customer_weight", "price"]
    assert encoded["size"].tolist() == rows["size"].map(CODES).tolist()
    stranger = pd.DataFrame({"size": ["xl"], "customer": ["new"], "price": [1.0]})
    assert vectorizer.transform(stranger).to_numpy().tolist() == [[3, 0, 1]]
