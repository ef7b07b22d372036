"""A progress bar for a long fit, in a terminal or a notebook."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from bertsort_sql.support.progress import DRAW_BAR, Progress

QUIET_SECONDS = 2.0  # quick work says nothing
REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar() -> Iterator[None]:
    is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    layout = "{desc}: {bar} {n_fmt} of {total_fmt} [{elapsed}]"
    with tqdm(
        total=1,
        delay=QUIET_SECONDS,
        leave=False,
        miniters=0,
        mininterval=REDRAW_SECONDS,
        disable=not is_watched,
        bar_format=layout,
    ) as bar:

        def draw(progress: Progress) -> None:
            bar.desc, bar.total = progress.task, progress.total
            bar.update(progress.done - bar.n)

        token = DRAW_BAR.set(draw)
        try:
            yield
        finally:
            DRAW_BAR.reset(token)
