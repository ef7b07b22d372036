from itertools import permutations
from statistics import fmean

import pytest
import transformers

from bertsort_sql.errors import DataError
from bertsort_sql.ordering import Sorter, SortSettings
from bertsort_sql.ordering.paper.algorithm import PaperSort
from bertsort_sql.ordering.paper.word_groups import group_by_shared_words

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]


def paper_sort(labels, model, **settings):
    return PaperSort(labels, model, SortSettings(method="paper", **settings), "sorting")


def order_of(values, model="small", **settings):
    return Sorter(SortSettings(method="paper", model=model, **settings)).order(values)


@pytest.mark.parametrize(("separator", "ending"), [(", ", "."), (" < ", "")])
def test_a_score_is_the_mean_that_the_fill_mask_pipeline_gives(small_model, separator, ending):
    fill = transformers.pipeline(
        "fill-mask", model=small_model.network, tokenizer=small_model.tokenizer
    )
    order = ("low", "medium", "high")

    def probability(i):
        sentence = separator.join((*order[:i], "<mask>", *order[i + 1 :])) + ending
        return fill(sentence, targets=[order[i], " " + order[i]])[0]["score"]

    [score] = paper_sort(order, small_model, separator=separator, ending=ending).scores([order])
    assert score == pytest.approx(fmean(map(probability, range(3))), rel=1e-3)


def test_the_best_of_all_orders_wins(small_model):
    values = ["cold", "hot", "warm"]
    orders = list(permutations(values))
    scores = paper_sort(values, small_model).scores(orders)
    found = order_of(values)
    assert tuple(found.ranks) == orders[scores.index(max(scores))]
    assert (found.method, found.score) == ("paper", pytest.approx(max(scores), rel=1e-3))


def test_a_value_outside_the_top_eta_scores_nothing(small_model):
    order = ("spoon", "Tuesday", "green")
    assert paper_sort(order, small_model, eta=50_000).scores([order])[0] > 0
    assert paper_sort(order, small_model, eta=1).scores([order]) == [0]


def test_each_distinct_sentence_runs_once_and_only_its_mask_is_predicted(small_model):
    sentences, predictions = [], []
    network = small_model.network
    with (
        network.get_input_embeddings().register_forward_pre_hook(
            lambda _, inputs: sentences.extend(map(tuple, inputs[0].tolist()))
        ),
        network.get_output_embeddings().register_forward_hook(
            lambda _, __, output: predictions.append(output.shape[:-1].numel())
        ),
    ):
        paper_sort(DAYS[:4], small_model).run()
    assert len(sentences) == len(set(sentences)) == sum(predictions)
    assert len(predictions) < len(sentences) / 4


def test_values_past_zeta_are_inserted_one_at_a_time():
    assert list(order_of(DAYS, zeta=3).ranks) == DAYS


def test_values_that_share_a_word_stay_together():
    values = ["Cold", "Hot", "Lava Hot", "Boiling Hot", "Warm"]
    assert group_by_shared_words(values) == {
        "Cold": ["Cold"],
        "Hot": ["Boiling Hot", "Hot", "Lava Hot"],
        "Warm": ["Warm"],
    }
    places = [rank for value, rank in order_of(values).ranks.items() if "Hot" in value]
    assert max(places) - min(places) == 2


def test_special_values_are_cleaned_away():
    ranks = order_of(["?", "low", "high", "unknown"]).ranks
    assert [value for value, rank in ranks.items() if rank is None] == ["?", "unknown"]


def test_the_published_test_for_a_scale():
    assert order_of(["low", "medium", "high"]).is_ordinal
    assert not order_of(["low", "high"]).is_ordinal
    assert not order_of(["1", "2", "3"]).is_ordinal
    assert not order_of(["xqzv", "jjkw", "pfft7"]).is_ordinal


def test_another_architecture_works(tiny_bert):
    found = order_of(["low", "mid", "high"], tiny_bert)
    assert sorted(found.ranks.values()) == [0, 1, 2]
    assert found.score > 0


def test_the_best_scoring_of_several_models_is_used(tiny_bert):
    def winner(values):
        return order_of(values, [tiny_bert, "small"]).model

    assert winner(DAYS[:3]) == "distilbert/distilroberta-base"
    assert winner(["a", "mid"]) == str(tiny_bert)


def test_a_sentence_too_long_for_the_model_is_refused(tiny_bert):
    with pytest.raises(DataError, match="reads 62 at most"):
        order_of(["low", "high", "a " * 80], tiny_bert)
