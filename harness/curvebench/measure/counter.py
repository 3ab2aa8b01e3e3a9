"""Chooses the counter, and turns a slice of its readings into cycles."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import quantiles

from curvebench import host
from curvebench.driver import Driver
from curvebench.measure.statistics import midmean

_LATENCY_TOLERANCE = 0.04
_SAME_CONTENTION = 1.05
_UNINTERRUPTED = 1.03


@dataclass(frozen=True)
class Counter:
    name: str  # rdpmc, calibrated-tsc, calibrated-clock; or, if calibration fails, tsc or clock
    latency: int | None  # of the calibration chain's multiplication; None: readings are used as they are

    @property
    def counts_cycles(self) -> bool:
        return self.name == "rdpmc" or self.latency is not None


def choose_counter(driver: Driver) -> Counter:
    """A chain of additions, one cycle each, tells how long a multiplication takes, or vouches for rdpmc."""
    ticks = "tsc" if host.abi() == "amd64" else "clock"
    multiplications: list[int] = []
    additions: list[int] = []
    for _ in range(50):  # a busy sibling thread delays the additions, so wait for a lull
        hardware, length, *readings = map(int, driver.ask("counters"))
        multiplications += readings[0::2]
        additions += readings[1::2]
        slow, fast = (quantiles(chain, n=100)[0] for chain in (multiplications, additions))
        if hardware:
            return Counter("rdpmc", None) if 0.9 < fast / length < 2 else Counter(ticks, None)
        latency = round(slow / fast) if fast else 0
        if latency and abs(slow / fast / latency - 1) < _LATENCY_TOLERANCE:
            return Counter(f"calibrated-{ticks}", latency)
    return Counter(ticks, None)


def _uninterrupted_mean(readings: list[int]) -> float:
    limit = _UNINTERRUPTED * min(readings)
    return midmean(reading for reading in readings if reading <= limit)


def reduce_slice(readings: Sequence[int], counter: Counter, chain_length: int) -> tuple[float, float, int]:
    """The cycles of a call, the cycles of the contention probe, and how many calls went into them.

    After the warm-up, only the calls between the slice's fastest probes count: the others shared the core.
    """
    probes, empties, short_chains, long_chains, calls = (readings[column::5] for column in range(5))
    count = len(calls) - 1
    flanks = {n: max(probes[n], probes[n + 1]) for n in range(1 + count // 8, count)}
    limit = _SAME_CONTENTION * min(flanks.values())
    kept = [n for n, flank in flanks.items() if flank <= limit]
    beside = {*kept, *(n + 1 for n in kept)}
    overhead = midmean(empties)
    scale = 1.0
    if counter.latency:
        chain = _uninterrupted_mean([long_chains[n] for n in beside]) - midmean(short_chains)
        scale = counter.latency * chain_length / max(chain, 1)
    cycles = (midmean(calls[n] for n in kept) - overhead) * scale
    return (
        round(max(cycles, 1), 1),
        round((midmean(probes[n] for n in beside) - overhead) * scale, 1),
        len(kept),
    )
