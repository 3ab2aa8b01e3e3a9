"""The order of vector code: one that `make tune` has stored, or else a list schedule."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from hashlib import sha256

from curvebench_scripts.machine.code import Instruction, Register
from curvebench_scripts.machine.cpu import Cpu

# The list scheduler minimises a cost in cycles of stall. Long latencies and 16 registers pull opposite ways.
_HIDDEN_STALL = 10  # Costs nothing, because the processor reorders.
_PACE = 0.3  # Cycles from one instruction to the next.
_PER_PLACE = 0.05  # In the written order.
_PER_CYCLE_TO_END = -0.2  # On the longest path from the instruction.
_PER_REGISTER = 6  # That it takes, less those that it frees.
_PER_RECENT_OPERAND = -1.3  # That one of the last _RECENT instructions touched, and so is not spilled.
_RECENT = 8


@dataclass(frozen=True)
class Tuning:
    """An order for the code that has this digest.

    Each step is 8 times an instruction's place in the written order, plus a bit for each source to preload.
    """

    digest: str = ""
    steps: tuple[int, ...] = ()


def digest_of(written: list[Instruction]) -> str:
    """Names the flow of data alone, so that curves which differ in their constants can share an order."""
    producers = {value: place for place, instruction in enumerate(written) for value in instruction.targets}
    shape = [[producers.get(value) for value in instruction.reads] for instruction in written]
    return sha256(repr(shape).encode()).hexdigest()[:16]


def arranged(written: list[Instruction], steps: tuple[int, ...]) -> list[Instruction]:
    """The instructions as the steps of a `Tuning` say."""
    instructions = ((step, written[step // 8]) for step in steps)
    return [
        replace(i, step=step, preloads=tuple(value for k, value in enumerate(i.reads) if step >> k & 1))
        for step, i in instructions
    ]


def _preferences(body: list[Instruction], cpu: Cpu) -> list[float]:
    """The part of each instruction's cost that does not change."""
    path_from: dict[Register, float] = defaultdict(float)
    costs = []
    for position, instruction in reversed(list(enumerate(body))):
        later = max((path_from[value] for value in instruction.targets), default=0)
        path = later + cpu.timings[instruction.opcode].latency
        for value in instruction.reads:
            path_from[value] = max(path_from[value], path)
        costs.append(
            _PER_PLACE * position + _PER_CYCLE_TO_END * path + _PER_REGISTER * len(instruction.targets)
        )
    return costs[::-1]


def _list_schedule(body: list[Instruction], cpu: Cpu, kept: list[Register]) -> list[int]:
    preferences, timings = _preferences(body, cpu), [cpu.timings[i.opcode] for i in body]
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
    order: list[int] = []

    def cost(position: int) -> float:
        total = max(ready_at[position] - _HIDDEN_STALL, unit_free[timings[position].unit] - 1, now)
        for value in reads[position]:
            total -= _PER_REGISTER * (uses_left[value] == 1 and not value.home)
            total += _PER_RECENT_OPERAND * (len(order) - touched[value] < _RECENT)
        return total + preferences[position]

    while ready:
        position = min(ready, key=cost)
        ready.remove(position)
        targets, timing = body[position].targets, timings[position]
        now = max(now, ready_at[position] - 2 * _HIDDEN_STALL)
        unit_free[timing.unit] = max(unit_free[timing.unit], now) + timing.occupancy
        done = max(now, ready_at[position]) + timing.latency
        now += _PACE
        uses_left.subtract(reads[position])
        touched.update(dict.fromkeys([*reads[position], *targets], len(order)))
        order.append(position)
        for user in (user for value in targets for user in users[value]):
            ready_at[user] = max(ready_at[user], done)
            waiting_for[user] -= 1
            if not waiting_for[user]:
                ready.append(user)
    return order


def interleave(body: list[Instruction], cpu: Cpu, tuning: Tuning, kept: list[Register]) -> list[Instruction]:
    """The same instructions in a better order. The values in `kept` are needed afterwards."""
    if tuning.digest == digest_of(body):
        return arranged(body, tuning.steps)
    return arranged(body, tuple(8 * position for position in _list_schedule(body, cpu, kept)))
