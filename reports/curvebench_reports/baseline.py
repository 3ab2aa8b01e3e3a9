"""Ratios to a chosen baseline."""

from collections.abc import Iterable, Iterator, Sequence

from curvebench.errors import UserError
from curvebench.patterns import select
from curvebench.results import Row
from curvebench_reports.labels import marked_path, path
from curvebench_reports.ranking import CONSTANT_TIME, PEERS, VARIABLE_TIME, Depth, kind_of, rank

_PREFERENCE = (CONSTANT_TIME, PEERS, VARIABLE_TIME)


def _place(row: Row) -> tuple[object, ...]:
    return row["host"], row["counter"], row["operation"], row["metric"], row["bytes"]


def _baselines(rows: Iterable[Row], patterns: Sequence[str]) -> dict[tuple[object, ...], Row]:
    timed = [row for row in rows if row.get("metric") and row["best"] and not row["disputed"]]
    paths = select(set(map(path, timed)), patterns, where="that was timed")
    chosen = [row for row in timed if path(row) in paths]
    primitives: dict[str, str] = {}
    for row in chosen:
        if (other := primitives.setdefault(row["operation"], row["primitive"])) != row["primitive"]:
            raise UserError(
                f"--baseline matches both {other!r} and {row['primitive']!r} in {row['operation']!r}. "
                "Name one primitive for each operation."
            )
    builds: dict[tuple[object, ...], dict[tuple[object, ...], Row]] = {}
    entries = (entry for ranking in rank(chosen, Depth.PRIMITIVE) for entry in ranking.entries)
    for entry in sorted(entries, key=lambda entry: _PREFERENCE.index(kind_of(entry.row))):
        builds.setdefault(_place(entry.row)[:3], {_place(row): row for row in entry.figures.values()})
    return {place: row for figures in builds.values() for place, row in figures.items()}


def with_ratios(rows: Iterable[Row], candidates: Iterable[Row], patterns: Sequence[str]) -> Iterator[Row]:
    """A ratio needs the same host, counter, operation, metric and length. Of several candidates that the
    patterns match, the baseline is the fastest constant-time one, else the fastest peer, else the fastest."""
    baselines = _baselines(candidates, patterns)
    for row in rows:
        if base := row.get("metric") and baselines.get(_place(row)):
            name = marked_path(base) + (" (variable time)" if kind_of(base) == VARIABLE_TIME else "")
            row |= {"baseline": name, "baseline_ratio": round(row["cycles"] / base["cycles"], 5)}
        else:
            row |= {"baseline": None, "baseline_ratio": None}
        yield row


def ratio_gaps(rows: list[Row]) -> list[str]:
    found: dict[tuple[object, ...], bool] = {}
    for row in rows:
        if row.get("metric"):
            place = _place(row)[:3]
            found[place] = found.get(place, False) or bool(row["baseline"])
    return [
        f"No ratios for {operation} on {host}: no baseline was timed there with the same counter ({counter})."
        for (host, counter, operation), has_ratios in found.items()
        if not has_ratios
    ]
