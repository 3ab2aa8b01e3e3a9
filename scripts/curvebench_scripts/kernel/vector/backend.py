"""Turn a four-lane formula into one scheduled assembly function.

A formula's annotations are its C signature. A parameter is a `Quad`, a `ComplexQuad`, a NamedTuple of those,
a `Table` of any of them, or `Bits`. Stored limbs are carried: see `Radix.stored_range`.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, Generic, TypeVar, get_args, get_origin, get_type_hints

from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.vector.exact import Code, InexactError, Vector
from curvebench_scripts.kernel.vector.limbs import Radix
from curvebench_scripts.kernel.vector.quad import ComplexQuad, Mask, Quad
from curvebench_scripts.machine.code import Constants, Function, Instruction, Memory, Register
from curvebench_scripts.machine.cpu import Cpu
from curvebench_scripts.machine.interleave import Tuning, interleave

CPU_FEATURES = ("avx2", "fma")
Entry = TypeVar("Entry")


@dataclass
class Bits:
    """A secret 64-bit word for each lane, which is used up from the top."""

    code: Code
    register: Register
    taken: int = 0

    @property
    def rest(self) -> Register:
        """What is left, moved to the top."""
        return self.code.emit("vpsllq", self.taken, self.register) if self.taken else self.register

    def take(self) -> Mask:
        """The next bit."""
        mask = Mask(self.code, self.rest)
        self.taken += 1
        return mask


@dataclass(frozen=True)
class Table(Generic[Entry]):
    """An array of entries."""

    kind: type
    entry: Callable[[int], Entry]

    def lookup(self, index: Sequence[Mask]) -> Entry:
        """The entry with this index, most significant bit first, lane by lane. Every entry is read."""

        def choose(options: list[Quad], masks: Sequence[Mask]) -> Quad:
            if not masks:
                return options[0]
            half = len(options) // 2
            return choose(options[:half], masks[1:]).replace_if(masks[0], choose(options[half:], masks[1:]))

        def limb_by_limb(options: Sequence[Quad]) -> Quad:  # This order needs the fewest registers.
            radix, columns = options[0].radix, zip(*(option.limbs for option in options), strict=True)
            return Quad(
                radix,
                tuple(choose([Quad(radix, (x,)) for x in column], index).limbs[0] for column in columns),
            )

        entries = [_quads(self.entry(position)) for position in range(2 ** len(index))]
        chosen: Entry = _assemble(self.kind, map(limb_by_limb, zip(*entries, strict=True)))
        return chosen


def _assemble(kind: type, quads: Iterator[Quad]) -> Any:
    if kind is Quad:
        return next(quads)
    return kind(*(_assemble(member, quads) for member in get_type_hints(kind).values()))


def _quads(value: Any) -> list[Quad]:
    if isinstance(value, Quad):
        return [value]
    members = (value.real, value.imaginary) if isinstance(value, ComplexQuad) else value
    return [quad for member in members for quad in _quads(member)]


def quad_count(kind: type) -> int:
    """The size of a type."""
    return 1 if kind is Quad else sum(map(quad_count, get_type_hints(kind).values()))


def _stored_type(kind: type) -> type:
    return get_args(kind)[0] if get_origin(kind) is Table else kind


def _c_type(kind: type) -> str:
    return (
        "lane_bits" if kind is Bits else re.sub(r"(?<!^)(?=[A-Z])", "_", _stored_type(kind).__name__).lower()
    )


@dataclass(frozen=True)
class QuadKernel:
    """A formula as the C function `void name(result *out, const parameter *...)`. `out` may be a parameter.

    A kernel that `repeats` has no `out`. It applies the formula to its first parameter `turns` times, which
    must be 1 or more, and each turn goes on in the `Bits` where the last one stopped.
    """

    formula: Callable[..., Any]
    repeats: bool = False

    @property
    def name(self) -> str:
        """The C name, before its namespace."""
        return self.formula.__name__

    @property
    def summary(self) -> str:
        """The first line of the formula's docstring."""
        return (self.formula.__doc__ or "").partition("\n")[0]

    @cached_property
    def pointers(self) -> dict[str, type]:
        """What each pointer of the C function points to, the destination first."""
        hints = get_type_hints(self.formula)
        result = hints.pop("return")
        return hints if self.repeats else {"out": result} | hints

    @property
    def prototype(self) -> str:
        """The C declaration, without its semicolon."""
        parameters = [
            f"{'const ' * (i > 0)}{_c_type(kind)} *{name}"
            for i, (name, kind) in enumerate(self.pointers.items())
        ]
        return f"void {self.name}({', '.join(parameters + ['uint64_t turns'] * self.repeats)})"


