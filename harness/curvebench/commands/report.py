"""Show stored results, the latest for each host and implementation, as tables and plots."""

import gc
import sys
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import click

from curvebench import queries
from curvebench.commands import _options
from curvebench.commands._output import emit, write
from curvebench.errors import UserError, did_you_mean
from curvebench.patterns import select
from curvebench.queries import Latest, Parts
from curvebench.results import Row
from curvebench.rows import rows_of
from curvebench.store import Store
from curvebench_reports.baseline import with_ratios
from curvebench_reports.document import Document, Table, without_columns
from curvebench_reports.formats import FORMATS, format_for
from curvebench_reports.history import in_commit_order
from curvebench_reports.labels import path
from curvebench_reports.ranking import DISPUTED, VARIABLE_TIME, Depth, kind_of
from curvebench_reports.supercop import as_records
from curvebench_reports.thinning import fewer_builds, fewer_lengths
from curvebench_reports.views import PICTURE_FORMATS, PLOTS, VIEWS, Report

_NO_HISTORY = "No history is stored for these. `curvebench history RANGE` measures and stores one."
_NOTHING_TO_PLOT = {
    "lengths": "None of these was timed at two message lengths. `curvebench run --lengths 0,59,1536` does that.",
    "keys": "None of these that was timed has a public key or a point.",
    "history": _NO_HISTORY,
}


def _matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatchcase(name, pattern)


def _matching(names: Collection[str], wanted: Sequence[str], what: str) -> set[str]:
    chosen = set() if wanted else set(names)
    for pattern in wanted:
        if not (found := {name for name in names if _matches(name, pattern)}):
            hint = did_you_mean(pattern, names) or f" There are {', '.join(map(repr, sorted(names)[:20]))}."
            raise UserError(f"No {what} here matches {pattern!r}.{hint}")
        chosen |= found
    return chosen


def _located(latest: Latest, patterns: Sequence[str], hosts: set[str], db: Path) -> tuple[set[str], Parts]:
    parts = latest.find(select(latest.paths, patterns, where=f"in {db}"), hosts)
    paths = {"/".join((*key[1:], name)) for key, names in parts.items() for name in names}
    return select(paths, patterns, where=f"from these hosts in {db}"), parts


def _rows(latest: Latest, parts: Parts, every_length: bool) -> Iterator[Row]:
    return (
        row for run in latest.load(parts) for row in rows_of(run, None if every_length else fewer_lengths)
    )


def _history(store: Store, commits: int, paths: set[str], hosts: set[str]) -> list[Row]:
    if not (runs := list(queries.history(store, commits, paths, hosts))):
        return []
    from curvebench.gate.history import history_rows

    return [row for row in in_commit_order(history_rows(runs)) if path(row) in paths]


class _Sieve:
    """Applies --metric and --constant-time-only to rows as they are read."""

    def __init__(self, metrics: Sequence[str], constant_time: bool) -> None:
        self._metrics, self._constant_time = metrics, constant_time
        self._is_wanted: dict[str, bool] = {}  # each metric seen

    def passes(self, row: Row) -> bool:
        if metric := row.get("metric"):
            if metric not in self._is_wanted:
                self._is_wanted[metric] = any(_matches(metric, name) for name in self._metrics or "*")
            if not self._is_wanted[metric]:
                return False
        return not (self._constant_time and row.get("counter") and kind_of(row) in (VARIABLE_TIME, DISPUTED))

    def conclude(self, rows: list[Row]) -> None:
        _matching(self._is_wanted, self._metrics, "metric")
        if self._constant_time and not rows:
            raise UserError("None of these claims constant time. Leave out --constant-time-only.")


def _format(format_name: str | None, output: Path | None, plot: str | None) -> str:
    suffix = output.suffix.lower()[1:] if output else ""
    name = format_name or (suffix if suffix in PICTURE_FORMATS else format_for(output))
    if plot and name not in PICTURE_FORMATS:
        raise UserError(f"A plot is SVG, PDF or PNG: add -o {plot}.svg, or --format svg.")
    if name in PICTURE_FORMATS and not output and sys.stdout.isatty():
        raise UserError(f"A terminal cannot show a plot: add -o FILE.{name}.")
    return name


def _plot(report: Report, plot: str, view: str | None, kind: str) -> bytes:
    from curvebench_reports.plots import panels
    from curvebench_reports.plots.canvas import draw

    if not (found := list(panels(plot, report, VIEWS[view or "best"]))):
        raise UserError(
            _NOTHING_TO_PLOT.get(plot, "None of these was timed. Without --plot, report says why.")
        )
    return draw(found, kind)


