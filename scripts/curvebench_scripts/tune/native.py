"""The C side of the search: the annealer, and the timer that judges its proposals."""

import ctypes
import subprocess
from ctypes import Structure, c_double, c_float, c_int16, c_int32, c_uint64
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random, shuffle
from statistics import fmean, quantiles
from tempfile import TemporaryDirectory
from time import monotonic, sleep

from curvebench_scripts.machine.assembly import assembly_file
from curvebench_scripts.machine.code import Constants, Function, Instruction
from curvebench_scripts.machine.cpu import Cpu
from curvebench_scripts.machine.interleave import arranged, digest_of

Steps = tuple[int, ...]
_MAX_VALUES = 8192  # As in model.h.
_SAMPLES, _PATIENCE_SECONDS, _PAUSE_SECONDS, _CALIBRATION_SECONDS = 100, 60, 0.002, 3


class _Operation(Structure):
    _scalars = "target from_memory commutes fused latency pipes micro_operations written_at preloads"
    _fields_ = (
        ("source", c_int16 * 3),
        *((name, c_int16) for name in _scalars.split()),
        ("next_use", c_int16 * 3),
    )


class _Problem(Structure):
    _fields_ = (
        *(
            (name, c_int32)
            for name in ("dispatch_width", "scheduler_size", "load_ports", "load_latency", "forward_latency")
        ),
        *((name, c_float) for name in ("load_cost", "store_cost")),
        ("edge_count", c_int32),
        *((name, c_int32 * 16) for name in ("edge_start", "edge_end")),
        *((name, c_int32) for name in ("length", "inputs", "value_count", "first", "last", "sweeps")),
        ("temperature", c_float),
        ("random", c_uint64),
    )


def _library(source: Path) -> ctypes.CDLL:
    with TemporaryDirectory() as directory:
        path = Path(directory, "library.so")
        flags = ["-O2", "-shared", "-fPIC", "-DCRYPTO_NAMESPACE(x)=x"]
        subprocess.run(["cc", *flags, source, "-lm", "-o", path], check=True)
        return ctypes.CDLL(str(path))


@cache
def _tool(source: str) -> ctypes.CDLL:
    return _library(Path(__file__).with_name(source))


def idle_dispatch_width() -> int:
    """The instructions that this core dispatches in a cycle at its best moments, when its other thread is idle."""
    probe, deadline = _tool("timer.c").dispatch_rate, monotonic() + _CALIBRATION_SECONDS
    probe.restype = c_double
    rates: list[float] = []
    while monotonic() < deadline or len(rates) < 1000:
        rates += [probe() for _ in range(20)]
        sleep(0.002)
    return max(int(quantiles(rates, n=100)[-1] + 0.25), 1)


