"""Times any set of programs in turns, one round after another."""

import os
import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from curvebench import host
from curvebench.cache import Cache, digest
from curvebench.check.correctness import probe_request
from curvebench.driver import Driver, DriverError, Limits, blame_environment
from curvebench.errors import UserError
from curvebench.measure.counter import Counter, choose_counter, reduce_slice
from curvebench.measure.lock import host_lock
from curvebench.measure.statistics import midmean
from curvebench.operations import Operation
from curvebench.paths import NATIVE
from curvebench.progress import Progress
from curvebench.results import Sample

_SLICE_SECONDS = 0.0015  # preparing the inputs and the reference code included
_SLICES = 3  # of each series in one process
_FEWEST_CALLS, _MOST_CALLS = 3, 128
_MOST_PROCESSES = 128  # alive at once; each takes three descriptors
_QUIET = 0.04  # how far a slice's probe may be from its undisturbed figure
_REMEMBERED_SESSIONS = 9


@dataclass(eq=False)
class Series:
    """One metric of one subject."""

    metric: str
    bytes: int | None
    samples: list[Sample] = field(default_factory=list)
    seconds: float = 0.0  # of CPU time
    stopped: str | None = None  # why it needs no more samples
    call_seconds: float | None = None

    def slice_shape(self) -> tuple[int, int]:
        """How many slices a process should time, and how many calls in each."""
        if self.call_seconds is None:
            return _SLICES, _FEWEST_CALLS
        calls = min(max(round(_SLICE_SECONDS / self.call_seconds), _FEWEST_CALLS), _MOST_CALLS)
        return min(max(round(_SLICES * _SLICE_SECONDS / (calls * self.call_seconds)), 1), _SLICES), calls


@dataclass(eq=False)
class Subject:
    """Machine code that passed its checks."""

    operation: Operation
    layouts: Sequence[Path]
    limits: Limits
    probe: str | None  # see check.correctness.Evidence
    series: list[Series]
    error: DriverError | None = None  # set if it fails while being timed; its samples are then void
    rounds: int = 0

    @property
    def open_series(self) -> list[Series]:
        return [] if self.error else [series for series in self.series if not series.stopped]


def all_series(operation: Operation, message_bytes: Sequence[int]) -> list[Series]:
    return [
        Series(metric, length)
        for metric in operation.metrics
        for length in (dict.fromkeys(message_bytes) if operation.takes_message(metric) else [None])
    ]


@contextmanager
def _charged_to(subject: Subject) -> Iterator[None]:
    try:
        yield
    except DriverError as error:
        blame_environment(error)
        subject.error = error


