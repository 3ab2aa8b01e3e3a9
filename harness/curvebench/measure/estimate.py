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


Figure = tuple[int, float]  # a process's layout and cycles


def _figures(samples: Sequence[Sample], session: Session, enough: int) -> tuple[list[Figure], bool]:
    """One for each undisturbed process; or, if those are too few, the least disturbed slices."""
    quiet = [(sample.layout, cycles) for sample in samples if (cycles := session.quiet_cycles(sample))]
    if len(quiet) >= min(enough, len(samples)):
        return quiet, False
    calmest = sorted(min((probe, s.layout, cycles) for cycles, probe, _ in s.slices) for s in samples)
    return [(layout, cycles) for _, layout, cycles in calmest[: max(enough, len(samples) // 4)]], True


def _layout_medians(figures: Sequence[Figure]) -> list[float]:
    """Each layout then has one vote, however many of its processes happened to be undisturbed."""
    layouts = {layout for layout, _ in figures}
    return [median(cycles for layout, cycles in figures if layout == wanted) for wanted in layouts]


def layout_spread(series: Series, session: Session) -> float:
    """How much slower the slowest layout is than the fastest, as a fraction."""
    medians = _layout_medians(_figures(series.samples, session, FEWEST_FOR_INTERVAL)[0])
    return round(max(medians) / min(medians) - 1, 4)


def estimate(series: Series, session: Session, contested: bool) -> Measurement:
    """If compilers compete, the first samples only choose the winner, so that its luck is not reported."""
    pilot = series.samples[:LAYOUTS] if contested else []
    figures, disturbed = _figures(series.samples[len(pilot) :] or pilot, session, FEWEST_FOR_INTERVAL)
    cycles = median(_layout_medians(figures))
    interval = median_interval([value for _, value in figures])
    return Measurement(
        metric=series.metric,
        bytes=series.bytes,
        cycles=round(cycles, 1),
        low=round(min(interval[0], cycles), 1) if interval else None,
        high=round(max(interval[1], cycles), 1) if interval else None,
        counter=session.counter.name,
        processes=len(figures),
        stopped=series.stopped or "interrupted",
        disturbed=disturbed,
        selection=round(median(_layout_medians(_figures(pilot, session, 1)[0])), 1) if pilot else None,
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
