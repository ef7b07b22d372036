"""What sorting costs: `python -m benchmarks.ordering.speed`.

Each figure comes from a new process with one thread and an empty sort cache. Only ratios carry to
other machines.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from statistics import fmean

from benchmarks.ordering.answers import Answer
from benchmarks.ordering.measures import headline_measures
from benchmarks.ordering.scales import Scale, read_scales
from benchmarks.tables import print_table
from bertsort_sql.ordering import Ordering

HERE = Path(__file__).parent
REPOSITORY = HERE.parent.parent
# Ten lines of twenty words, from worst to best. They are model-labelled.
LONG_SCALE = [line.split() for line in (HERE / "long_scale.txt").read_text().splitlines()]
_WARM_UP = ["dry", "damp", "moist", "wet", "soaked"]


@dataclass(frozen=True)
class Run:
    output: str
    cpu_seconds: float
    peak_megabytes: float

    @property
    def sorts(self) -> list[tuple[Ordering, float]]:
        """Each list's ordering, and the CPU-seconds that it took."""
        lines = map(json.loads, self.output.splitlines())
        return [(Ordering(**ordering), seconds) for ordering, seconds in lines]


@dataclass(frozen=True)
class Contender:
    name: str
    source: Path = REPOSITORY
    settings: dict[str, str] = field(default_factory=dict)

    def sort(self, lists: Sequence[Sequence[str]]) -> Run:
        given = json.dumps([{"method": "auto"} | self.settings, lists])
        return self._run([str(HERE / "timed_sort.py")], given)

    def scan(self, table: Path) -> Run:
        main = "from bertsort_sql.cli.app import main; main()"
        flags = [f"--{name}={value}" for name, value in self.settings.items()]
        return self._run(["-c", main, "scan", str(table.resolve()), *flags])

    def _run(self, arguments: list[str], given: str = "") -> Run:
        with tempfile.TemporaryDirectory() as empty:
            environment = os.environ | {
                "PYTHONPATH": str(self.source),
                "BERTSORT_CACHE_DIR": empty,
                "BERTSORT_QUIET": "1",
                "OMP_NUM_THREADS": "1",
            }
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            command = [sys.executable, *arguments]
            with subprocess.Popen(command, cwd=empty, env=environment, **pipes) as process:
                process.stdin.write(given)
                process.stdin.close()
                output = process.stdout.read()
                _, status, used = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{self.name} failed.")
        megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Run(output, used.ru_utime + used.ru_stime, megabytes)


def compare_on_sets(title: str, contenders: Sequence[Contender], scales: Sequence[Scale]) -> None:
    lists = [sorted(scale.values + scale.unranked) for scale in scales]
    for values in lists:
        random.Random(0).shuffle(values)
    runs, rows = [contender.sort(lists) for contender in contenders], []
    for contender, run in zip(contenders, runs, strict=True):
        answers = [Answer(s, found) for s, (found, _) in zip(scales, run.sorts, strict=True)]
        scores = [measure(answers) or "" for _, measure in headline_measures()]
        rows.append([contender.name, *_costs(run, runs[0]), *scores])
    names = [name for name, _ in headline_measures()]
    print_table(f"{title}: {len(scales)}", ["sorter", "CPU-seconds", "peak MB", *names], rows)


def compare_on_scan(contenders: Sequence[Contender], table: Path) -> None:
    runs = [contender.scan(table) for contender in contenders]
    rows = [[c.name, *_costs(run, runs[0])] for c, run in zip(contenders, runs, strict=True)]
    print_table(f"scan {table.name}", ["sorter", "CPU-seconds", "peak MB"], rows)


def compare_on_long_sets(contenders: Sequence[Contender]) -> None:
    grades = {word: grade for grade, words in enumerate(LONG_SCALE) for word in words}
    rows, sizes = [], [50, 200]
    lists = [list(grades)[:: len(grades) // size] for size in sizes]
    for contender in contenders:
        for size, (found, seconds) in zip(
            sizes, contender.sort([_WARM_UP, *lists]).sorts[1:], strict=True
        ):
            pairs = combinations([grades[word] for word in found.ranks], 2)
            right = fmean(first < second for first, second in pairs if first != second)
            rows.append([contender.name, size, seconds, f"{right:.1%}"])
    baseline = rows[0][2]
    print_table(
        "One long scale, with the model loaded",
        ["sorter", "words", "CPU-seconds", "pairs of two grades in order"],
        [[name, size, _beside(seconds, baseline), right] for name, size, seconds, right in rows],
    )


def _costs(run: Run, first: Run) -> list[str]:
    return [
        _beside(run.cpu_seconds, first.cpu_seconds),
        _beside(run.peak_megabytes, first.peak_megabytes),
    ]


def _beside(figure: float, baseline: float) -> str:
    return f"{figure:.{int(figure < 100)}f} (×{figure / baseline:.2f})"


def _check_out(commit: str, folder: str) -> Contender:
    archive = subprocess.check_output(["git", "archive", commit, "bertsort_sql"], cwd=REPOSITORY)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return Contender(f"commit {commit}", Path(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="measure that one too")
    parser.add_argument("--sets", type=Path, help="a file of scales; the English ones are sorted")
    parser.add_argument("--paper-sample", type=int, default=0, help="so many also go to 'paper'")
    parser.add_argument("--scan", type=Path, help="a table")
    parser.add_argument("--long", action="store_true", help="sort scales of 50 and 200 words")
    arguments = parser.parse_args()
    if not (arguments.sets or arguments.scan or arguments.long):
        parser.error("give --sets, --scan or --long")

    ours, small = Contender("default"), Contender("small", settings={"model": "small"})
    natsort, paper = (Contender(name, settings={"method": name}) for name in ("natsort", "paper"))
    with tempfile.TemporaryDirectory() as folder:
        earlier = [_check_out(arguments.against, folder)] if arguments.against else []
        if arguments.scan:
            compare_on_scan([*earlier, ours, small], arguments.scan)
        if arguments.sets:
            english = [scale for scale in read_scales(arguments.sets) if scale.language == "en"]
            compare_on_sets("English sets", [*earlier, ours, small, natsort], english)
            if sample := random.Random(0).sample(
                english, min(arguments.paper_sample, len(english))
            ):
                compare_on_sets("A random sample", [ours, paper, natsort], sample)
        if arguments.long:
            compare_on_long_sets([*earlier, ours])


if __name__ == "__main__":
    main()
