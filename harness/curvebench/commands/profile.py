"""Show where the cycles go, by function and by instruction."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from curvebench import perf
from curvebench.build.builder import Build
from curvebench.catalog import Implementation, find_tree
from curvebench.check.checker import reject
from curvebench.commands import _options
from curvebench.commands._building import chosen, conclude, open_pipeline
from curvebench.commands._output import emit
from curvebench.driver import DriverError
from curvebench.errors import UserError, did_you_mean
from curvebench.pipeline import new_run
from curvebench.profiling import Profiler
from curvebench.results import Row
from curvebench.store import Store
from curvebench_reports.profiles import profiles

_RESULT_KEYS = ("operation", "primitive", "implementation", "compiler", "status", "reason")


def _require_metrics(wanted: Sequence[str], implementations: Sequence[Implementation]) -> None:
    known = {metric: None for item in implementations for metric in item.operation.metrics}
    if unknown := [metric for metric in wanted if metric not in known]:
        raise UserError(f"There is no metric {unknown[0]!r} here. Give {' or '.join(known)}.")


def _profile(profiler: Profiler, build: Build, metrics: Sequence[str], host: str) -> list[Row]:
    rows = []
    try:
        for figure in build.result.measurements:
            if figure.metric in metrics or not metrics:
                whole = {key: getattr(figure, key) for key in ("metric", "bytes", "cycles", "counter")}
                rows += [whole | row for row in profiler.rows(build, figure)]
    except DriverError as error:
        reject(build, error, "while being profiled, ")
    head = {key: getattr(build.result, key) for key in _RESULT_KEYS} | {"host": host}
    return [head | row for row in rows] if build.ok else [head]


@click.command(help=__doc__)
@click.argument("patterns", nargs=-1, required=True, metavar="PATTERN...")
@click.option("--metric", "metrics", multiple=True, help="Such as base_cycles. Repeatable. Default: all.")
@click.option(
    "--annotate",
    multiple=True,
    metavar="FUNCTION",
    help="List all its instructions. Repeatable. Default: the hottest of the three hottest functions.",
)
@click.option(
    "--seconds",
    type=click.FloatRange(0.01, 600),
    default=1.0,
    help="Of sampling, for each metric. Default: 1.",
)
@_options.tree
@_options.building
@_options.output
@_options.verbose
def command(
    patterns: tuple[str, ...],
    metrics: tuple[str, ...],
    annotate: tuple[str, ...],
    seconds: float,
    tree: Path | None,
    format_name: str | None,
    output: Path | None,
    verbose: bool,
    **building: Any,
) -> int:
    tree = find_tree(tree)
    if building["constant_time"] is None:
        building["constant_time"] = False  # it is slow, and has no bearing on a profile
    with open_pipeline(**building) as pipeline:
        implementations = chosen(tree, patterns, pipeline.config)
        _require_metrics(metrics, implementations)
        profiler = Profiler(pipeline, perf.sampling_event(), seconds, annotate)
        builds = pipeline.check(implementations)
        run = new_run(tree, builds)
        with pipeline.cache.scratch() as directory, Store(directory / "figures.sqlite") as store:
            pipeline.measure(run, builds, store)
        rows: list[Row] = []
        pipeline.progress.start("Profiling", len(builds))
        for done, build in enumerate(builds, 1):
            rows += _profile(profiler, build, metrics, run.host)
            pipeline.progress.update(done)
    functions = {row["function"] for row in rows if "function" in row}
    if functions and (missing := [name for name in annotate if name not in functions]):
        hint = did_you_mean(missing[0], functions) or " Leave out --annotate to see the functions."
        raise UserError(f"No sample fell in a function {missing[0]!r}.{hint}")
    emit(rows, partial(profiles, whole_functions=bool(annotate)), format_name, output)
    return conclude(builds, verbose)
