"""The search for one kernel's order: a model proposes, and measurement keeps the best."""

from collections.abc import Iterator
from random import Random

from curvebench_scripts.machine.code import Constants
from curvebench_scripts.machine.cpu import DEFAULT_FAMILY, Cpu
from curvebench_scripts.machine.interleave import Tuning
from curvebench_scripts.tree.tuned import TunedBackend
from curvebench_scripts.tune.native import Steps, Subject

FRESH_STARTS, FRESH_SWEEPS, CHILDREN = 3, 20, 20
# The share of its cycles that an order must save to replace a stored one, and to earn a family its directories.
LEAST_GAIN, LEAST_GAIN_OVER_DEFAULT = 0.0005, 0.01


def subject_of(backend: TunedBackend, kernel: str, tuning: Tuning, cpu: Cpu) -> Subject:
    """A kernel as the generator writes it with this order."""
    constants = Constants()
    return Subject(backend.compile(kernel, constants, tuning), constants, cpu)


def _combined(parent: Steps, changes: list[tuple[range, Steps]]) -> Steps:
    """The parent with each change, in turn, whose region no earlier one overlaps."""
    steps, changed = list(parent), set[int]()
    for region, child in changes:
        if changed.isdisjoint(region):
            changed.update(region)
            steps[region.start : region.stop] = child[region.start : region.stop]
    return tuple(steps)


def _fastest(subject: Subject, candidates: list[Steps]) -> Steps:
    return min(zip(subject.cycles(candidates), candidates, strict=True))[1]


def _generation(subject: Subject, parent: Steps, rng: Random) -> Steps:
    """Each child has one region annealed anew. The winners are timed again, so that luck does not count."""
    changes = []
    for _ in range(CHILDREN):
        centre, reach = rng.randrange(len(parent)), rng.choice((8, 32, 64, 64))
        region = range(max(centre - reach, 0), min(centre + reach, len(parent)))
        changes.append((region, subject.annealed(parent, region, rng.choice((2, 6)), rng)))
    to_beat, *cycles = subject.cycles([parent, *(child for _, child in changes)])
    better = [changes[n] for n in sorted(range(CHILDREN), key=cycles.__getitem__) if cycles[n] < to_beat]
    finalists = dict.fromkeys(_combined(parent, better[:count]) for count in (0, 1, 2, 4, CHILDREN))
    return _fastest(subject, list(finalists))


class Search:
    """Starts from the order that the family of `cpu` gets now, and stores each one that proves faster."""

    def __init__(self, backend: TunedBackend, kernel: str, cpu: Cpu, rng: Random) -> None:
        self.backend, self.kernel, self.cpu, self.rng = backend, kernel, cpu, rng
        default, own = backend.tunings()[kernel], backend.tunings(cpu.name)[kernel]
        self.subject = subject_of(backend, kernel, default, cpu)
        has_own = own.digest == self.subject.digest
        self.is_tuned = has_own or default.digest == self.subject.digest
        self.default = self.subject.start
        self.stored = self._as_generated(own.steps) if has_own else self.default
        self.default_cycles, self.stored_cycles = self.subject.cycles([self.default, self.stored])
        if cpu.name != DEFAULT_FAMILY and not (has_own and self.stored_cycles < self.default_cycles):
            backend.store(kernel, Tuning(), cpu.name)
            self.stored, self.stored_cycles = self.default, self.default_cycles

    def _as_generated(self, steps: Steps) -> Steps:
        """A back end may move stores."""
        return subject_of(self.backend, self.kernel, Tuning(self.subject.digest, steps), self.cpu).start

    def _offer(self, steps: Steps) -> None:
        """Stores it if it wins twice, on samples that had no part in choosing it."""
        steps = self._as_generated(steps)
        if steps == self.stored:
            return
        margin = 0 if self.cpu.name == DEFAULT_FAMILY else LEAST_GAIN_OVER_DEFAULT
        for _ in range(2):
            default, stored, new = self.subject.cycles([self.default, self.stored, steps])
            if new > min(stored * (1 - LEAST_GAIN), default * (1 - margin)):
                return
        self.backend.store(self.kernel, Tuning(self.subject.digest, steps), self.cpu.name)
        self.stored, self.default_cycles, self.stored_cycles = steps, default, new

    def generations(self) -> Iterator[None]:
        """Pauses before each, without end. A kernel that no family has tuned is first annealed as a whole."""
        subject, best = self.subject, self.stored
        if not self.is_tuned:
            fresh = (
                subject.annealed(best, range(len(best)), FRESH_SWEEPS, self.rng) for _ in range(FRESH_STARTS)
            )
            best = _fastest(subject, [best, *fresh])
            self._offer(best)
            if self.cpu.name == DEFAULT_FAMILY:  # Even the list schedule replaces an order gone stale.
                self.backend.store(self.kernel, Tuning(subject.digest, self.stored))
        while True:
            yield
            best = _generation(subject, best, self.rng)
            self._offer(best)
