"""Show stored results: the latest for each host and implementation."""

from functools import partial
from pathlib import Path

import click

from curvebench.commands import _options
from curvebench.commands._output import emit
from curvebench.errors import UserError
from curvebench.patterns import select
from curvebench.rows import rows_of
from curvebench.store import Store
from curvebench_reports.terminal import rankings


@click.command(help=__doc__)
@_options.patterns
@_options.database
@_options.output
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
    rows = [row for run in runs for row in rows_of(run)]
    emit(rows, partial(rankings, all_builds=all_builds), format_name, output)
