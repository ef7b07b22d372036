import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import transformers

from bertsort_sql.errors import ModelError, SettingsError
from bertsort_sql.ordering import Sorter, SortSettings
from bertsort_sql.ordering.model.files import find_model

VALUES = ["low", "mid", "high"]


def sort_with(model, **settings):
    return Sorter(SortSettings(model=model, **settings)).order(VALUES)


def test_a_model_loads_once_however_many_threads_ask(tiny_bert, capsys, monkeypatch):
    monkeypatch.delenv("BERTSORT_QUIET", raising=False)
    sorter = Sorter(SortSettings(model=tiny_bert))
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(sorter.order, [[*VALUES, "a " * n] for n in range(1, 5)]))
    assert {ordering.model for ordering in found} == {str(tiny_bert)}
    assert capsys.readouterr().err.count("bertsort_sql: loading") == 1


def test_rules_need_no_torch():
    script = (
        "import sys; from bertsort_sql.ordering import Sorter;"
        "print(*Sorter().order(['L', 'S', 'M']).ranks, 'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "S M L False\n"


def test_offline_says_how_to_get_a_missing_model():
    with pytest.raises(ModelError, match="bertsort-sql download"):
        sort_with("nobody/no-such-model", offline=True)


@pytest.mark.parametrize(
    ("name", "model"),
    [("default", "FacebookAI/roberta-large"), ("multilingual", "FacebookAI/xlm-roberta-base")],
)
def test_the_paper_keeps_its_models(name, model):
    assert find_model(name, "paper", offline=True) == find_model(model, "paper", offline=True)
    assert find_model(name, "paper", offline=True).name == model


def test_a_download_that_broke_is_not_taken_for_a_model(small_folder, tmp_path, monkeypatch):
    snapshot = tmp_path.joinpath(*small_folder.parts[-3:])
    snapshot.mkdir(parents=True)
    shutil.copy(small_folder / "config.json", snapshot)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(ModelError, match="bertsort-sql download"):
        find_model("small", "auto", offline=True).fetch(offline=True)


def test_a_cache_folder_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "file" / "hub"))
    with pytest.raises(ModelError, match=r"file/hub.* Set HF_HOME"):
        Sorter(SortSettings(model="small")).download()


def test_a_folder_that_is_not_there_is_named(tmp_path):
    with pytest.raises(ModelError, match="missing': it is not a folder"):
        sort_with(tmp_path / "missing")


def test_pickled_weights_are_refused(tiny_bert):
    (tiny_bert / "model.safetensors").rename(tiny_bert / "pytorch_model.bin")
    with pytest.raises(ModelError, match="pickled weights can run code"):
        sort_with(tiny_bert)


def test_a_model_s_own_code_is_never_run(tiny_bert):
    evidence = tiny_bert.parent / "ran"
    (tiny_bert / "own.py").write_text(f"open({str(evidence)!r}, 'w')")
    config = json.loads((tiny_bert / "config.json").read_text())
    config["model_type"] = "own"
    config["auto_map"] = {"AutoConfig": "own.Config", "AutoModelForMaskedLM": "own.Model"}
    (tiny_bert / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match="needs no code of its own"):
        sort_with(tiny_bert)
    assert not evidence.exists()


def test_damaged_weights_are_named(tiny_bert):
    os.truncate(tiny_bert / "model.safetensors", 100)
    with pytest.raises(ModelError, match="If its files are damaged"):
        sort_with(tiny_bert)


def test_a_model_with_no_output_layer_is_refused_not_filled_at_random(tiny_bert):
    transformers.BertModel.from_pretrained(tiny_bert).save_pretrained(tiny_bert)
    with pytest.raises(ModelError, match="lacks a masked-word output layer"):
        sort_with(tiny_bert)


def test_a_changed_folder_is_a_new_revision(tiny_bert):
    first = sort_with(tiny_bert).model_revision
    os.utime(tiny_bert / "model.safetensors", (0, 0))
    assert sort_with(tiny_bert).model_revision != first


def test_a_device_that_is_not_there_is_refused(tiny_bert):
    with pytest.raises(SettingsError, match="cannot use the device 'abacus'"):
        sort_with(tiny_bert, device="abacus")
