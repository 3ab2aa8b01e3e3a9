"""Plots of one host: the ranking, speed against key size, and implementation by compiler."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise
from math import nan

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from curvebench.results import Row
from curvebench_reports.document import plain
from curvebench_reports.hosts import series_name
from curvebench_reports.labels import counter_meaning, machine, marked, public_bytes, unit
from curvebench_reports.plots.canvas import (
    BLUE,
    GREY,
    ROW_INCHES,
    Panel,
    figure_axis,
    label,
    parts,
    rows_axis,
    short,
)
from curvebench_reports.ranking import Ranking, kind_of
from curvebench_reports.tables import mark, mark_notes, ratio_notes, ratio_of

_MOST_ROWS = 50  # what a page holds
_MOST_COMPILERS = 10
_WIDEST_LINEAR_SPAN = 30
_DARKEST_RATIO = 1.5


def subtitle(ranking: Ranking) -> str:
    return f"{label(machine(ranking.entries[0].row))}: {counter_meaning(ranking.counter)}"


def _figures(ranking: Ranking) -> list[Row]:
    """The rows that it is ranked by."""
    return [
        entry.figures[ranking.columns[0]] for entry in ranking.entries if ranking.columns[0] in entry.figures
    ]


def _axis_name(row: Row) -> str:
    metric = "" if row["metric"] == "cycles" else f" ({row['metric']})"
    length = "" if row["bytes"] is None else f", for a {row['bytes']:,}-byte message"
    return unit(row["counter"]) + metric + length


def _build_name(row: Row, compiler: str = "") -> str:
    name = f"{marked(row['primitive'], row)} / {row['implementation']} {compiler}".rstrip()
    return f"{name} (peer)" if row.get("peer") else name


def _paint_ranking(rows: Sequence[Row], scale: Sequence[Row], labels: Mapping[str, str], axes: Axes) -> None:
    """The parts of one ranking have one `scale`. Bars start at zero, so a logarithmic axis has dots instead."""
    least, most = scale[0]["cycles"], max(row["high"] or row["cycles"] for row in scale)
    has_bars = most / least <= _WIDEST_LINEAR_SPAN
    figure_axis(axes.xaxis, _axis_name(rows[0]), 1 if has_bars else most / least)
    for is_peer, fill in ((False, "#56A0CE"), (True, "white")):
        if own := {n: row["cycles"] for n, row in enumerate(rows) if bool(row.get("peer")) == is_peer}:
            edge, cycles = GREY if is_peer else BLUE, list(own.values())
            if has_bars:
                axes.barh(list(own), cycles, 0.7, color=fill, edgecolor=edge, lw=0.6, hatch="////" * is_peer)
            else:
                axes.plot(cycles, list(own), "o", markerfacecolor=fill, color=edge)
    if bounded := {n: row for n, row in enumerate(rows) if row["low"] is not None}:
        lows, highs = ([row[end] for row in bounded.values()] for end in ("low", "high"))
        axes.hlines(list(bounded), lows, highs, "black", linewidth=0.8)
        axes.plot(lows + highs, list(bounded) * 2, "k|", markersize=4, markeredgewidth=0.6)
    for n, row in enumerate(rows):
        text = f"{mark(row)}{row['cycles']:,.0f}" + (f"  ({ratio:.2f})" if (ratio := ratio_of(row)) else "")
        axes.annotate(
            text, (row["high"] or row["cycles"], n), (5, 0), "data", "offset points", va="center", size=7
        )
    rows_axis(axes, [_build_name(row, labels.get(row["compiler"], "")) for row in rows])
    axes.yaxis.grid(not has_bars)
    axes.set_xlim((0, most * 1.22) if has_bars else (least / 1.3, most * (most / least) ** 0.25))
    notes = [*(["whiskers: 95% intervals"] if bounded else []), *ratio_notes(rows), *mark_notes(rows)]
    text = "\n".join(map(plain, notes)).replace("ratio:", "in brackets, the ratio")
    axes.annotate(text, (0, 0), (0, -32), "axes fraction", "offset points", va="top", size=7, color=GREY)


def ranking(ranked: list[Ranking], labels: Mapping[str, str]) -> Iterator[Panel]:
    for own in ranked:
        rows = _figures(own)
        for suffix, part in parts(rows, _MOST_ROWS):
            paint = partial(_paint_ranking, part, rows, labels)
            yield Panel(
                own.title + suffix, subtitle(own), ROW_INCHES * (len(part) + 0.2), len(part), paint, 1
            )


def _spread_out(heights: Sequence[float], step: float) -> list[float]:
    """Rising heights, moved to be `step` apart between 0 and 1: the mean of pushing up and pushing down."""
    room = 1 - step * (len(heights) - 1)
    slack = [min(max(height - step * n, 0), room) for n, height in enumerate(heights)]
    up, down = accumulate(slack, max), reversed(list(accumulate(reversed(slack), min)))
    return [(high + low) / 2 + step * n for n, (high, low) in enumerate(zip(up, down, strict=True))]


def _paint_keys(rows: Sequence[Row], axes: Axes) -> None:
    """Keys come in few sizes, so names would collide beside their points: they stand in the margin."""
    sizes, cycles = [public_bytes(row) or 0 for row in rows], [row["cycles"] for row in rows]
    is_point = rows[0]["operation"] == "crypto_scalarmult"
    figure_axis(axes.xaxis, f"bytes of a {'point' if is_point else 'public key'}", max(sizes) / min(sizes))
    figure_axis(axes.yaxis, _axis_name(rows[0]), max(cycles) / min(cycles))
    ticks = sorted(set(sizes))
    if all(b - a > 0.05 * (ticks[-1] - ticks[0]) for a, b in pairwise(ticks)):
        axes.set_xticks(ticks)
    faces = ["white" if row.get("peer") else BLUE for row in rows]
    axes.scatter(sizes, cycles, 22, faces, edgecolors=BLUE, zorder=3)
    axes.margins(0.12, 0.06)
    axes.autoscale_view()
    axes.grid(False, axis="y")
    to_fraction = axes.transData + axes.transAxes.inverted()
    points = to_fraction.transform(list(zip(sizes, cycles, strict=True)))
    step = ROW_INCHES * 0.75 / (axes.bbox.height / axes.figure.dpi)
    heights = _spread_out([y for _, y in points], step)
    leaders = [[(x, y), (1, y), (1.12, height)] for (x, y), height in zip(points, heights, strict=True)]
    axes.add_collection(
        LineCollection(leaders, colors="#AAAAAA", linewidths=0.4, transform=axes.transAxes, clip_on=False),
        False,
    )
    for row, size, height in zip(rows, sizes, heights, strict=True):
        text = f"{label(series_name(row))}: {size:,} B"
        axes.text(1.13, height, text, transform=axes.transAxes, va="center", size=7)


def keys(ranked: list[Ranking]) -> Iterator[Panel]:
    for own in ranked:
        for suffix, part in parts([row for row in _figures(own) if public_bytes(row)], _MOST_ROWS):
            height = max(2.4, ROW_INCHES * 0.9 * len(part))
            yield Panel(own.title + suffix, subtitle(own), height, len(part), partial(_paint_keys, part))


def _cell(row: Row | None, best: Row) -> tuple[float, str]:
    """Its shade and its text. A build that leaks or is disputed gets no figure beside those that do not."""
    if not row or not row.get("metric"):
        return nan, row["status"] if row else ""
    if kind_of(row) != kind_of(best):
        return nan, "disputed" if row["disputed"] else "leaks"
    return row["cycles"] / best["cycles"], short(float(f"{row['cycles']:.3g}"))


def _paint_compilers(
    bests: Sequence[Row], columns: Sequence[str], builds: Mapping[tuple[str, str], Row], axes: Axes
) -> None:
    cells = [[_cell(builds.get((_build_name(best), name)), best) for name in columns] for best in bests]
    edges = ([n - 0.5 for n in range(len(names) + 1)] for names in (columns, bests))
    shades = [[min(ratio, _DARKEST_RATIO) for ratio, _ in line] for line in cells]
    axes.pcolormesh(*edges, shades, cmap="Blues", vmin=0.96, vmax=2, edgecolors="white", lw=0.5)
    for y, line in enumerate(cells):
        for x, (ratio, text) in enumerate(line):
            weight = "bold" if ratio == 1 else "normal"
            axes.text(x, y, text, ha="center", va="center", size=7, weight=weight, in_layout=False)
    rows_axis(axes, list(map(_build_name, bests)))
    axes.set_xticks(
        range(len(columns)), list(map(label, columns)), rotation=30, ha="right", rotation_mode="anchor"
    )
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    shading = f"Bold: the best build. Darker is slower, up to {_DARKEST_RATIO} times that."
    axes.set_xlabel(plain(f"{_axis_name(bests[0])}. {shading}"), size=7, color=GREY)


def compilers(ranked: list[Ranking], rows: list[Row], labels: Mapping[str, str]) -> Iterator[Panel]:
    builds: dict[tuple[str, ...], list[Row]] = {}
    identity = ("host", "operation", "primitive", "implementation")
    for row in rows:
        builds.setdefault(tuple(row[key] for key in identity), []).append(row)
    for own in ranked:
        for suffix, part in parts(_figures(own), _MOST_ROWS // 2):
            cells = {
                (_build_name(best), labels[row["compiler"]] or row["compiler"]): row
                for best in part
                for row in builds[tuple(best[key] for key in identity)]
                if not row.get("metric") or (row["metric"], row["bytes"]) == own.columns[0]
            }
            for more, columns in parts(sorted({compiler for _, compiler in cells}), _MOST_COMPILERS):
                paint = partial(_paint_compilers, part, columns, cells)
                below = 0.9 + 0.04 * max(len(label(name)) for name in columns)
                height, marks = 0.24 * len(part), len(part) * len(columns)
                yield Panel(own.title + suffix + more, subtitle(own), height, marks, paint, below)
