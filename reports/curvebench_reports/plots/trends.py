"""Plots with a line for each series: across hosts, by message length, and by commit."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import ceil, nan

import pandas as pd
from matplotlib.axes import Axes

from curvebench.results import Row
from curvebench_reports.hosts import matrices, series_name
from curvebench_reports.labels import (
    column_name,
    compiler_labels,
    counter_meaning,
    machine,
    marked_path,
    unit,
)
from curvebench_reports.plots.canvas import (
    GREEN,
    MOST_LINES,
    ROW_INCHES,
    VERMILION,
    Panel,
    figure_axis,
    label,
    legend,
    line_style,
    parts,
    rows_axis,
)
from curvebench_reports.plots.comparisons import subtitle
from curvebench_reports.ranking import Ranking

_MOST_COMMIT_LABELS = 25
_MOST_STEP_LABELS = 8
_STEPS = {"slower": ("^", VERMILION, 1), "faster": ("v", GREEN, -1)}  # marker, colour, side of the label


def _span(cycles: pd.DataFrame) -> float:
    return float(cycles.max().max() / cycles.min().min())


def _paint_hosts(cycles: pd.DataFrame, scale: pd.DataFrame, axis_name: str, axes: Axes) -> None:
    lines = [axes.plot(own, range(len(own)), **line_style(n))[0] for n, own in enumerate(cycles.to_numpy())]
    axes.update_datalim([(scale.min().min(), 0), (scale.max().max(), 0)])
    figure_axis(axes.xaxis, axis_name, _span(scale))
    axes.autoscale_view()
    rows_axis(axes, list(cycles.columns))
    axes.grid(True)
    legend(axes, lines, list(cycles.index))


def hosts(ranked: list[Ranking]) -> Iterator[Panel]:
    """As on the eBACS site: a line runs through each primitive's figures, with a row for each host."""
    leading = {(ranking.title, ranking.columns[0]) for ranking in ranked}
    for matrix in matrices(ranked):
        if (matrix.title, matrix.column) in leading:
            for suffix, names in parts(list(matrix.cycles.index), MOST_LINES):
                cycles = matrix.cycles.loc[list(names)].dropna(axis=1, how="all")
                height = max(ROW_INCHES * 1.1 * cycles.shape[1], ROW_INCHES * len(names), 1)
                about = f"{column_name(matrix.column)} of each primitive's best build on each host"
                # A few parts share a scale. Many would each be squeezed into a corner of it.
                scale = matrix.cycles if len(matrix.cycles) <= 3 * MOST_LINES else cycles
                paint = partial(_paint_hosts, cycles, scale, matrix.unit)
                yield Panel(matrix.title + suffix, about, height, 2 * sum(cycles.shape), paint)


def _paint_lengths(cycles: pd.DataFrame, axis_name: str, axes: Axes) -> None:
    """A column for each primitive."""
    series = [cycles[name].dropna() for name in cycles]
    lines = [
        axes.plot(own.index, own.to_numpy(), markevery=0.08 if len(own) > 16 else 1, **line_style(n))[0]
        for n, own in enumerate(series)
    ]
    figure_axis(axes.yaxis, axis_name, _span(cycles))
    figure_axis(axes.xaxis, "message bytes")
    if (longest := cycles.index.max()) > 8 * max(cycles.index.min(), 32):
        axes.set_xscale("symlog", linthresh=1, linscale=0.5)
        ticks = [n for n in (0, *(8**power for power in range(9))) if cycles.index.min() <= n <= longest]
        axes.set_xticks(ticks, [f"{n:,}" for n in ticks])
        axes.xaxis.minorticks_off()
        axes.set_xlabel("message bytes (logarithmic)")
    axes.autoscale_view()
    legend(axes, lines[::-1], list(cycles.columns)[::-1])


def lengths(ranked: list[Ranking]) -> Iterator[Panel]:
    for ranking in ranked:
        metrics: dict[str, dict[str, dict[int, float]]] = {}
        for row in ranking.rows:
            if row["bytes"] is not None:
                metrics.setdefault(row["metric"], {}).setdefault(series_name(row), {})[row["bytes"]] = row[
                    "cycles"
                ]
        for metric, series in metrics.items():
            for suffix, names in parts([name for name in series if len(series[name]) > 1], MOST_LINES):
                cycles = pd.DataFrame({name: series[name] for name in names}).sort_index()
                paint = partial(_paint_lengths, cycles, unit(ranking.counter))
                yield Panel(f"{ranking.title}; {metric}{suffix}", subtitle(ranking), 2.8, 35, paint)


