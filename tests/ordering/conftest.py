import pytest
import torch
import transformers

from bertsort_sql.ordering import Sorter, SortSettings
from bertsort_sql.ordering.model.files import find_model
from bertsort_sql.ordering.model.masked_model import load_model


@pytest.fixture
def sorter():
    return Sorter(SortSettings(model="small"))


@pytest.fixture(scope="session")
def small_model():
    return load_model(find_model("small", "auto", offline=False), offline=False, device=None)


@pytest.fixture(scope="session")
def small_folder():
    """The small model as a user's own folder, for which no head is shipped."""
    return find_model("small", "auto", offline=False).fetch(offline=False)


@pytest.fixture
def tiny_bert(tmp_path):
    """A complete masked model of another architecture, untrained."""
    folder = tmp_path / "tiny_bert"
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ",", ".", "a", "low", "mid", "high"]
    (tmp_path / "vocab.txt").write_text("\n".join(words))
    transformers.BertTokenizer(str(tmp_path / "vocab.txt")).save_pretrained(folder)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "max_position_embeddings": 64}
    config = transformers.BertConfig(
        vocab_size=len(words), num_hidden_layers=1, num_attention_heads=1, **sizes
    )
    torch.manual_seed(0)
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    return folder