class Subject:
    """A function whose interleaved instructions may take any order that respects the flow of data."""

    def __init__(self, function: Function, constants: Constants, cpu: Cpu) -> None:
        self.function, self.constants, self.cpu = function, constants, cpu
        movable = [instruction for instruction in function.body if instruction.step >= 0]
        self.start: Steps = tuple(instruction.step for instruction in movable)
        self.written = sorted(movable, key=lambda instruction: instruction.step)
        self.digest = digest_of(self.written)
        self.before = [instruction for instruction in function.body if instruction.opcode == "loop"]
        self.after = function.body[len(self.before) + len(movable) :]
        inputs = dict.fromkeys(
            value for i in function.body[len(self.before) :] for value in i.reads if value.home
        )
        computed = (value for instruction in function.body for value in instruction.targets)
        self.inputs, self.numbers = len(inputs), {value: n for n, value in enumerate((*inputs, *computed))}
        if len(self.numbers) > _MAX_VALUES:
            message = f"{function.name} has more than {_MAX_VALUES} values: split it"
            raise ValueError(message)
        self.operations = [self._operation(*numbered) for numbered in enumerate(self.written)]

    def _operation(self, position: int, instruction: Instruction) -> _Operation:
        timing, reads = self.cpu.timings[instruction.opcode], instruction.reads
        pipes = self.cpu.pipes[timing.unit]
        immediates = len(instruction.sources) - len(reads)
        return _Operation(
            source=(*(self.numbers[value] for value in reads), -1, -1, -1)[:3],
            target=self.numbers[instruction.targets[0]] if instruction.targets else -1,
            from_memory=-1 if instruction.from_memory is None else instruction.from_memory - immediates,
            commutes=instruction.commutes,
            fused=instruction.fused,
            latency=round(timing.latency),
            pipes=sum(1 << pipe for pipe in pipes),
            micro_operations=1 if timing.unit == "load" else round(timing.occupancy * len(pipes)),
            written_at=position,
        )

    def annealed(self, steps: Steps, region: range, sweeps: int, rng: Random) -> Steps:
        """Changes only the region. The model's uncertain parameters are drawn at random, for variety."""
        code = (_Operation * len(steps))(*(self.operations[step // 8] for step in steps))
        for operation, step in zip(code, steps, strict=True):
            operation.preloads = step % 8
        edge = (self.before[0].targets, self.after[0].reads) if self.before else ((), ())
        problem = _Problem(
            dispatch_width=self.cpu.dispatch_width,
            scheduler_size=rng.randint(20, 52),
            **self.cpu.memory,
            load_cost=rng.uniform(0.03, 0.2),
            store_cost=rng.uniform(0.3, 1.2),
            edge_count=len(edge[0]),
            edge_start=tuple(self.numbers[value] for value in edge[0]),
            edge_end=tuple(self.numbers[value] for value in edge[1]),
            length=len(steps),
            inputs=self.inputs,
            value_count=len(self.numbers),
            first=region.start,
            last=region.stop,
            sweeps=sweeps,
            temperature=rng.uniform(0.03, 0.15),
            random=rng.getrandbits(64),
        )
        _tool("anneal.c").anneal(ctypes.byref(problem), code)
        return tuple(8 * op.written_at + op.preloads * self._may_preload(op.written_at) for op in code)

    def _may_preload(self, position: int) -> bool:
        """A broadcast reads less than a register, and only from memory."""
        return self.cpu.timings[self.written[position].opcode].unit != "load"

    def cycles(self, candidates: list[Steps]) -> list[float]:
        """For each, a mean of the quicker samples in which the core's other thread was idle.

        A mean resolves less than one step of the time-stamp counter, which a quantile cannot.
        """
        bodies = ([*self.before, *arranged(self.written, steps), *self.after] for steps in candidates)
        functions = [replace(self.function, name=f"candidate{n}", body=body) for n, body in enumerate(bodies)]
        with TemporaryDirectory() as directory:
            source = Path(directory, "candidates.S")
            text = assembly_file(functions, self.constants).replace(".hidden", "//")
            # Each at the start of a page: where code lies changes its speed a little.
            source.write_text(text.replace(".globl", ".p2align 12\n.globl"), encoding="utf-8")
            library = _library(source)
        pointers = len(set(range(self.function.argument_count)) - self.function.by_value)
        in_place = any(value.home and value.home.base == 0 for i in self.function.body for value in i.reads)
        samples: list[list[float]] = [[] for _ in functions]
        result, deadline = (c_double * 2)(), monotonic() + _PATIENCE_SECONDS
        while pending := [pair for pair in zip(functions, samples, strict=True) if len(pair[1]) < _SAMPLES]:
            shuffle(pending)  # The first after a pause is timed at another clock rate.
            for function, taken in pending:
                _tool("timer.c").sample(result, library[function.name], pointers, bool(self.before), in_place)
                if result[1] > 0.87 * self.cpu.dispatch_width:
                    taken.append(result[0])
                    deadline = monotonic() + _PATIENCE_SECONDS
            if monotonic() > deadline:
                message = f"this core never dispatches as an idle {self.cpu.name} does: tune on a quiet one"
                raise TimeoutError(message)
            if monotonic() > deadline - _PATIENCE_SECONDS + _PAUSE_SECONDS:
                sleep(_PAUSE_SECONDS)
        return [fmean(sorted(taken)[_SAMPLES // 10 : _SAMPLES // 2]) for taken in samples]
