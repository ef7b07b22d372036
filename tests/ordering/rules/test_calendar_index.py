import pytest

from bertsort_sql.ordering.rules.calendar.index import languages_naming
from bertsort_sql.ordering.rules.calendar.names import _cycles_of


@pytest.mark.parametrize("language", ["de", "es", "ja", "pl", "ru"])
def test_the_index_is_current(language):
    for cycle in _cycles_of(language):
        assert all(language in languages_naming([name]) for name in cycle.places)


def test_an_ordinary_word_loads_no_language():
    assert languages_naming(["somewhat", "\ud800"]) == set()
