"""Set the papers' tables beside our measurements of the same methods."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from curvebench.build.builder import Build
from curvebench.cache import Cache
from curvebench.catalog import discover
from curvebench.commands import _options
from curvebench.commands._building import conclude, open_pipeline
from curvebench.commands._output import emit
from curvebench.papers.counts import operation_counts
from curvebench.papers.threads import threaded_ratio, usable_threads
from curvebench.paths import builtin_tree
from curvebench.patterns import select
from curvebench.pipeline import new_run
from curvebench.rows import best_builds
from curvebench.store import Store
from curvebench_reports.papers.comparison import Ours, as_document, compare
from curvebench_reports.papers.published import PublishedRow, published_tables


def _cycles(build: Build, metric: str) -> float:
    return next(found.cycles for found in build.result.measurements if found.metric == metric)


def _ours(row: PublishedRow, builds: dict[str, Build], cache: Cache) -> Ours:
    if not row.ours:
        return Ours()
    for path in filter(None, (row.ours, row.less)):
        if not builds[path].result.measurements:
            return Ours(missing=f"{path} was not timed: {builds[path].result.reason}.")
    build, threads = builds[row.ours], usable_threads(row.threads)
    cycles = _cycles(build, row.metric) - (_cycles(builds[row.less], row.metric) if row.less else 0)
    bits = build.result.details.get("security_bits")
    if threads > 1:
        return Ours(cycles * threaded_ratio(build, cache, threads), threads, security_bits=bits)
    return Ours(
        cycles,
        security_bits=bits,
        operations=operation_counts(build, cache) if row.operations and not row.modelled else {},
    )


@click.command(help=f"{__doc__} Patterns choose the tables that have such an implementation.")
@_options.patterns
@_options.database
@_options.building
@_options.output
@_options.verbose
def command(
    patterns: tuple[str, ...],
    db: Path,
    format_name: str | None,
    output: Path | None,
    verbose: bool,
    **building: Any,
) -> int:
    tree, tables = builtin_tree(), published_tables()
    wanted = select(
        {row.ours for table in tables for row in table.rows if row.ours}, patterns, where="in the papers"
    )
    tables = [table for table in tables if any(row.ours in wanted for row in table.rows)]
    paths = {path for table in tables for row in table.rows for path in (row.ours, row.less)}
    with open_pipeline(**building) as pipeline, Store(db) as store:
        builds = pipeline.check([item for item in discover(tree) if item.path in paths])
        run = new_run(tree, builds)
        pipeline.measure(run, builds, store)
        best = {id(result) for result in best_builds(run.results)}
        by_path = {build.result.path: build for build in sorted(builds, key=lambda b: id(b.result) in best)}
        context = {"host": run.host, "cpu": run.facts.get("cpu"), "counter": run.facts.get("counter")}
        found = [{row.label: _ours(row, by_path, pipeline.cache) for row in table.rows} for table in tables]
    rows = [row | context for table, ours in zip(tables, found, strict=True) for row in compare(table, ours)]
    emit(rows, partial(as_document, tables), format_name, output)
    return conclude(builds, verbose)
