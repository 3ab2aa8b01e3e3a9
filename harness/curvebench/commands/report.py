"""Show stored results, the latest for each host and implementation, as tables and plots."""

import gc
import sys
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import click

from curvebench.commands import _options
from curvebench.commands._output import emit, write
from curvebench.errors import UserError, did_you_mean
from curvebench.patterns import select
from curvebench.results import Row, Run
from curvebench.rows import rows_of
from curvebench.store import Store
from curvebench_reports.baseline import add_ratios
from curvebench_reports.document import Document, Table, without_columns
from curvebench_reports.formats import FORMATS, format_for
from curvebench_reports.history import in_commit_order
from curvebench_reports.labels import path
from curvebench_reports.ranking import DISPUTED, VARIABLE_TIME, kind_of
from curvebench_reports.supercop import as_records
from curvebench_reports.views import PICTURE_FORMATS, PLOTS, VIEWS, Report

_NO_HISTORY = "No history is stored for these. `curvebench history RANGE` measures and stores one."
_NOTHING_TO_PLOT = {
    "lengths": "None of these was timed at two message lengths. `curvebench run --lengths 0,59,1536` does that.",
    "keys": "None of these that was timed has a public key or a point.",
    "history": _NO_HISTORY,
}


def _matching(names: Collection[str], wanted: Sequence[str], what: str) -> set[str]:
    chosen = set() if wanted else set(names)
    for pattern in wanted:
        if not (found := {name for name in names if name == pattern or fnmatchcase(name, pattern)}):
            hint = did_you_mean(pattern, names) or f" There are {', '.join(map(repr, sorted(names)[:20]))}."
            raise UserError(f"No {what} here matches {pattern!r}.{hint}")
        chosen |= found
    return chosen


def _on_hosts(runs: list[Run], hosts: Sequence[str]) -> list[Run]:
    """SUPERCOP's data has no security levels: it takes those stored for the same primitive."""
    results = [result for run in runs for result in run.results]
    levels = {(r.operation, r.primitive): bits for r in results if (bits := r.details.get("security_bits"))}
    for result in results:
        if not result.details.get("security_bits") and (
            bits := levels.get((result.operation, result.primitive))
        ):
            result.details["security_bits"] = bits
    chosen = _matching({run.host for run in runs}, hosts, "host")
    return [run for run in runs if run.host in chosen]


def _narrowed(report: Report, paths: set[str] | None, metrics: Sequence[str], constant_time: bool) -> Report:
    both = [report.rows, report.history]
    if paths is not None:
        both = [[row for row in rows if path(row) in paths] for rows in both]
    if metrics:
        chosen = _matching(
            {row["metric"] for rows in both for row in rows if row.get("metric")}, metrics, "metric"
        )
        both = [[row for row in rows if not row.get("metric") or row["metric"] in chosen] for rows in both]
    if constant_time:
        both = [
            [row for row in rows if not row.get("counter") or kind_of(row) not in (VARIABLE_TIME, DISPUTED)]
            for rows in both
        ]
        if not both[0]:
            raise UserError("None of these claims constant time. Leave out --constant-time-only.")
    return Report(both[0], both[1])


def _history(store: Store, commits: int, hosts: set[str]) -> list[Row]:
    if not (runs := [run for run in store.history(commits) if run.host in hosts]):
        return []
    from curvebench.gate.history import history_rows

    return in_commit_order(history_rows(runs))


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
    gc.disable()  # it would walk the rows again and again, and find nothing
    with Store(db, create=False) as store:
        if not (runs := store.runs(latest=True)):
            raise UserError(f"There are no results in {db} yet. `curvebench run` measures and stores some.")
        runs = _on_hosts(runs, options["hosts"])
        stored = {result.path for run in runs for result in run.results}
        paths = select(stored, patterns, where=f"in {db}") if patterns else None
        if format_name == "supercop":
            for run in runs:
                run.results = [result for result in run.results if paths is None or result.path in paths]
            write(as_records(runs, store.samples), output)
            return
        needs_history = "history" in (view, plot) or (format_name == "html" and not view)
        history = _history(store, options["commits"], {run.host for run in runs}) if needs_history else []
    rows = [row for run in runs for row in rows_of(run)]
    if baseline:
        add_ratios(rows, baseline)
    report = _narrowed(Report(rows, history), paths, options["metrics"], options["constant_time_only"])
    gc.freeze()
    gc.enable()
    if plot:
        write(_plot(report, plot, view, format_name), output)
    elif rows := report.rows_in(view or "ranking"):
        emit(rows, lambda _: _document(report, view, format_name, options["hide"]), format_name, output)
    else:
        raise UserError(_NO_HISTORY if view == "history" else "None of these was timed by that metric.")
