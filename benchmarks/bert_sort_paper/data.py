"""The paper's 42 features, and the nine of its ten tables that are free to copy."""

import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from benchmarks.ordering.scales import Scale, read_scales

_TABLE_OF = {
    "uci-audiology-original": "audiology",
    "uci-automobile": "automobile",
    "bank": "bank",
    "uci_Pittsburgh_Bridges": "bridges",
    "uci_car_evaluation": "car",
    "uci_Coil_1999_Competition_Data": "coil",
    "uci_labor-relations": "labor",
    "uci_Nursery": "nursery",
    "uci_Post-Operative-Patient": "post_operative",
}
# The authors read this file's first row as its header.
_CAR_HEADER = ["vhigh", "vhigh.1", "2", "2.1", "small", "low", "unacc"]


@dataclass(frozen=True)
class PaperData:
    folder: Path

    def features(self) -> list[Scale]:
        """With abbreviations written out, as the authors gave them to their models."""
        return read_scales(self.folder / "paper42.jsonl", "authors_labels")

    def rows(self) -> list[dict]:
        return list(map(json.loads, (self.folder / "paper42.jsonl").read_text().splitlines()))

    def table_names(self) -> list[str]:
        return list(_TABLE_OF.values())

    def table(self, name: str) -> pd.DataFrame:
        """All text, with columns named c0, c1, ... where the file has no header."""
        layout = {"sep": ";"} if name == "bank" else {"header": None}
        path = self.folder / "paper-tables" / f"{name}.csv"
        table = pd.read_csv(path, dtype=str, keep_default_na=False, **layout)
        return table if name == "bank" else table.add_prefix("c")

    def ordinal_columns(self, name: str) -> dict[str, dict]:
        """The authors' entry for each ordinal column of a table."""

        def column(label: str) -> str:
            place = _CAR_HEADER.index(label) if name == "car" else label
            return label if name == "bank" else f"c{place}"

        rows = [row for row in self.rows() if _TABLE_OF.get(row["dataset"]) == name]
        return {column(row["column"]): row for row in rows}
