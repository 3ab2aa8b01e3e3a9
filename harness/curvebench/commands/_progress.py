"""Progress on stderr: a bar on a terminal, an occasional line in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from curvebench.progress import Progress

_LOG_SECONDS = 10


class _Log(Progress):
    def __init__(self) -> None:
        self._stage, self._total = "", 1.0
        self._began = self._printed = time.monotonic()

    def start(self, stage: str, total: float) -> None:
        self._stage, self._total, self._began = stage, total, time.monotonic()

    def update(self, done: float) -> None:
        now = time.monotonic()
        if now - self._printed >= _LOG_SECONDS and 0 < done < self._total:
            self._printed = now
            left = (now - self._began) * (self._total - done) / done
            self.note(f"{self._stage}: {done:.0f} of {self._total:.0f}, about {left:.0f} s left")

    def note(self, message: str) -> None:
        click.echo(message, err=True)


class _Bar(Progress):
    """Redrawn only on updates: a thread that redraws would run while code is being timed."""

    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        columns = (*progress.Progress.get_default_columns(), progress.TimeElapsedColumn())
        self.bar = progress.Progress(
            *columns, console=Console(stderr=True), transient=True, auto_refresh=False
        )
        self._task = self.bar.add_task("Reading", total=None)
        self._drawn = 0.0

    def start(self, stage: str, total: float) -> None:
        self.bar.reset(self._task, total=total, description=stage)

    def update(self, done: float) -> None:
        self.bar.update(self._task, completed=done)
        if time.monotonic() - self._drawn > 0.1:
            self.bar.refresh()
            self._drawn = time.monotonic()

    def note(self, message: str) -> None:
        self.bar.console.print(message, markup=False, highlight=False, emoji=False)


@contextmanager
def shown_progress() -> Iterator[Progress]:
    if sys.stderr.isatty():
        progress = _Bar()
        with progress.bar:
            yield progress
    else:
        yield _Log()