class Session:
    """Call `round` until the samples are enough, and `close` at the end."""

    def __init__(self, subjects: Sequence[Subject], cache: Cache, progress: Progress) -> None:
        self.cpu = host.timing_cpu()
        self._cache = cache
        self._progress = progress
        self._random = random.Random()
        self.seconds = 0.0  # of CPU time, in all slices
        self._told_of_waiting = False
        self._has_core = False
        self._chain_length = 0
        self._probes: list[float] = []
        with self.core():
            self.counter = self._choose_counter(subjects)
        code = (NATIVE / "counter.c").read_bytes()
        self._history_key = digest(
            "probe", host.name(), host.cpu_identity(), host.core_type(self.cpu), self.counter.name, code
        )
        self._history: list[float] = cache.recall(self._history_key) or []
        self.quiet_probe = 0.0  # the contention probe's cycles on an undisturbed core

    @staticmethod
    def _choose_counter(subjects: Sequence[Subject]) -> Counter:
        for subject in subjects:
            with _charged_to(subject), Driver(subject.layouts[0], subject.limits) as driver:
                return choose_counter(driver)
        raise UserError(f"No program that passed its checks starts any more: {subjects[0].error}.")

    def _tell_of_waiting(self) -> None:
        if not self._told_of_waiting:
            self._progress.note("Another curvebench is timing on this host: the two take turns.")
        self._told_of_waiting = True

    @contextmanager
    def core(self) -> Iterator[None]:
        """Holds the host's lock, and keeps this process and its children off the other cores.
        Around several short rounds, it spares each of them the wait for another run's turn."""
        if self._has_core:
            yield
            return
        allowed = os.sched_getaffinity(0)
        with host_lock(self._tell_of_waiting):
            os.sched_setaffinity(0, {self.cpu})
            self._has_core = True
            try:
                yield
            finally:
                self._has_core = False
                os.sched_setaffinity(0, allowed)

    def round(self, subjects: Sequence[Subject]) -> None:
        """Gives each open series one more sample, from a new process. Neighbours in the list run together."""
        waiting = [subject for subject in subjects if subject.open_series]
        for start in range(0, len(waiting), _MOST_PROCESSES):
            with self.core(), ExitStack() as stack:
                self._take_turns(waiting[start : start + _MOST_PROCESSES], stack)
        if self._probes:
            self.quiet_probe = min(self._own_quiet_probe(), median(self._history or [float("inf")]))

    def _own_quiet_probe(self) -> float:
        self._probes.sort()
        return self._probes[len(self._probes) // 20]

    def close(self) -> None:
        """Remembers the probe, so that a later session that never has the core to itself can tell."""
        if self._probes and self.counter.counts_cycles:
            self._cache.remember(
                self._history_key, [*self._history, self._own_quiet_probe()][-_REMEMBERED_SESSIONS:]
            )

    def quiet_cycles(self, sample: Sample) -> float | None:
        """A process's figure from the slices that had the core to themselves, if it has any."""
        tolerance = _QUIET * self.quiet_probe if self.counter.counts_cycles else float("inf")
        quiet = [cycles for cycles, probe, _ in sample.slices if abs(probe - self.quiet_probe) <= tolerance]
        return midmean(quiet) if quiet else None

    def _take_turns(self, subjects: Sequence[Subject], stack: ExitStack) -> None:
        drivers: dict[Subject, Driver] = {}
        samples: dict[Series, Sample] = {}
        for subject in self._random.sample(subjects, len(subjects)):
            layout = subject.rounds % len(subject.layouts)
            samples |= {series: Sample(subject.rounds, layout, []) for series in subject.open_series}
            drivers[subject] = stack.enter_context(Driver(subject.layouts[layout], subject.limits))
            with _charged_to(subject):
                self._start(subject, drivers[subject])
        for turn in range(_SLICES):
            turns = [(subject, series) for subject in subjects for series in subject.open_series]
            self._random.shuffle(turns)
            for subject, series in turns:
                if not subject.error and turn < series.slice_shape()[0]:
                    with _charged_to(subject):
                        samples[series].slices.append(self._slice(subject, series, drivers[subject]))
        for subject in subjects:
            with _charged_to(subject):
                self._finish(subject, drivers[subject])
            for series in subject.open_series:
                series.samples.append(samples[series])
                self._probes += [probe for _, probe, _ in samples[series].slices]
            subject.rounds += 1

    def _start(self, subject: Subject, driver: Driver) -> None:
        hardware, reproducible = self.counter.name == "rdpmc", subject.probe is not None
        (length,) = driver.ask(
            "start-timing", self.cpu, int(hardware), self._random.getrandbits(64), int(reproducible)
        )
        self._chain_length = int(length)

    def _slice(self, subject: Subject, series: Series, driver: Driver) -> tuple[float, float, int]:
        calls = series.slice_shape()[1]
        function = subject.operation.metrics[series.metric]
        nanoseconds, *readings = map(int, driver.ask("time", function, series.bytes or 0, calls))
        series.seconds += nanoseconds / 1e9
        self.seconds += nanoseconds / 1e9
        series.call_seconds = min(max(nanoseconds, 1) / 1e9 / calls, series.call_seconds or float("inf"))
        return reduce_slice(readings, self.counter, self._chain_length)

    @staticmethod
    def _finish(subject: Subject, driver: Driver) -> None:
        if (
            not subject.error
            and subject.probe
            and driver.ask(probe_request(subject.operation)) != [subject.probe]
        ):
            raise DriverError("failed", "gives a wrong result: it no longer passes the checksum test")
