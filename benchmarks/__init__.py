"""Every figure in the docs comes from a command here."""

from pathlib import Path

# Finished measurements, so that a run can resume. Git ignores the folder.
RESULTS = Path(__file__).parent / "results"