def declarations(kernels: Sequence[QuadKernel]) -> list[str]:
    """The structs and prototypes of the kernels, for a header that has included quad.h."""
    lines = []
    for record in dict.fromkeys(
        _stored_type(kind) for kernel in kernels for kind in kernel.pointers.values()
    ):
        if record not in {Quad, ComplexQuad, Bits}:
            members = " ".join(f"{_c_type(kind)} {name};" for name, kind in get_type_hints(record).items())
            summary = (record.__doc__ or "").partition("\n")[0]
            lines += [f"// {summary}", f"typedef struct {{ {members} }} {_c_type(record)};"]
    for kernel in kernels:
        namespace = f"#define {kernel.name} CRYPTO_NAMESPACE({kernel.name})"
        lines += ["", f"// {kernel.summary}", namespace, f"{kernel.prototype};"]
    return lines


class _Tracer:
    """Runs a formula on its parameters in memory."""

    def __init__(self, kernel: QuadKernel, radix: Radix, code: Code) -> None:
        self.kernel, self.radix, self.code = kernel, radix, code
        self.loop = Instruction("loop")

    def _register(self, home: Memory, *, loops: bool) -> Register:
        register = Register("ymm", home)
        if loops:
            self.loop.sources += (register,)
            register = Register("ymm")
            self.loop.targets += (register,)
        return register

    def _load(self, kind: type, position: int, index: int = 0) -> Any:
        radix, loops = self.radix, position == 0
        offsets = count(32 * index * quad_count(kind) * radix.count, 32)

        def limb(k: int) -> Vector:
            register = self._register(Memory(position, next(offsets), "quad"), loops=loops)
            return Vector(self.code, register, (radix.stored_range(k),) * 4)

        return _assemble(kind, (Quad(radix, tuple(map(limb, range(radix.count)))) for _ in count()))

    def _argument(self, kind: type, position: int) -> object:
        if kind is Bits:
            return Bits(self.code, self._register(Memory(position, 0, "bits"), loops=self.kernel.repeats))
        if get_origin(kind) is Table:
            return Table(_stored_type(kind), lambda index: self._load(_stored_type(kind), position, index))
        return self._load(kind, position)

    def _stored(self, result: object) -> list[Register]:
        limbs = [(k, limb) for quad in _quads(result) for k, limb in enumerate(quad.limbs)]
        if not all(self.radix.stored_range(k).contains(lane) for k, limb in limbs for lane in limb.ranges):
            message = f"the result of {self.kernel.name} is too large to store: carry() it"
            raise InexactError(message)
        return [limb.register for _, limb in limbs]

    def run(self) -> tuple[list[Instruction], list[Instruction], list[Instruction]]:
        """What comes before the instructions that may be reordered, those, and what comes after."""
        kernel, kinds = self.kernel, list(enumerate(self.kernel.pointers.values()))
        arguments = [self._argument(kind, position) for position, kind in kinds[not kernel.repeats :]]
        results = self._stored(kernel.formula(*arguments))
        stores = [
            Instruction("vmovdqu", (r,), store=Memory(0, 32 * i, "quad")) for i, r in enumerate(results)
        ]
        if not kernel.repeats:
            return [], self.code.needed_for(results) + stores, []
        results += [bits.rest for bits in arguments if isinstance(bits, Bits)]
        return [self.loop], self.code.needed_for(results), [Instruction("repeat", tuple(results)), *stores]


def compile_kernel(
    kernel: QuadKernel, field: PrimeField, cpu: Cpu, constants: Constants, tuning: Tuning
) -> Function:
    """Raises InexactError unless the bounds prove the result exact."""
    before, body, after = _Tracer(kernel, Radix(field), Code(constants)).run()
    kept = [value for instruction in after for value in instruction.reads]
    pointers = len(kernel.pointers)
    return Function(
        kernel.name,
        pointers + kernel.repeats,
        by_value=frozenset({pointers}),
        body=[*before, *interleave(body, cpu, tuning, kept), *after],
        header=[kernel.summary, kernel.prototype],
    )
