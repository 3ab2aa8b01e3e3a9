"""Gives every build of two revisions a verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from curvebench import host
from curvebench.build.builder import Build
from curvebench.cache import digest
from curvebench.catalog import Primitive
from curvebench.errors import FINDING, INCOMPLETE, OK, UNUSABLE
from curvebench.gate.duel import Duel, Outcome, Policy, fight
from curvebench.gate.revisions import Revision
from curvebench.measure.session import all_series
from curvebench.pipeline import Pipeline
from curvebench.results import Row
from curvebench.vectors import load_vectors

REGRESSIONS = ("broken", "removed", "slower")
_STANDING = {"unclaimed": 0, "unchecked": 1, "pass": 2, "fail": 0}
_CHECKSUMS = ("checksumsmall", "checksumbig")
_RESULT_KEYS = ("operation", "primitive", "implementation", "compiler")
_CHECK_KEYS = ("status", "reason", "verified", "constant_time")


@dataclass
class Change:
    """One build, from base to head."""

    base: Build | None
    head: Build | None
    verdict: str | None = None  # None: the timing decides, or neither side runs on this host
    reason: str | None = None
    rewritten: str | None = None  # how the primitive's expected answers differ from the base's
    outcomes: list[Outcome] = field(default_factory=list)

    @property
    def build(self) -> Build:
        """The head's, if it has one."""
        build = self.head or self.base
        assert build
        return build

    @property
    def needs_timing(self) -> tuple[Build, Build] | None:
        if self.base and self.head and self.base.ok and self.head.ok and self.base.code != self.head.code:
            return self.base, self.head
        return None


def _fault(base: Build | None, head: Build, pipeline: Pipeline) -> str | None:
    """Why a head that was not skipped is broken, if it is."""
    new = head.result
    if new.is_finding:
        return f"{new.reason} (already broken at the base)" if base and base.result.is_finding else new.reason
    if not base or not base.ok:
        return None
    old = base.result
    if _STANDING[new.constant_time] < _STANDING[old.constant_time]:
        if new.constant_time == "unclaimed":
            return "no longer claims constant time"
        return f"no longer passes the constant-time check: {new.reason}"
    is_reproducible = all(pipeline.checker.evidence[build].probe for build in (base, head))
    differs = any(old.details[name] != new.details[name] for name in _CHECKSUMS)
    if differs and is_reproducible and not head.implementation.primitive.checksums and not old.is_finding:
        return "gives other results than the base; if that is meant, add the primitive's checksum files"
    return None


def _rewritten(base: Primitive, head: Primitive) -> str | None:
    """Which of the base's expected answers no longer bind the head. Further or renamed vectors lose none."""
    parts = [f"checksum{size}" for size, value in base.checksums.items() if head.checksums.get(size) != value]
    old, new = ({replace(vector, name="") for vector in load_vectors(side)} for side in (base, head))
    if lost := old - new:
        parts.append(f"{len(lost)} of the {len(old)} vectors")
    return f"the head changes or drops {' and '.join(parts)}" if parts else None


def _classify(base: Build | None, head: Build | None, pipeline: Pipeline) -> Change:
    change = Change(base, head)
    if not head:
        change.verdict, change.reason = "removed", "is no longer in the tree"
    elif head.result.status == "skipped":
        if base and base.result.status != "skipped":
            change.verdict, change.reason = "removed", f"is now skipped: {head.result.reason}"
    elif fault := _fault(base, head, pipeline):
        change.verdict, change.reason = "broken", fault
    elif not base or not base.ok:
        change.verdict = "added"
        change.reason = f"{base.result.status} at the base: {base.result.reason}" if base else None
    elif base.code == head.code:
        change.verdict = "identical"
    return change


