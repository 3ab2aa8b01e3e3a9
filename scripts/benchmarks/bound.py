"""The fewest cycles in which a core could run the instructions that one call of a build executes.

They are the most that any one resource needs: dispatch, a group of ports, or the longest chain of dependencies
through registers, flags and memory. The costs are the `[bound]` of configs/cpus/FAMILY.toml.
"""

import re
import struct
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from iced_x86 import (
    Decoder,
    FlowControl,
    Instruction,
    InstructionInfoFactory,
    MemorySizeExt,
    Mnemonic,
    OpAccess,
    OpKind,
    Register,
    Register_,
    RegisterExt,
    RflagsBits,
    UsedMemory,
)

from curvebench import host
from curvebench.build.builder import Build
from curvebench.build.headers import SHARED_NAMESPACE, own_namespace
from curvebench.cache import Cache, digest
from curvebench.driver import Driver, Limits
from curvebench.processes import run_tool
from curvebench_scripts.paths import CPUS

CHAIN = "dependency chain"
_STEPPER = Path(__file__).with_name("steps.c")
_STEP = struct.Struct("<16s17Q")  # As in steps.c: the code, its address, the registers.
_MNEMONICS = {value: name.lower() for name, value in vars(Mnemonic).items() if name.isupper()}
_READS = {OpAccess.READ, OpAccess.READ_WRITE, OpAccess.READ_COND_WRITE}
_WRITES = {OpAccess.WRITE, OpAccess.COND_WRITE, OpAccess.READ_WRITE, OpAccess.READ_COND_WRITE}
_FLAGS = (RflagsBits.CF, RflagsBits.OF, RflagsBits.ZF, RflagsBits.SF, RflagsBits.PF)
_FACTORY = InstructionInfoFactory()

Step = tuple[Any, ...]


@dataclass(frozen=True)
class Bound:
    instructions: int
    unknown: int  # Those that the table lacks.
    cycles_by_resource: dict[str, float]

    @property
    def resource(self) -> str:
        return max(self.cycles_by_resource, key=self.cycles_by_resource.__getitem__)

    @property
    def cycles(self) -> float:
        return self.cycles_by_resource[self.resource]


def trace(build: Build, metric: str, message_bytes: int, cache: Cache) -> Iterator[Step]:
    """One call in the program that is timed, on the same kind of inputs."""

    def compile_stepper(directory: Path) -> Path:
        run_tool(["cc", "-O2", _STEPPER, "-o", "steps"], directory)
        return directory / "steps"

    stepper = cache.file(digest("stepper", _STEPPER.read_bytes()), "", compile_stepper)
    operation = build.implementation.operation
    function = operation.metrics[metric]
    lines = run_tool(["nm", "--defined-only", "--portability", build.executable]).splitlines()
    addresses = {name: int(address, 16) for name, _, address, *_ in map(str.split, lines)}
    suffix = function.removeprefix(operation.name)
    start = (
        addresses.get(SHARED_NAMESPACE + suffix) or addresses[own_namespace(build.implementation) + suffix]
    )
    with cache.scratch() as directory:
        wrapper = [str(stepper), str(start - addresses["_start"]), str(directory / "steps")]
        with Driver(build.executable, Limits(600, 0), wrapper) as driver:
            driver.ask("start-timing", host.timing_cpu(), 0, 1, 0)
            driver.ask("repeat", function, message_bytes, 0)
        return _STEP.iter_unpack((directory / "steps").read_bytes())


def _tracked(registers: Iterable[Register_]) -> set[int]:
    """The stack pointer is left out: the core works it out ahead."""
    return {int(RegisterExt.full_register(register)) for register in registers} - {
        Register.NONE,
        Register.RSP,
    }


def _flags(mask: int) -> set[int]:
    """Numbered apart from the registers."""
    return {-flag for flag in _FLAGS if mask & flag}


class _Access:
    """A memory operand."""

    def __init__(self, memory: UsedMemory, instruction: Instruction) -> None:
        self.size = MemorySizeExt.size(memory.memory_size or instruction.memory_size)
        self.displacement = memory.displacement
        terms = [(memory.base, 1), (memory.index, memory.scale)]
        self.registers = _tracked(register for register, _ in terms)
        self.terms = [(2 + RegisterExt.number(r), scale) for r, scale in terms if RegisterExt.is_gpr(r)]

    def address(self, step: Step) -> int:
        address = self.displacement
        for place, scale in self.terms:
            address += step[place] * scale
        return address & (1 << 64) - 1


def _row(instruction: Instruction, table: dict[str, Any]) -> dict[str, Any] | None:
    """None if the table lacks it."""
    name = _MNEMONICS[instruction.mnemonic]
    if name == "lea" and instruction.memory_index == Register.NONE and not instruction.memory_displacement:
        name = "mov"
    return next((row for row in table["instructions"] if re.fullmatch(row["mnemonics"], name)), None)


