"""Robust estimates that assume no distribution."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import comb

FEWEST_FOR_INTERVAL = 6


def midmean(values: Iterable[float]) -> float:
    """The mean of the middle half: deaf to outliers, yet finer than the counter's step."""
    ordered = sorted(values)
    cut = (len(ordered) + 1) // 4
    middle = ordered[cut : len(ordered) - cut]
    return sum(middle) / len(middle)


@cache
def _interval_rank(count: int) -> int:
    """The most values at either end that a 95% interval of the median can leave out; -1 if there is none."""
    tail, rank = 0, 0
    while 40 * (tail := tail + comb(count, rank)) <= 2**count:
        rank += 1
    return rank - 1


def median_interval(values: Sequence[float]) -> tuple[float, float] | None:
    """Covers the true median with a probability of at least 95%."""
    rank = _interval_rank(len(values))
    ordered = sorted(values)
    return (ordered[rank], ordered[-1 - rank]) if rank >= 0 else None
