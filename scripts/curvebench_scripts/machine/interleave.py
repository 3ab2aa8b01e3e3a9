"""List scheduling for vector code, whose long latencies and 16 registers pull in opposite directions.

The weights of that trade are found by measurement (`python -m curvebench_scripts.tune`) and kept in configs/cpus.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random

from curvebench_scripts.machine.code import Instruction, Register
from curvebench_scripts.machine.cpu import Cpu


@dataclass(frozen=True)
class Tuning:
    """What the scheduler minimises, in cycles of stall."""

    lookahead: float = 10  # A stall that costs nothing, because the processor reorders.
    pace: float = 0.3  # Cycles from one instruction to the next.
    order: float = 0.05  # For each place in the written order.
    urgency: float = 0.2  # Less for each cycle of the longest path to the end.
    pressure: float = 6  # For each register that an instruction takes, and less for each that it frees.
    reuse: float = 1.3  # Less for each operand that one of the last few instructions touched.
    jitter: float = 0.2  # At most this much at random, from the seed.
    seed: int = 0


_RECENT = 8


def _preferences(body: list[Instruction], cpu: Cpu, tuning: Tuning) -> list[float]:
    """The part of each instruction's cost that does not change."""
    rng = Random(tuning.seed)
    path_from: dict[Register, float] = defaultdict(float)
    costs = []
    for position, instruction in reversed(list(enumerate(body))):
        later = max((path_from[value] for value in instruction.targets), default=0)
        path = later + cpu.timings[instruction.opcode].latency
        for value in instruction.reads:
            path_from[value] = max(path_from[value], path)
        costs.append(tuning.order * position - tuning.urgency * path + tuning.jitter * rng.random())
    return costs[::-1]


def interleave(body: list[Instruction], cpu: Cpu, tuning: Tuning, kept: list[Register]) -> list[Instruction]:
    """The same instructions in a better order. The values in `kept` are needed afterwards."""
    preferences = _preferences(body, cpu, tuning)
    computed = {value for instruction in body for value in instruction.targets}
    reads = [list(dict.fromkeys(instruction.reads)) for instruction in body]
    users: dict[Register, list[int]] = defaultdict(list)
    for position, values in enumerate(reads):
        for value in values:
            users[value].append(position)
    uses_left = Counter({value: len(positions) for value, positions in users.items()}) + Counter(kept)
    waiting_for = [len(computed.intersection(values)) for values in reads]
    ready = [position for position, count in enumerate(waiting_for) if not count]
    ready_at, now = [0.0] * len(body), 0.0
    unit_free: dict[str, float] = defaultdict(float)
    touched: dict[Register, int] = defaultdict(lambda: -_RECENT)
    ordered: list[Instruction] = []

    def cost(position: int) -> float:
        instruction = body[position]
        stall = max(
            ready_at[position] - tuning.lookahead, unit_free[cpu.timings[instruction.opcode].unit] - 1, now
        )
        total = stall + preferences[position] + tuning.pressure * len(instruction.targets)
        for value in reads[position]:
            total -= tuning.pressure * (uses_left[value] == 1 and not value.home)
            total -= tuning.reuse * (len(ordered) - touched[value] < _RECENT)
        return total

    while ready:
        position = min(ready, key=cost)
        ready.remove(position)
        instruction, timing = body[position], cpu.timings[body[position].opcode]
        now = max(now, ready_at[position] - tuning.lookahead - 8)
        unit_free[timing.unit] = max(unit_free[timing.unit], now) + timing.occupancy
        done = max(now, ready_at[position]) + timing.latency
        now += tuning.pace
        uses_left.subtract(reads[position])
        touched.update(dict.fromkeys([*reads[position], *instruction.targets], len(ordered)))
        ordered.append(instruction)
        for user in (user for value in instruction.targets for user in users[value]):
            ready_at[user] = max(ready_at[user], done)
            waiting_for[user] -= 1
            if not waiting_for[user]:
                ready.append(user)
    return ordered