def _document(report: Report, view: str | None, format_name: str, hide: str) -> Document:
    if format_name == "html" and not view:
        from curvebench_reports.overview import overview

        document = overview(report)
    else:
        document = report.document(view or "ranking")
    if not hide:
        return document
    columns = {name for block in document if isinstance(block, Table) for name in block.headers}
    hidden = _matching(columns, [name.strip() for name in hide.split(",")], "column")
    return [without_columns(block, hidden) if isinstance(block, Table) else block for block in document]


@click.command(help=__doc__)
@_options.patterns
@_options.database
@click.option(
    "--view",
    type=click.Choice(list(VIEWS)),
    help="ranking: each implementation's best build (the default). best: each primitive's. builds: all. "
    "hosts: primitives by host. ratio: to --baseline. history: by commit.",
)
@click.option("--plot", type=click.Choice(PLOTS), help="Draw this into the SVG, PDF or PNG file of -o.")
@click.option(
    "--baseline",
    multiple=True,
    metavar="PATTERN",
    help="Give ratios to this primitive or implementation. Repeat it for other operations.",
)
@click.option(
    "--host", "hosts", multiple=True, metavar="NAME", help="Only this host. Repeatable, with wildcards."
)
@click.option(
    "--metric", "metrics", multiple=True, metavar="NAME", help="Only this metric, such as base_cycles."
)
@click.option("--constant-time-only", is_flag=True, help="Leave out variable-time code. Peers stay.")
@click.option(
    "--hide",
    default="",
    metavar="COLUMN,...",
    help="Leave these columns out of the tables, as in 'code,tables,keypair*'.",
)
@click.option(
    "--commits",
    type=click.IntRange(1, 10**9),
    default=100,
    metavar="N",
    help="Of history, the newest so many on each host. Default: 100.",
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice([*FORMATS, "supercop", *PICTURE_FORMATS]),
    help="Default: by the suffix of -o, else table. html without --view has every view and plot.",
)
@_options.destination
@_options.all_builds
def command(
    patterns: tuple[str, ...],
    db: Path,
    view: str | None,
    plot: str | None,
    baseline: tuple[str, ...],
    format_name: str | None,
    output: Path | None,
    **options: Any,
) -> None:
    format_name = _format(format_name, output, plot)
    if view == "ratio" and not baseline:
        raise UserError("Name what the ratios refer to, as in --baseline curve25519/awslc.")
    view = view or ("builds" if options["all_builds"] else None)
    if format_name in PICTURE_FORMATS and not plot:
        plot = view if view in PLOTS else "ranking"
    is_page, is_data = format_name == "html" and not view, format_name in ("json", "csv")
    depth = VIEWS[view or "ranking"]
    every_length = is_data or plot == "lengths"
    every_build = (
        is_page or plot == "compilers" or depth is Depth.BUILD or (is_data and depth is Depth.IMPLEMENTATION)
    )
    sieve = _Sieve(options["metrics"], options["constant_time_only"])
    gc.disable()  # it would walk the rows again and again, and find nothing
    with Store(db, create=False) as store:
        latest = Latest(store)
        if not latest.paths:
            raise UserError(f"There are no results in {db} yet. `curvebench run` measures and stores some.")
        hosts = _matching(latest.hosts, options["hosts"], "host")
        paths, parts = _located(latest, patterns, hosts, db)
        if format_name == "supercop":
            write(as_records(latest.load(parts), store.samples), output)
            return
        found = _rows(latest, parts, every_length)
        if baseline:
            candidates = _rows(latest, _located(latest, baseline, hosts, db)[1], every_length=True)
            found = with_ratios(found, candidates, baseline)
        found = filter(sieve.passes, found)
        report = Report(list(found if every_build else fewer_builds(found)))
        if is_page or "history" in (view, plot):
            report.history = list(filter(sieve.passes, _history(store, options["commits"], paths, hosts)))
    sieve.conclude(report.rows)
    gc.freeze()
    gc.enable()
    if plot:
        write(_plot(report, plot, view, format_name), output)
    elif rows := report.rows_in(view or "ranking"):
        emit(rows, lambda _: _document(report, view, format_name, options["hide"]), format_name, output)
    else:
        raise UserError(_NO_HISTORY if view == "history" else "None of these was timed by that metric.")
