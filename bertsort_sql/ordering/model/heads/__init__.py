"""Trained heads: low-rank adapters in a pretrained model's middle layers, and outputs on top.

One pass over a list tells, for each pair of values, which comes first and whether they are
neighbours; for each value, whether it is a non-answer; and whether the list is a scale at all.
The sorter asks for no more than `Head`, so another model or runtime is one more module here.
"""

import threading
from pathlib import Path

from bertsort_sql.ordering.interruption import holding
from bertsort_sql.ordering.model.files import ModelFiles
from bertsort_sql.ordering.model.heads.head import Head
from bertsort_sql.ordering.parallel import cores_to_use
from bertsort_sql.ordering.settings import SortSettings

_one_loader = threading.Lock()
_loaded: dict[tuple[Path, str | None, bool], Head] = {}


def load_head(files: ModelFiles, head_file: Path, settings: SortSettings) -> Head:
    """Loads each model once, and imports its runtime no earlier."""
    key = head_file, None if settings.is_on_cpu else settings.device, settings.is_in_int8
    with holding(_one_loader):
        if key not in _loaded:
            _loaded[key] = _load(files, head_file, settings)
        return _loaded[key]


def _load(files: ModelFiles, head_file: Path, settings: SortSettings) -> Head:
    if settings.is_on_cpu:
        from bertsort_sql.ordering.model.heads.cpu_head import CpuHead

        folder, cores = files.fetch(settings.offline), cores_to_use(settings.threads)
        return CpuHead(files.name, folder, head_file, settings.is_in_int8, cores)
    from bertsort_sql.ordering.model.heads.torch_head import TorchHead
    from bertsort_sql.ordering.model.masked_model import load_model

    return TorchHead.load(load_model(files, settings.offline, settings.device), head_file)