class Comparer:
    """Times a pair of machine codes once, however many builds or commits have it."""

    def __init__(self, pipeline: Pipeline, policy: Policy) -> None:
        self.pipeline = pipeline
        self.policy = policy
        self.known: dict[str, list[Outcome]] = {}

    def key(self, base: Build, head: Build) -> str:
        return digest(base.code, head.code, self.policy.threshold_percent, self.pipeline.config.message_bytes)

    def changes(self, base: Revision, head: Revision) -> list[Change]:
        keys = sorted({**head.builds, **base.builds}, key=lambda key: key[0])
        old, new = base.primitives, head.primitives
        rewritten = {path: _rewritten(old[path], new[path]) for path in old.keys() & new.keys()}
        changes = [_classify(base.builds.get(key), head.builds.get(key), self.pipeline) for key in keys]
        for change in changes:
            change.rewritten = rewritten.get(change.build.implementation.primitive.path)
        return changes

    def time(self, changes: Sequence[Change], comparisons: int = 1) -> None:
        """Fills in the outcomes. The error rate is shared with the other `comparisons` of the command."""
        pairs = {self.key(*pair): pair for change in changes if (pair := change.needs_timing)}
        duels = {key: Duel(*pair, self.pipeline) for key, pair in pairs.items() if key not in self.known}
        if duels:
            lengths = self.pipeline.config.message_bytes
            rows = sum(len(all_series(head.implementation.operation, lengths)) for _, head in pairs.values())
            session = fight(list(duels.values()), self.pipeline, self.policy, rows * comparisons)
            self.known |= {key: duel.outcomes(session) for key, duel in duels.items() if not duel.error}
        for change in changes:
            if pair := change.needs_timing:
                change.outcomes = self.known.get(key := self.key(*pair), [])
                if key in duels and (failure := duels[key].error):
                    side, error = failure
                    change.reason = f"while being timed, the {side} fails: {error}"
                    change.verdict = "broken" if side == "head" else change.verdict or "inconclusive"
                    if side == "head":
                        pair[1].result.reject("failed", change.reason)

    def compare(self, base: Revision, head: Revision) -> list[Change]:
        changes = self.changes(base, head)
        self.time(changes)
        return changes

    def rows(self, changes: Iterable[Change], base: Revision, head: Revision) -> list[Row]:
        """One for each build; for one that was timed, one for each metric."""
        context = {
            "threshold": self.policy.threshold_percent,
            "base": base.commit and base.commit.hash,
            "commit": head.commit and head.commit.hash,
            "cpu": host.cpu_name(),
        }
        return [row | context for change in changes for row in self._rows(change)]

    def _rows(self, change: Change) -> list[Row]:
        result = change.build.result
        row: Row = {key: getattr(result, key) for key in _RESULT_KEYS} | {"host": host.name()}
        row |= {key: getattr(result, key) for key in _CHECK_KEYS} | {"rewritten": change.rewritten}
        if not change.head:
            row |= {"status": "skipped", "verified": "none", "constant_time": "unclaimed"}
        row |= {"reason": change.reason or row["reason"], "verdict": change.verdict}
        if not change.outcomes:
            ratio = 1.0 if change.verdict == "identical" else None
            return [row | {"ratio": ratio, "ratio_low": ratio, "ratio_high": ratio}]
        return [
            row
            | {"verdict": change.verdict or outcome.ratio.verdict(self.policy.threshold_percent)}
            | {"ratio": round(outcome.ratio.value, 5)}
            | {"ratio_low": round(outcome.ratio.low, 5), "ratio_high": round(outcome.ratio.high, 5)}
            | {key: value for key, value in vars(outcome.head).items() if key != "selection"}
            | {"cycles_at_base": outcome.base_cycles, "seconds": round(outcome.seconds, 3)}
            for outcome in change.outcomes
        ]


def gate_status(rows: Sequence[Row]) -> int:
    verdicts = {row["verdict"] for row in rows}
    if verdicts <= {None}:
        return UNUSABLE
    if verdicts.intersection(REGRESSIONS):
        return FINDING
    return INCOMPLETE if "inconclusive" in verdicts else OK
