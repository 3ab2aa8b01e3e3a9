"""Times two builds in turns until each metric's verdict is settled."""

import resource
from collections.abc import Sequence
from dataclasses import dataclass, field

from curvebench.build.builder import Build
from curvebench.driver import DriverError
from curvebench.gate.decision import (
    FEWEST_LAYOUTS,
    Pairs,
    Ratio,
    error_share,
    estimate_ratio,
    rounds_for_look,
)
from curvebench.measure.estimate import estimate
from curvebench.measure.session import Series, Session, Subject
from curvebench.measure.statistics import midmean
from curvebench.pipeline import Pipeline
from curvebench.results import Measurement, Sample

_MOST_LAYOUTS = 256  # only new layouts narrow the interval of code that is sensitive to its place
_FEWEST_ROUNDS = 16  # before a budget can end a duel
_PATIENCE = 4  # a comparison waits for a quiet core until it has spent this many budgets in all


@dataclass(frozen=True)
class Policy:
    threshold_percent: float = 1.0
    budget_seconds: float = 3.0  # of timing for one pair of builds: CPU time, starting processes included


@dataclass
class Outcome:
    """One metric of a pair of builds."""

    ratio: Ratio
    base_cycles: float
    head: Measurement
    seconds: float
    samples: list[Sample] = field(default_factory=list)  # the head's


class _BriefSeries(Series):
    """Processes differ far more than the slices of one do, so the time goes into more processes."""

    def slice_shape(self) -> tuple[int, int]:
        slices, calls = super().slice_shape()
        return 1 if self.samples else slices, calls


def _cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


@dataclass(eq=False)
class _Metric:
    base: Series
    head: Series
    looks: int = 0
    ratio: Ratio | None = None
    disturbed: bool = False
    seconds: float = 0.0  # that its duel had taken when it stopped

    def quiet_pairs(self, session: Session) -> Pairs:
        """A busy sibling thread dilutes some slowdowns, so these rounds are preferred."""
        figures = (
            (base.layout, session.quiet_cycles(base), session.quiet_cycles(head))
            for base, head in zip(self.base.samples, self.head.samples, strict=True)
        )
        return [(layout, base, head) for layout, base, head in figures if base and head]

    def all_pairs(self) -> Pairs:
        return [
            (base.layout, midmean(s[0] for s in base.slices), midmean(s[0] for s in head.slices))
            for base, head in zip(self.base.samples, self.head.samples, strict=True)
        ]

    def look(self, pairs: Pairs, rows: int) -> Ratio | None:
        ratio = estimate_ratio(pairs, error_share(self.looks, rows))
        self.looks += ratio is not None
        return ratio

    def stop(self, ratio: Ratio | None, reason: str) -> None:
        self.ratio = ratio
        self.base.stopped = self.head.stopped = reason


class Duel:
    def __init__(self, base: Build, head: Build, pipeline: Pipeline) -> None:
        self.builds = (base, head)
        self.subjects: list[Subject] = [next(iter(pipeline.subjects([build], 1))) for build in self.builds]
        for subject in self.subjects:
            subject.series = [_BriefSeries(series.metric, series.bytes) for series in subject.series]
        self.seconds = 0.0
        self.metrics = [_Metric(*both) for both in zip(*(s.series for s in self.subjects), strict=True)]

    @property
    def error(self) -> tuple[str, DriverError] | None:
        """Which side failed while it was timed, and how."""
        errors = zip(("head", "base"), (subject.error for subject in self.subjects[::-1]), strict=True)
        return next(((side, error) for side, error in errors if error), None)

    @property
    def is_open(self) -> bool:
        return all(subject.open_series for subject in self.subjects)

    def round(self, session: Session) -> None:
        began = _cpu_seconds()
        session.round(self.subjects)
        self.seconds += _cpu_seconds() - began

    def judge(self, session: Session, policy: Policy, rows: int, patient: bool) -> None:
        """After a round: stops each metric that is settled, or out of time."""
        rounds = self.subjects[0].rounds
        for metric in (metric for metric in self.metrics if not metric.head.stopped):
            metric.seconds = self.seconds
            quiet = metric.quiet_pairs(session)
            is_shared = 2 * len(quiet) < rounds
            is_spent = self.seconds >= policy.budget_seconds and rounds >= _FEWEST_ROUNDS
            is_last = is_spent and not (is_shared and patient)
            if not is_last and len(quiet) < rounds_for_look(metric.looks):
                continue
            ratio = metric.look(quiet, rows)
            if ratio and ratio.is_settled(policy.threshold_percent):
                metric.stop(ratio, "precision")
            elif is_last:
                metric.disturbed = not ratio or is_shared
                shared = metric.look(metric.all_pairs(), rows) if metric.disturbed else None
                metric.stop(min(filter(None, (ratio, shared)), key=lambda r: r.high / r.low), "budget")

    def outcomes(self, session: Session) -> list[Outcome]:
        found = []
        for metric in self.metrics:
            assert metric.ratio
            base, head = (estimate(series, session, contested=False) for series in (metric.base, metric.head))
            head.disturbed |= metric.disturbed
            found.append(Outcome(metric.ratio, base.cycles, head, metric.seconds, metric.head.samples))
        return found


def _lay_out(duels: Sequence[Duel], pipeline: Pipeline, layouts: int) -> None:
    pipeline.builder.add_layouts(list({build: None for duel in duels for build in duel.builds}), layouts)
    for duel in duels:
        for subject, build in zip(duel.subjects, duel.builds, strict=True):
            subject.layouts = build.layouts[:layouts]


def fight(duels: Sequence[Duel], pipeline: Pipeline, policy: Policy, rows: int) -> Session:
    """Each round runs both sides in new processes, and in a new layout until there are enough of those.
    The error rate is shared among `rows` rows."""
    session = Session(
        [subject for duel in duels for subject in duel.subjects], pipeline.cache, pipeline.progress
    )
    layouts = 0
    while waiting := [duel for duel in duels if duel.is_open]:
        if layouts < _MOST_LAYOUTS:
            _lay_out(waiting, pipeline, layouts := layouts + FEWEST_LAYOUTS)
            pipeline.progress.start("Comparing", len(duels))
        patient = sum(duel.seconds for duel in duels) < _PATIENCE * policy.budget_seconds
        for duel in waiting:
            with session.core():
                for _ in range(FEWEST_LAYOUTS):
                    duel.round(session)
                    if not duel.error:
                        duel.judge(session, policy, rows, patient)
                    if not duel.is_open:
                        break
            pipeline.progress.update(sum(not duel.is_open for duel in duels))
    session.close()
    return session
