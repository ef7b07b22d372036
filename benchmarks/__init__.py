"""Every figure in the docs comes from a command here."""

from pathlib import Path

from bertsort_sql.support.console import print_log

# Finished measurements, so that a run can resume. Git ignores the folder.
RESULTS = Path(__file__).parent / "results"

print_log()
