"""What a run finds: plain data, shared by the stages, the store and the reports."""

from dataclasses import dataclass, field
from typing import Any

from curvebench.errors import FINDING, OK, UNUSABLE

Row = dict[str, Any]


@dataclass
class Sample:
    """What one process measured: the unit of sampling."""

    round: int
    layout: int
    slices: list[tuple[float, float, int]]  # cycles, the contention probe's cycles, calls


@dataclass
class Measurement:
    metric: str
    bytes: int | None
    cycles: float
    low: float | None  # the 95% interval; None with too few processes for one
    high: float | None
    counter: str
    processes: int
    stopped: str  # precision, budget or interrupted
    disturbed: bool = False  # too few calls had the core to themselves
    selection: float | None = None  # an estimate from other samples, to choose among compilers


@dataclass
class Result:
    """One build: an implementation under one compiler line."""

    operation: str
    primitive: str
    implementation: str
    compiler: str
    status: str = "ok"
    reason: str | None = None
    verified: str = "none"
    constant_time: str = "unclaimed"
    disputed: bool = False  # implementations disagree, and there is no majority
    details: dict[str, Any] = field(default_factory=dict)  # flat; see docs/formats.md
    measurements: list[Measurement] = field(default_factory=list)

    @property
    def path(self) -> str:
        return f"{self.operation}/{self.primitive}/{self.implementation}"

    @property
    def is_finding(self) -> bool:
        return self.status == "failed" or self.constant_time == "fail" or self.disputed

    def reject(self, status: str, reason: str) -> None:
        """Marks it failed or skipped. It then has no figures."""
        self.status, self.reason, self.verified = status, " ".join(reason.split()), "none"
        self.measurements = []

    def remark(self, reason: str) -> None:
        self.reason = f"{self.reason}; {reason}" if self.reason else reason


@dataclass
class Run:
    uid: str  # random, so that merging databases is idempotent
    started: str  # ISO 8601, UTC
    host: str
    facts: dict[str, Any]  # flat: the CPU, the commit, the yardstick's path, ...
    results: list[Result] = field(default_factory=list)


def exit_status(results: list[Result]) -> int:
    if all(result.status == "skipped" for result in results):
        return UNUSABLE
    return FINDING if any(result.is_finding for result in results) else OK
