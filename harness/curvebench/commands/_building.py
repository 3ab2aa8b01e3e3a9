"""What the commands that build have in common."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from curvebench.build.builder import Build
from curvebench.catalog import Implementation, choose
from curvebench.commands._progress import shown_progress
from curvebench.config import Config, load_config
from curvebench.errors import UNUSABLE
from curvebench.pipeline import Pipeline
from curvebench.results import exit_status


def configure(
    *,
    config: str | None,
    compilers: Sequence[str],
    timeout: float | None,
    constant_time: bool | None,
    lengths: list[int] | None = None,
) -> Config:
    loaded = load_config(config)
    return replace(
        loaded,
        compilers=list(compilers) or loaded.compilers,
        timeout=timeout or loaded.timeout,
        constant_time=loaded.constant_time if constant_time is None else constant_time,
        message_bytes=lengths or loaded.message_bytes,
    )


@contextmanager
def open_pipeline(*, jobs: int | None, cache: Path, **settings: Any) -> Iterator[Pipeline]:
    """Takes the options of _options.building. Progress is shown until the block ends."""
    config = configure(**settings)
    with shown_progress() as progress:
        yield Pipeline(config, cache, jobs, progress, all_compilers_needed=bool(settings["compilers"]))


def chosen(tree: Path, patterns: Sequence[str], config: Config) -> list[Implementation]:
    return choose(tree, patterns or config.patterns, config.exclude)


def explained(status: int) -> int:
    """The exit status of some rows, with a word if they do not show why."""
    if status == UNUSABLE:
        click.echo("curvebench: Nothing could run here: every implementation was skipped.", err=True)
    return status


def conclude(builds: Sequence[Build], verbose: bool) -> int:
    """Explains the faults on stderr, and gives the exit status."""
    logs = [build for build in builds if build.log]
    if verbose:
        for build in logs:
            click.echo(f"\n{build.result.path}, {build.compiler.line}:\n{build.log.rstrip()}", err=True)
    elif any(build.result.is_finding for build in logs):
        click.echo("Add -v to see all that the compiler or the checker said.", err=True)
    return explained(exit_status([build.result for build in builds]))
