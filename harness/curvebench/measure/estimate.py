"""From samples to a figure with an interval, and when to stop sampling."""

from collections.abc import Sequence
from statistics import median

from curvebench.config import Config
from curvebench.measure.session import Series, Session
from curvebench.measure.statistics import FEWEST_FOR_INTERVAL, median_interval
from curvebench.results import Measurement, Sample

LAYOUTS = 3  # odd, so that the median does not fall between two of them
_FEWEST_FOR_PRECISION = 3 * LAYOUTS
_PATIENCE = 20  # a session waits for a quiet core until it has spent this many budgets in all


def _figures(samples: Sequence[Sample], session: Session, enough: int) -> tuple[list[float], bool]:
    """One for each undisturbed process; or, if those are too few, each process's least disturbed slice."""
    quiet = [cycles for sample in samples if (cycles := session.quiet_cycles(sample)) is not None]
    if len(quiet) >= min(enough, len(samples)):
        return quiet, False
    calmest = sorted(
        (min(sample.slices, key=lambda piece: piece[1]) for sample in samples), key=lambda p: p[1]
    )
    return [cycles for cycles, _, _ in calmest[: max(enough, len(samples) // 4)]], True


def estimate(series: Series, session: Session, contested: bool) -> Measurement:
    """If compilers compete, the first samples only choose the winner, so that its luck is not reported."""
    pilot = series.samples[:LAYOUTS] if contested else []
    figures, disturbed = _figures(series.samples[len(pilot) :] or pilot, session, FEWEST_FOR_INTERVAL)
    low, high = median_interval(figures) or (None, None)
    return Measurement(
        metric=series.metric,
        bytes=series.bytes,
        cycles=round(median(figures), 1),
        low=low and round(low, 1),
        high=high and round(high, 1),
        counter=session.counter.name,
        processes=len(figures),
        stopped=series.stopped or "interrupted",
        disturbed=disturbed,
        selection=round(median(_figures(pilot, session, 1)[0]), 1) if pilot else None,
    )


def reason_to_stop(series: Series, measurement: Measurement, session: Session, config: Config) -> str | None:
    if measurement.low is None or measurement.high is None:
        return None
    if measurement.disturbed and session.seconds < _PATIENCE * config.budget_seconds:
        return None
    half_width = 50 * (measurement.high - measurement.low) / measurement.cycles
    is_tight = measurement.processes >= _FEWEST_FOR_PRECISION and half_width <= config.precision_percent
    if is_tight and not measurement.disturbed:
        return "precision"
    return "budget" if series.seconds >= config.budget_seconds else None
