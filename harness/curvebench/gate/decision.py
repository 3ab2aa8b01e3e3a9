"""From paired samples to a ratio, its interval and a verdict."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, log

from curvebench.measure.statistics import midmean

ERROR_RATE = 0.01  # the chance that any interval of a comparison, at any look, misses its true ratio
FEWEST_LAYOUTS = 8
_TRIM = 0.2

Pairs = list[tuple[int, float, float]]  # for each round: the layout, and the cycles of base and head


@dataclass(frozen=True)
class Ratio:
    """Head over base."""

    value: float
    low: float
    high: float

    def verdict(self, threshold_percent: float) -> str:
        """An interval that is still across the threshold when the budget ends is `inconclusive`, unless the
        ratio is past the threshold and the whole interval is past half of it."""
        limit = 1 + threshold_percent / 100
        if self.high > limit:
            return "slower" if self.value > limit and self.low > (1 + limit) / 2 else "inconclusive"
        return "faster" if self.high < 1 / limit else "unchanged"

    def is_settled(self, threshold_percent: float) -> bool:
        limit = 1 + threshold_percent / 100
        return not any(self.low <= bound <= self.high for bound in (1 / limit, limit))


def error_share(look: int, rows: int) -> float:
    """A row's share of ERROR_RATE at its look 0, 1, 2, ... The shares of all rows and looks add up to it."""
    return ERROR_RATE / rows * 8 / ((look + 8) * (look + 9))


def rounds_for_look(look: int) -> int:
    """8, 11, 16, 23, 32, ...: few looks, since each spends some of the error rate."""
    return round(FEWEST_LAYOUTS * 2 ** (look / 2))


def _by_layout(pairs: Pairs) -> Iterable[list[float]]:
    groups: dict[int, list[float]] = {}
    for layout, base, head in pairs:
        groups.setdefault(layout, []).append(log(head / base))
    return groups.values()


def estimate_ratio(pairs: Pairs, error_rate: float) -> Ratio | None:
    """The trimmed mean of the log ratios, with Tukey and McLaughlin's interval. A layout counts once,
    however many processes ran it, since they share its luck. None if there are too few layouts."""
    from scipy.stats.mstats import trimmed_mean_ci

    figures = [midmean(group) for group in _by_layout(pairs)]
    if len(figures) < FEWEST_LAYOUTS:
        return None
    low, high = map(float, trimmed_mean_ci(figures, (_TRIM, _TRIM), alpha=error_rate))
    return Ratio(exp((low + high) / 2), exp(low), exp(high))
