"""Build, validate, measure, store, and print the ranking."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from curvebench.catalog import find_tree
from curvebench.commands import _options
from curvebench.commands._building import chosen, conclude, open_pipeline
from curvebench.commands._output import emit
from curvebench.pipeline import new_run
from curvebench.rows import rows_of
from curvebench.store import Store
from curvebench_reports.terminal import rankings


@click.command(help=__doc__)
@_options.patterns
@_options.tree
@_options.database
@_options.building
@_options.output
@_options.all_builds
@_options.verbose
def command(
    patterns: tuple[str, ...],
    tree: Path | None,
    db: Path,
    format_name: str | None,
    output: Path | None,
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
    emit(rows_of(run), partial(rankings, all_builds=all_builds), format_name, output)
    return conclude(builds, verbose)
