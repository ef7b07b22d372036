"""A file for Stata 14 or later. A non-answer is one of the missing values .a to .z."""

import re
import struct
from pathlib import Path
from string import ascii_lowercase
from typing import Any, ClassVar

import numpy as np

from bertsort_sql.files.readers.arrays import plain
from bertsort_sql.files.writers.labelled_copy import LabelledCopy, as_frame
from bertsort_sql.files.writers.variables import Variable

MOST_COLUMNS = 32_767
_LARGEST_LABELLED = 2_147_483_620
_CHARACTERS_A_NOTE = 16_000  # of up to four bytes, in at most 67,784
_RESERVED = (
    "byte|double|float|if|in|int|long|str[0-9].*|strL|using|with|"
    "_(all|b|coef|cons|n|N|pi|pred|rc|se|skip)"
)
_NAME = re.compile(rf"(?!(?:{_RESERVED})\Z)(?!\d)\w{{1,32}}")


class StataCopy(LabelledCopy):
    kind, program = "dta", "Stata"
    time_formats: ClassVar = {"day": "%td", "moment": "%tc", "duration": "%tcHH:MM:SS"}
    longest_label, longest_value_label, longest_file_label = 80, 8_000, 80
    size_of = staticmethod(len)

    def is_legal(self, name: str) -> bool:
        return bool(_NAME.fullmatch(name))

    def number_format(self, width: int, places: int) -> str | None:
        return None if places else f"%{width}.0f"  # or a long ID is shown with an exponent

    def adopt(self, variable: Variable) -> None:
        labels, ranges = variable.value_labels, variable.missing
        letters, variable.letters = variable.letters, {}
        if variable.is_text:
            if ranges:
                codes = ", ".join(repr(each["lo"]) for each in ranges)
                self.tell(variable, "Stata has no missing codes for text", f"missing: {codes}")
            return
        rows: dict[Any, np.ndarray] = dict(letters)
        numbers = {*np.unique(variable.cells).tolist(), *labels.keys() - letters.keys()}
        for code in sorted(n for n in numbers if any(r["lo"] <= n <= r["hi"] for r in ranges)):
            rows[plain(code)] = variable.cells == code
        variable.non_answers = [(labels.pop(code, str(code)), own) for code, own in rows.items()]
        if rows:
            was = ", ".join(map(str, rows))
            self.tell(
                variable, "missing codes are now .a, .b, ...", f"its missing codes were {was}"
            )

    def fit(self, variable: Variable) -> None:
        labels = variable.value_labels
        for code in [c for c in labels if c not in variable.letters and not _takes_a_label(c)]:
            note = f"label of {code and plain(code)!r}: {labels.pop(code)}"
            self.tell(variable, "Stata labels only whole numbers", note)
        if len(variable.non_answers) > len(ascii_lowercase):
            raise self.cannot_hold(f"more than 26 kinds of missing value in {variable.name!r}")
        for letter, (label, rows) in zip(ascii_lowercase, variable.non_answers, strict=False):
            variable.letters[letter], labels[letter] = rows, label
        if variable.is_text:
            variable.format = None

    def save(self, variables: dict[str, Variable], path: Path, **shared: Any) -> None:
        import pyreadstat  # slow to import

        if len(variables) > MOST_COLUMNS:
            raise self.cannot_hold(f"more than {MOST_COLUMNS:,} columns")
        letters = {name: list(each.letters) for name, each in variables.items() if each.letters}
        for variable in map(variables.__getitem__, letters):
            variable.cells = variable.cells.astype(object)
            for letter, rows in variable.letters.items():
                variable.cells[rows] = letter
        frame = as_frame(variables)
        pyreadstat.write_dta(frame, path, version=14, missing_user_values=letters, **shared)
        size = _CHARACTERS_A_NOTE
        notes = [note[at : at + size] for note in self.notes for at in range(0, len(note), size)]
        if notes:
            _add_notes(path, notes)


def _takes_a_label(code: Any) -> bool:
    return not isinstance(code, str) and float(code).is_integer() and abs(code) <= _LARGEST_LABELLED


def _add_notes(path: Path, notes: list[str]) -> None:
    """pyreadstat writes none. They are "characteristics", the ninth of the 14 places in the map."""
    added = bytearray()
    with path.open("r+b") as file:
        header = file.read(1024)
        order = "<" if b"<byteorder>LSF" in header else ">"
        for number, note in enumerate([str(len(notes)), *notes]):
            entry = struct.pack("129s129s", b"_dta", b"note%d" % number) + note.encode() + b"\0"
            added += b"<ch>" + struct.pack(f"{order}I", len(entry)) + entry + b"</ch>"
        map_at = header.index(b"</header><map>") + len(b"</header><map>")
        places = struct.unpack_from(f"{order}14Q", header, map_at)
        file.seek(start := places[8] + len(b"<characteristics>"))
        rest = file.read()
        file.seek(start)
        file.writelines([added, rest])
        file.seek(map_at)
        file.write(struct.pack(f"{order}14Q", *places[:9], *(at + len(added) for at in places[9:])))
