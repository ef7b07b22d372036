"""Runs one experiment: `python -m benchmarks.bert_sort_paper EXPERIMENT DATA_FOLDER`."""

import argparse
from pathlib import Path

from benchmarks.bert_sort_paper import automl, downstream, ordering
from benchmarks.bert_sort_paper.data import PaperData

EXPERIMENTS = {
    "table-1": ordering.table_1,
    "table-4": ordering.table_4,
    "tables-5-6": downstream.tables_5_and_6,
    "other-tools": automl.other_tools,
    "table-13": ordering.table_13,
    "table-14": ordering.table_14,
    "figure-10": downstream.figure_10,
    "figure-11": ordering.figure_11,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("experiment", choices=EXPERIMENTS)
parser.add_argument("folder", type=Path, help="holds paper42.jsonl and paper-tables/")
arguments = parser.parse_args()
EXPERIMENTS[arguments.experiment](PaperData(arguments.folder))
