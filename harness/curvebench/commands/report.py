"""Show stored results: the latest for each host and implementation."""

from pathlib import Path

import click

from curvebench.commands import _options
from curvebench.commands._stored import emit_runs
from curvebench.errors import UserError
from curvebench.patterns import select
from curvebench.store import Store


@click.command(help=__doc__)
@_options.patterns
@_options.database
@_options.stored_output
@_options.all_builds
def command(
    patterns: tuple[str, ...], db: Path, format_name: str | None, output: Path | None, all_builds: bool
) -> None:
    with Store(db, create=False) as store:
        runs = store.runs(latest=True)
    if not runs:
        raise UserError(f"There are no results in {db} yet. `curvebench run` measures and stores some.")
    wanted = select({result.path for run in runs for result in run.results}, patterns, where=f"in {db}")
    for run in runs:
        run.results = [result for result in run.results if result.path in wanted]
    emit_runs(runs, db, all_builds, format_name, output)
