"""The per-CPU tables of configs/cpus."""

import tomllib
from dataclasses import dataclass
from functools import cache

from curvebench_scripts.paths import CPUS

DEFAULT_FAMILY = "zen3"  # Its schedules go into the directories whose names have no family.


@dataclass(frozen=True)
class Timing:
    """An instruction's latency, and the cycles for which it occupies a group of ports."""

    latency: float
    unit: str
    occupancy: float


@dataclass(frozen=True)
class Cpu:
    """`lookahead` is the stall, in cycles, that out-of-order execution hides without our help."""

    name: str
    dispatch_width: int
    lookahead: float
    timings: dict[str, Timing]
    pipes: dict[str, list[int]]  # Of each vector unit.
    memory: dict[str, int]  # Ports and latencies of vector loads.


@cache
def load_cpu(name: str) -> Cpu:
    """Read configs/cpus/NAME.toml."""
    table = tomllib.loads((CPUS / f"{name}.toml").read_text(encoding="utf-8"))
    timings = {
        opcode: Timing(row["latency"], row["unit"], row["occupancy"])
        for row in table["instructions"]
        for opcode in row["opcodes"]
    }
    return Cpu(name, table["dispatch_width"], table["lookahead"], timings, table["pipes"], table["memory"])
