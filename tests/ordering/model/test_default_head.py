import pytest
from tokenizers import Tokenizer

from bertsort_sql.ordering import Sorter, SortSettings
from bertsort_sql.ordering.model.files import ModelFiles
from bertsort_sql.ordering.model.heads.prompt import Prompt
from bertsort_sql.ordering.model.presets import DEFAULT


def test_the_default_model_tells_a_scale_from_a_list_whatever_the_column_is_called():
    sorter = Sorter(SortSettings())
    steps = ["not at all bumpy", "a little bumpy", "quite bumpy", "extremely bumpy"]
    for hint in (None, "kdrq"):
        ordering = sorter.order([*steps, "never took this road"], hint=hint)
        assert ordering.ranks == {step: i for i, step in enumerate(steps)} | {
            "never took this road": None
        }
        assert (ordering.model, ordering.is_ordinal) == (DEFAULT.hub_name, True)
        assert not sorter.order(["plumber", "baker", "florist"], hint=hint).is_ordinal


@pytest.mark.parametrize("model", ["default", "multilingual"])
@pytest.mark.parametrize(
    "scale",
    [
        ["bassa", "media", "alta"],
        ["sehr schlecht", "schlecht", "gut", "sehr gut"],
        ["从不", "偶尔", "经常", "总是"],
    ],
)
def test_one_model_reads_every_language(model, scale):
    ordering = Sorter(SortSettings(model=model)).order(scale)
    assert (list(ordering.ranks), ordering.model) == (scale, DEFAULT.hub_name)


def test_the_vocabulary_is_read_as_the_model_s_own_tokenizer_reads_it():
    folder = ModelFiles.of(DEFAULT).fetch(offline=False)
    texts = ["très élevé", "普通", "ｆｕｌｌ width", "🫨 shaken"]
    whole = Tokenizer.from_file(str(folder / "tokenizer.json")).encode("size: " + "; ".join(texts))
    assert Prompt(folder).ask(texts, "size").tokens[:-2] == whole.ids[:-1]
    assert whole.ids[-1] not in Prompt(folder).ask(["</s>"], None).tokens[:-1]


@pytest.mark.parametrize("stray", ["Total", "All"])
def test_a_row_of_totals_is_not_the_top_step(stray):
    ordering = Sorter(SortSettings()).order(["Low", "Medium", "High", stray])
    assert ordering.order == ["Low", "Medium", "High"]