class _Site:
    """An instruction of the program. An unknown one takes a slot of dispatch, and its results are there at once."""

    def __init__(self, instruction: Instruction, table: dict[str, Any]) -> None:
        info, name, row = (
            _FACTORY.info(instruction),
            _MNEMONICS[instruction.mnemonic],
            _row(instruction, table),
        )
        kinds = [instruction.op_kind(n) for n in range(instruction.op_count)]
        operands = [instruction.op_register(n) for n, kind in enumerate(kinds) if kind == OpKind.REGISTER]
        has_twins = kinds[-2:] == [OpKind.REGISTER] * 2 and operands[-1] == operands[-2]
        is_idiom = has_twins and re.fullmatch(table["idioms"], name)
        costs = row if row and not is_idiom else {}
        # The stepper sees a string instruction once for each element.
        slots = 0 if instruction.is_string_instruction else costs.get("slots", 1)
        self.is_known, self.latency = bool(row), costs.get("latency", 0)
        self.ports = table["vector" if any(map(RegisterExt.is_vector_register, operands)) else "integer"]
        self.is_branch = instruction.flow_control == FlowControl.CONDITIONAL_BRANCH
        self.may_fuse = bool(re.fullmatch(table["fuse_with_branch"], name))

        memory, used = info.used_memory(), info.used_registers() if slots or not row else []
        self.loads = [_Access(m, instruction) for m in memory if row and m.access in _READS]
        self.stores = [_Access(m, instruction) for m in memory if m.access in _WRITES]
        addressing = {register for access in self.loads + self.stores for register in access.registers}
        read = _tracked(u.register for u in used if u.access in _READS and not is_idiom) - addressing
        self.sources = read | _flags(instruction.rflags_read) if row else set()
        self.targets = _tracked(u.register for u in used if u.access in _WRITES)
        self.targets |= _flags(instruction.rflags_written)
        self.ready_at_once = _flags(instruction.rflags_modified & ~instruction.rflags_written)

        self.costs: list[dict[str, float]] = [costs.get("cycles", {}), {"dispatch": slots / table["width"]}]
        if row:
            # An operand that is read and written takes a memory port once.
            self.costs += [
                (self.ports["load"] if m.access in _READS else {})
                | (self.ports["store"] if m.access in _WRITES else {})
                for m in memory
            ]


class _Chain:
    """When each register, flag and word of memory could be ready, on a core with no other limit."""

    def __init__(self) -> None:
        self.registers: dict[int, float] = {}
        self.words: dict[int, float] = {}
        self.length = 0.0

    def _loaded(self, site: _Site, access: _Access, step: Step) -> float:
        start = access.address(step)
        words = range(start >> 3, (start + access.size + 7) >> 3)
        stored = [time for word in words if (time := self.words.get(word)) is not None]
        if stored:  # The core may guess that, and not wait for the address.
            return max(stored) + float(site.ports["forward_latency"])
        times = [self.registers.get(register, 0) for register in access.registers]
        return max(times, default=0) + float(site.ports["load_latency"])

    def run(self, site: _Site, step: Step) -> None:
        registers, time = self.registers, 0.0
        for source in site.sources:
            time = max(time, registers.get(source, 0))
        for access in site.loads:
            time = max(time, self._loaded(site, access, step))
        time += site.latency
        for access in site.stores:
            start = access.address(step)
            end = start + access.size
            for word in range(start >> 3, (end + 7) >> 3):  # Part of a word proves no dependency.
                self.words[word] = time if start <= 8 * word <= end - 8 else 0
        for target in site.targets:
            registers[target] = time
        for target in site.ready_at_once:
            registers[target] = 0
        self.length = max(self.length, time)


def lower_bound(steps: Iterable[Step], family: str) -> Bound:
    cpu = tomllib.loads((CPUS / f"{family}.toml").read_text(encoding="utf-8"))
    table = cpu["bound"] | {"width": cpu["dispatch_width"]}
    sites: dict[int, _Site] = {}
    counts, chain, fused, may_fuse = Counter[_Site](), _Chain(), 0, False
    for step in steps:
        if not (site := sites.get(step[1])):
            site = sites[step[1]] = _Site(Decoder(64, step[0], ip=step[1]).decode(), table)
        counts[site] += 1
        fused += may_fuse and site.is_branch
        may_fuse = site.may_fuse
        chain.run(site, step)
    cycles = {CHAIN: chain.length, "dispatch": -fused / table["width"]}
    for site, count in counts.items():
        for resource, cost in (item for costs in site.costs for item in costs.items()):
            cycles[resource] = cycles.get(resource, 0) + count * cost
    return Bound(counts.total(), sum(count for site, count in counts.items() if not site.is_known), cycles)
