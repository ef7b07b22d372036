"""The files of `bertsort-sql export --format python`."""

import glob
import os
import sys
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path

from bertsort_sql.encoding.description import Feature, count_codes
from bertsort_sql.encoding.python.module import (
    DATA_TITLE,
    MODULE_TITLE,
    module_with_data,
    whole_module,
)
from bertsort_sql.errors import SettingsError
from bertsort_sql.support.files import holding_folder_of, replacing


def write_module(features: list[Feature], output: Path | None, max_inline: int) -> None:
    """The module is replaced last, so whatever fails, the one that is there has its data."""
    is_small = (n_codes := count_codes(features)) <= max_inline
    if output is None:
        if not is_small:
            raise SettingsError(
                f"The {n_codes:,} codes go in a data file, so give --output. Up to --max-inline "
                f"({max_inline:,}) can be in the module."
            )
        print(whole_module(features), end="")
        return
    _check_output(output)
    with holding_folder_of(output):  # or another export could take the new data file for stale
        try:
            if is_small:
                source, written = whole_module(features), str(output)
            else:
                source, name, data = module_with_data(features, output.stem)
                written = f"{output}, and {name} beside it. Keep the two together."
                _refuse_foreign(output.with_name(name), DATA_TITLE)
                with replacing(output.with_name(name), like=output) as draft:
                    draft.write_bytes(data)
            with replacing(output) as draft:
                draft.write_bytes(source.encode())
            with suppress(OSError):  # Python would not see a change of one size within a second
                os.remove(cache_from_source(output))
        finally:
            _remove_stale_data(output)
    print(f"Wrote {written}")


def _check_output(output: Path) -> None:
    if output.suffix != ".py":
        raise SettingsError(f"--output is {output}. Name a file that ends in .py.")
    if output.stem in sys.stdlib_module_names:
        raise SettingsError(
            f"{output.name} would clash with Python's own module {output.stem}. Choose another "
            "--output."
        )
    _refuse_foreign(output, MODULE_TITLE.encode())


def _refuse_foreign(path: Path, title: bytes) -> None:
    if os.path.exists(path) and start_of(path, len(title)) not in (title, b""):
        raise SettingsError(
            f"This would overwrite {path}, which no export wrote. Move it, or choose another "
            "--output."
        )


def start_of(path: Path, n_bytes: int) -> bytes | None:
    with suppress(OSError), path.open("rb") as file:
        return file.read(n_bytes)
    return None


def _remove_stale_data(output: Path) -> None:
    """A module's earlier data files, but for any that a copy of it in the folder still reads."""
    with suppress(OSError):  # one that stays does no harm
        for path in list(output.parent.glob(f"{glob.escape(output.stem)}.????????.bin")):
            ending = os.fsencode(path.name.removeprefix(output.stem))
            modules = filter(Path.is_file, output.parent.glob("*.py*"))
            is_ours = start_of(path, len(DATA_TITLE)) == DATA_TITLE
            if is_ours and not any(ending in module.read_bytes() for module in modules):
                path.unlink()
