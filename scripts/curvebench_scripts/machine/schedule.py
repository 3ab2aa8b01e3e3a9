"""List scheduling against a CPU's table. Glued instructions move as one bundle."""

from collections import defaultdict
from dataclasses import dataclass, field

from curvebench_scripts.machine.code import Instruction, Register
from curvebench_scripts.machine.cpu import Cpu


@dataclass(eq=False)
class _Bundle:
    instructions: list[Instruction]
    position: int
    users: list["_Bundle"] = field(default_factory=list)
    waiting_for: int = 0
    ready_at: float = 0


def _bundles(body: list[Instruction]) -> list[_Bundle]:
    bundles: list[_Bundle] = []
    for instruction in body:
        if instruction.glued and bundles:
            bundles[-1].instructions.append(instruction)
        else:
            bundles.append(_Bundle([instruction], len(bundles)))
    producer = {value: bundle for bundle in bundles for i in bundle.instructions for value in i.targets}
    for bundle in bundles:
        needed = {producer[value] for i in bundle.instructions for value in i.reads if value in producer}
        for source in needed - {bundle}:
            source.users.append(bundle)
            bundle.waiting_for += 1
    return bundles


def issue_cycles(instructions: list[Instruction], cpu: Cpu) -> float:
    """A lower bound on the cycles that the instructions take, from dispatch and ports alone."""
    busy: dict[str, float] = defaultdict(float)
    for instruction in instructions:
        timing = cpu.timings[instruction.opcode]
        busy[timing.unit] += timing.occupancy
    return max(len(instructions) / cpu.dispatch_width, *busy.values())


def _finish_times(instructions: list[Instruction], cpu: Cpu) -> dict[Register, float]:
    """When each value of a bundle is there, counted from the bundle's start."""
    done: dict[Register, float] = {}
    pace = issue_cycles(instructions, cpu) / len(instructions)
    for position, instruction in enumerate(instructions):
        start = max([position * pace, *(done.get(value, 0) for value in instruction.reads)])
        done.update(dict.fromkeys(instruction.targets, start + cpu.timings[instruction.opcode].latency))
    return done


def schedule(body: list[Instruction], cpu: Cpu) -> list[Instruction]:
    """Keep the written order, which needs few registers, except where it would stall."""
    ready = [bundle for bundle in _bundles(body) if not bundle.waiting_for]
    ordered: list[Instruction] = []
    now = 0.0
    while ready:
        horizon = now + cpu.lookahead
        _, _, bundle = min((max(b.ready_at, horizon), b.position, b) for b in ready)
        ready.remove(bundle)
        ordered += bundle.instructions
        start = max(now, bundle.ready_at)
        now = max(now, start - cpu.lookahead) + issue_cycles(bundle.instructions, cpu)
        done = _finish_times(bundle.instructions, cpu)
        for user in bundle.users:
            needed = (done.get(value, 0) for instruction in user.instructions for value in instruction.reads)
            user.ready_at = max(user.ready_at, start + max(needed))
            user.waiting_for -= 1
            if not user.waiting_for:
                ready.append(user)
    return ordered
