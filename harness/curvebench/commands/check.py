"""Build and validate: checksums, vectors, memory safety, constant time."""

from pathlib import Path
from typing import Any

import click

from curvebench.catalog import find_tree
from curvebench.commands import _options
from curvebench.commands._building import chosen, conclude, open_pipeline
from curvebench.commands._output import emit
from curvebench.pipeline import new_run
from curvebench.rows import rows_of
from curvebench_reports.tables import verdicts


@click.command(help=__doc__)
@_options.patterns
@_options.tree
@_options.building
@_options.output
@_options.verbose
def command(
    patterns: tuple[str, ...],
    tree: Path | None,
    format_name: str | None,
    output: Path | None,
    verbose: bool,
    **building: Any,
) -> int:
    tree = find_tree(tree)
    with open_pipeline(**building) as pipeline:
        builds = pipeline.check(chosen(tree, patterns, pipeline.config))
    emit(rows_of(new_run(tree, builds)), verdicts, format_name, output)
    return conclude(builds, verbose)
