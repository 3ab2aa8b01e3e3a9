"""Chooses the counter, and turns a slice of its readings into cycles."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, quantiles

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


def _fastest(readings: list[int]) -> float:
    return quantiles(readings, n=100)[0]


def choose_counter(driver: Driver) -> Counter:
    """A chain of additions, one cycle each, vouches for rdpmc, or tells how long a multiplication takes."""
    hardware, length, *readings = map(int, driver.ask("counters", 1))
    if hardware and 0.9 < _fastest(readings[1::2]) / length < 2:
        return Counter("rdpmc", None)
    ticks = "tsc" if host.abi() == "amd64" else "clock"
    readings = []
    for _ in range(200):  # a busy sibling thread delays the additions, so wait for a lull
        readings += map(int, driver.ask("counters", 0)[2:])
        ratio = _fastest(readings[0::2]) / max(_fastest(readings[1::2]), 1)
        if (latency := round(ratio)) and abs(ratio / latency - 1) < _LATENCY_TOLERANCE:
            return Counter(f"calibrated-{ticks}", latency)
    return Counter(ticks, None)


def _mean_up_to(limit: float, readings: Sequence[int]) -> float:
    """The counter's step is a sizeable part of these readings, and only a plain mean cancels it."""
    return fmean(reading for reading in readings if reading <= limit)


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
        nearby = [long_chains[n] for n in beside]
        long_chain = _mean_up_to(_UNINTERRUPTED * min(nearby), nearby)
        chain = long_chain - _mean_up_to(1.25 * midmean(short_chains), short_chains)
        scale = counter.latency * chain_length / max(chain, 1)
    cycles = (midmean(calls[n] for n in kept) - overhead) * scale
    return (
        round(max(cycles, 1), 1),
        round((midmean(probes[n] for n in beside) - overhead) * scale, 1),
        len(kept),
    )
