"""Leaves out what a table or a plot would not show, so that it need not be held in memory."""

from collections.abc import Iterable, Iterator

from curvebench.results import Measurement, Result, Row
from curvebench_reports.ranking import MOST_LENGTHS, USUAL_LENGTHS

_LENGTH_STEP = 1.2


def fewer_lengths(result: Result) -> Iterator[Measurement]:
    """SUPERCOP times thousands of lengths. Kept: the first few, the usual ones, and enough to draw a curve."""
    kept: dict[str, list[int]] = {}
    for figure in result.measurements:
        if figure.stopped == "imported" and figure.bytes not in (None, *USUAL_LENGTHS):
            lengths, length = kept.setdefault(figure.metric, []), figure.bytes or 0
            if len(lengths) > MOST_LENGTHS and lengths[-1] < length < lengths[-1] * _LENGTH_STEP:
                continue
            lengths.append(length)
        yield figure


def fewer_builds(rows: Iterable[Row]) -> Iterator[Row]:
    """Kept: the best builds, those with something to explain, and a row for each compiler line's label."""
    compilers = set()
    for row in rows:
        if row.get("best", True) or row["reason"] or row["compiler"] not in compilers:
            compilers.add(row["compiler"])
            yield row