def _paint_steps(rows: Mapping[int, Row], axes: Axes) -> None:
    """Every step has a marker, and the largest have their size too."""
    steps = {n: row for n, row in rows.items() if row["verdict"] in _STEPS and row.get("cycles")}
    changes = {n: max(row["ratio"] - 1, row.get("drift", 1) - 1, key=abs) for n, row in steps.items()}
    for verdict, (marker, colour, _) in _STEPS.items():
        own = {n: row["cycles"] for n, row in steps.items() if row["verdict"] == verdict}
        axes.plot(list(own), list(own.values()), marker, color=colour, markersize=7, markeredgecolor="white")
    for n in sorted(changes, key=lambda n: -abs(changes[n]))[:_MOST_STEP_LABELS]:
        place, side = (n, steps[n]["cycles"]), _STEPS[steps[n]["verdict"]][2]
        axes.annotate(
            f"{changes[n]:+.1%}", place, (0, 10 * side), "data", "offset points", ha="center", va="center"
        )
    broken = [n for n, row in rows.items() if row.get("status") == "failed"]
    axes.plot(broken, [0.05] * len(broken), "kx", transform=axes.get_xaxis_transform())


def _paint_history(
    series: Mapping[str, Sequence[Row]], commits: Sequence[str], name: str, axes: Axes
) -> None:
    places = {commit: n for n, commit in enumerate(commits)}
    lines, moved = [], set()
    for n, own in enumerate(series.values()):
        rows = {places[row["commit"]]: row for row in own}
        cycles, lows, highs = (
            [row.get(key) or nan for row in rows.values()] for key in ("cycles", "low", "high")
        )
        style = line_style(n)
        lines += axes.plot(list(rows), cycles, drawstyle="steps-post", markersize=2.5, **style)
        axes.fill_between(list(rows), lows, highs, step="post", color=style["color"], alpha=0.18, linewidth=0)
        _paint_steps(rows, axes)
        moved |= {place for place, row in rows.items() if row["verdict"] in (*_STEPS, "broken")}
    gap, named = ceil(len(commits) / _MOST_COMMIT_LABELS), list[int]()
    for place in (*sorted(moved), *range(len(commits))):
        if all(abs(place - other) >= gap for other in named):
            named.append(place)
    axes.set_xticks(
        named, [label(commits[place][:8]) for place in named], rotation=90, family="monospace", size=7
    )
    axes.set_xlabel(
        "commit.   \N{BLACK UP-POINTING TRIANGLE} slower   \N{BLACK DOWN-POINTING TRIANGLE} faster   "
        "\N{MULTIPLICATION SIGN} failed   band: 95% interval"
    )
    figure_axis(axes.yaxis, name)
    axes.margins(0.04, 0.2)
    if len(series) > 1:
        legend(axes, lines, list(series))


def history(rows: list[Row]) -> Iterator[Panel]:
    labels = compiler_labels(rows)
    commits: dict[str, dict[str, None]] = {}
    implementations: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        commits.setdefault(row["host"], {})[row["commit"]] = None
        key = (row["host"], row["operation"], row["primitive"], row["implementation"])
        implementations.setdefault(key, []).append(row)
    for (host, *_), own in sorted(implementations.items()):
        kinds = {(row["metric"], row["bytes"], row["counter"]): row for row in own if row.get("counter")}
        for (metric, length, counter), last in kinds.items():
            series: dict[str, list[Row]] = {}
            for row in own:
                if not row.get("counter") or (row["metric"], row["bytes"], row["counter"]) == (
                    metric,
                    length,
                    counter,
                ):
                    series.setdefault(labels[row["compiler"]], []).append(row)
            for suffix, names in parts(list(series), MOST_LINES):
                title = f"{label(marked_path(last))}; {column_name((metric, length))}{suffix}"
                paint = partial(
                    _paint_history, {n: series[n] for n in names}, list(commits[host]), unit(counter)
                )
                yield Panel(title, f"{label(machine(last))}: {counter_meaning(counter)}", 2, 40, paint, 1)
