"""Build, validate, measure, store, and print the ranking."""

from pathlib import Path
from typing import Any

import click

from curvebench.catalog import find_tree
from curvebench.commands import _options
from curvebench.commands._building import chosen, conclude, open_pipeline
from curvebench.commands._lengths import lengths
from curvebench.commands._output import emit
from curvebench.commands._stored import emit_runs
from curvebench.pipeline import new_run
from curvebench.rows import rows_of
from curvebench.store import Store


@click.command(help=__doc__)
@_options.patterns
@_options.tree
@_options.database
@_options.building
@lengths
@_options.stored_output
@click.option(
    "--page",
    type=_options.FILE,
    callback=_options.writable,
    metavar="PATH",
    help="Also write the run's tables and plots there, as one HTML page.",
)
@_options.all_builds
@_options.verbose
def command(
    patterns: tuple[str, ...],
    tree: Path | None,
    db: Path,
    format_name: str | None,
    output: Path | None,
    page: Path | None,
    all_builds: bool,
    verbose: bool,
    **building: Any,
) -> int:
    tree = find_tree(tree)
    with open_pipeline(**building) as pipeline:
        implementations = chosen(tree, patterns, pipeline.config)
        with Store(db) as store:
            builds = pipeline.check(implementations)
            run = new_run(tree, builds)
            pipeline.measure(run, builds, store)
    emit_runs([run], db, all_builds, format_name, output)
    if page:
        from curvebench_reports.overview import overview
        from curvebench_reports.views import Report

        emit(rows_of(run), lambda rows: overview(Report(rows)), "html", page)
        click.echo(f"The tables and plots are in {page}", err=True)
    return conclude(builds, verbose)
