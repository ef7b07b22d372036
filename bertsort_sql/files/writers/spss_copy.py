"""An SPSS file. A non-answer is a number above the codes, which the file declares missing."""

import re
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from bertsort_sql.files.writers.labelled_copy import LabelledCopy, as_frame
from bertsort_sql.files.writers.short_names import n_bytes
from bertsort_sql.files.writers.variables import Variable

LONGEST_TEXT, _LONGEST_NAME, _LINE_OF_A_NOTE = 32_767, 64, 80  # in bytes
_NAME = re.compile(r"(?!(?:all|and|by|eq|[gl][et]|ne|not|or|to|with)\Z)[\w.@#$]+(?<!\.)", re.I)


class SpssCopy(LabelledCopy):
    kind, program = "sav", "SPSS"
    time_formats: ClassVar = {"day": "DATE11", "moment": "DATETIME20", "duration": "TIME8"}
    longest_label, longest_value_label, longest_file_label = 255, 120, 64
    size_of = staticmethod(n_bytes)

    def is_legal(self, name: str) -> bool:
        fits = n_bytes(name) <= _LONGEST_NAME
        return fits and bool(_NAME.fullmatch(name)) and name[0].isalpha()

    def number_format(self, width: int, places: int) -> str:
        return f"F{width}.{places}"

    def adopt(self, variable: Variable) -> None:
        letters = variable.letters
        for letter, rows in letters.items():
            variable.non_answers.append((variable.value_labels.pop(letter, f".{letter}"), rows))
        if letters:
            was = ", ".join(f".{letter}" for letter in letters)
            self.tell(variable, "missing codes are now numbers", f"its missing codes were {was}")

    def fit(self, variable: Variable) -> None:
        if variable.is_text:
            self._check_texts(variable)
        elif variable.non_answers:
            largest = np.nanmax([0, *variable.cells, *variable.value_labels])
            first = 9 * 10 ** max(2, len(str(int(largest)))) + 1  # 901, or 9001, ...
            last = first + len(variable.non_answers) - 1
            if last > 2**53:
                raise self.cannot_hold(f"missing codes above the numbers of {variable.name!r}")
            for code, (label, rows) in enumerate(variable.non_answers, first):
                variable.cells[rows], variable.value_labels[code] = code, label
            variable.missing = [{"lo": float(first), "hi": float(last)}]

    def _check_texts(self, variable: Variable) -> None:
        variable.format = None  # its width follows from the cells, in UTF-8
        if max(map(n_bytes, variable.cells), default=0) > LONGEST_TEXT:
            raise self.cannot_hold(
                f"more than {LONGEST_TEXT:,} bytes in a cell of {variable.name!r}"
            )
        if any(text.endswith(" ") for text in variable.cells):
            self.tell(variable, "SPSS keeps no spaces at the end of a text")

    def save(self, variables: dict[str, Variable], path: Path, **shared: Any) -> None:
        import pyreadstat  # slow to import

        each = variables.items()
        pyreadstat.write_sav(
            as_frame(variables),
            path,
            row_compress=True,
            note=[line for note in self.notes for line in _lines_of(note)],
            missing_ranges={name: v.missing for name, v in each if v.missing},
            variable_measure={
                name: v.measure or ("nominal" if v.is_text else "scale") for name, v in each
            },
            variable_display_width={name: v.width for name, v in each if v.width},
            **shared,
        )


def _lines_of(note: str) -> list[str]:
    """They join to the note again. A line's last spaces would be lost, so they start the next."""
    lines, start = [], 0
    while start < len(note):
        most = note[start : start + _LINE_OF_A_NOTE].encode()[:_LINE_OF_A_NOTE]
        line = most.decode(errors="ignore")
        if start + len(line) < len(note):
            line = line.rpartition(" ")[0].rstrip(" ") or line
        lines.append(line)
        start += len(line)
    return lines
