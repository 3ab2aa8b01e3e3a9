"""Turn a four-lane formula into one scheduled assembly function.

A formula's annotations are its C signature. A parameter is `Bits`, or one of the types of records.py.
Stored limbs are carried: see `Radix.stored_range`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from typing import Any, get_args, get_origin, get_type_hints

from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.vector import records
from curvebench_scripts.kernel.vector.exact import Code, InexactError, Vector
from curvebench_scripts.kernel.vector.limbs import Radix
from curvebench_scripts.kernel.vector.quad import Mask
from curvebench_scripts.machine.code import Constants, Function, Instruction, Memory, Register
from curvebench_scripts.machine.cpu import Cpu
from curvebench_scripts.machine.interleave import Tuning, interleave

CPU_FEATURES = ("avx2", "fma")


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

    def take_many(self, count: int) -> list[Mask]:
        """The next bits, in order."""
        return [self.take() for _ in range(count)]


def _c_type(kind: Any) -> str:
    return "lane_bits" if kind is Bits else records.c_type(kind)


@dataclass(frozen=True)
class QuadKernel:
    """A formula as the C function `void name(result *out, const parameter *...)`. `out` may be a parameter of its type.

    A kernel that `repeats` has no `out`. It applies the formula to its first parameter `turns` times, which
    must be 1 or more, and each turn goes on in the `Bits` where the last one stopped.
    """

    formula: Callable[..., Any]
    repeats: bool = False
    rename: str = ""

    @property
    def name(self) -> str:
        """The C name, before its namespace."""
        return self.rename or self.formula.__name__

    @property
    def summary(self) -> str:
        """The first line of the formula's docstring."""
        return (self.formula.__doc__ or "").partition("\n")[0]

    @cached_property
    def pointers(self) -> dict[str, Any]:
        """What each pointer of the C function points to, the destination first."""
        hints = get_type_hints(self.formula)
        result = hints.pop("return")
        return hints if self.repeats else {"out": result} | hints

    @property
    def prototype(self) -> str:
        """The C declaration, without its semicolon."""
        parameters = [
            f"{'const ' * (position > 0)}{_c_type(kind)} *{name}"
            for position, (name, kind) in enumerate(self.pointers.items())
        ]
        return f"void {self.name}({', '.join(parameters + ['uint64_t turns'] * self.repeats)})"


def declarations(kernels: Sequence[QuadKernel]) -> list[str]:
    """The structs and prototypes of the kernels, for a header that has included quad.h."""
    kinds = (kind for kernel in kernels for kind in kernel.pointers.values())
    stored = (get_args(kind)[0] if get_origin(kind) is records.Table else kind for kind in kinds)
    lines = []
    for record in dict.fromkeys(get_origin(kind) or kind for kind in stored):
        if hasattr(record, "_fields"):
            members = " ".join(f"{_c_type(kind)} {name};" for name, kind in records.members(record).items())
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

    def _read(self, position: int, region: str, index: int, limb: int) -> Vector:
        register = self._register(Memory(position, 32 * index, region), loops=position == 0)
        return Vector(self.code, register, (self.radix.stored_range(limb % self.radix.count),) * 4)

    def _argument(self, kind: Any, position: int) -> object:
        if kind is Bits:
            return Bits(self.code, self._register(Memory(position, 0, "bits"), loops=self.kernel.repeats))
        read = partial(self._read, position, _c_type(kind))
        if get_origin(kind) in {records.Table, records.SharedTable}:
            return get_origin(kind)(get_args(kind)[0], self.radix, read)
        return records.assemble(kind, self.radix, (read(index, index) for index in count()))

    def _stored(self, result: object) -> list[Register]:
        limbs = records.limbs_of(result)
        for index, limb in enumerate(limbs):
            if not all(map(self.radix.stored_range(index % self.radix.count).contains, limb.ranges)):
                message = f"the result of {self.kernel.name} is too large to store: carry() it"
                raise InexactError(message)
        return [limb.register for limb in limbs]

    def run(self) -> tuple[list[Instruction], list[Instruction], list[Instruction]]:
        """What comes before the instructions that may be reordered, those, and what comes after."""
        kernel, kinds = self.kernel, list(enumerate(self.kernel.pointers.values()))
        arguments = [self._argument(kind, position) for position, kind in kinds[not kernel.repeats :]]
        results, region = self._stored(kernel.formula(*arguments)), _c_type(kinds[0][1])
        stores = [
            Instruction("vmovdqu", (r,), store=Memory(0, 32 * i, region)) for i, r in enumerate(results)
        ]
        if not kernel.repeats:
            return [], _with_stores(self.code.needed_for(results), stores), []
        results += [bits.rest for bits in arguments if isinstance(bits, Bits)]
        return [self.loop], self.code.needed_for(results), [Instruction("repeat", tuple(results)), *stores]


def _with_stores(body: list[Instruction], stores: list[Instruction]) -> list[Instruction]:
    """Each store directly after the instruction that computes its value."""
    computed_at = {instruction.targets[0]: position for position, instruction in enumerate(body)}
    return sorted(body + stores, key=lambda i: computed_at.get(i.reads[0] if i.store else i.targets[0], 0))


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
