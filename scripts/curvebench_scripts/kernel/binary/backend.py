"""A kernel over a binary field as one straight-line function."""

from collections.abc import Iterator

from curvebench_scripts.kernel.binary.algebra import Algebra, ExtensionAlgebra, Value
from curvebench_scripts.kernel.binary.lanes import HIGH, LOW, Lanes, Part
from curvebench_scripts.kernel.binary.layout import Layout
from curvebench_scripts.kernel.binary.polynomials import polynomials
from curvebench_scripts.kernel.formula import Element, Flag, Kernel, c_type, members
from curvebench_scripts.machine.code import Constants, Function, Instruction, Memory, Register, RegisterKind
from curvebench_scripts.machine.cpu import Cpu
from curvebench_scripts.machine.interleave import Tuning, interleave

CPU_FEATURES: dict[RegisterKind, tuple[str, ...]] = {
    "xmm": ("avx", "pclmulqdq"),
    "ymm": ("avx2", "pclmulqdq", "vpclmulqdq"),
}


class _Lowering:
    def __init__(self, kernel: Kernel, layout: Layout, constants: Constants, kind: RegisterKind) -> None:
        self.kernel, self.layout = kernel, layout
        self.code = polynomials(layout, constants, kind)
        self.lanes = Lanes(self.code)
        self.algebra = (ExtensionAlgebra if layout.degree == 2 else Algebra)(self.lanes)
        self.fills_a_register = kind == "ymm" and layout.degree == 2 and layout.registers == 1
        self.positions = {name: position for position, name in enumerate(kernel.c_parameters)}
        self.values: dict[Element, Value] = {}

    def _homes(self, parameter: str, member: str) -> list[list[Memory]]:
        """Of each 128 bits of each part."""
        kind, count = self.kernel.c_parameters[parameter], self.layout.registers
        start = self.layout.element_bytes * members(kind).index(member)
        offsets = [
            [start + 16 * (part * count + i) for i in range(count)] for part in range(self.layout.degree)
        ]
        return [
            [Memory(self.positions[parameter], offset, c_type(kind)) for offset in row] for row in offsets
        ]

    def _load(self, homes: list[list[Memory]]) -> Value:
        if self.fills_a_register:
            whole = (Register("ymm", homes[0][0]),)
            return Value((Part(whole, LOW), Part(whole, HIGH)))

        def load(home: Memory) -> Register:
            register = Register(self.code.kind, home)
            return register if self.code.kind == "xmm" else self.code.emit("vbroadcasti128", register)

        return Value(tuple(Part(tuple(map(load, row))) for row in homes))

    def _stores(self, value: Value, homes: list[list[Memory]]) -> Iterator[Instruction]:
        if self.fills_a_register:
            yield Instruction(
                "vmovdqu", self.lanes.side_by_side(*value.parts)[0].registers, store=homes[0][0]
            )
            return
        for part, row in zip(value.parts, homes, strict=True):
            for register, home in zip(part.registers, row, strict=True):
                if self.code.kind == "xmm":
                    yield Instruction("vmovdqu", (register,), store=home)
                else:
                    yield Instruction("vextracti128", (int(part.lanes == HIGH), register), store=home)

    def _select(self, flag: Flag, if_set: Value, otherwise: Value) -> Value:
        code = self.code
        bit = Register(code.kind, Memory(self.positions[flag.name], 0))
        mask = code.emit(
            "vpsubq", code.emit("vpbroadcastq" if code.kind == "ymm" else "vmovddup", bit), code.constant(0)
        )
        difference = self.algebra.add(if_set, otherwise)
        return self.algebra.add(
            otherwise, Value(tuple(self.lanes.masked(part, mask) for part in difference.parts))
        )

    def _compute(self, step: Element) -> Value:
        algebra = self.algebra
        operands = [self.values[operand] for operand in step.operands]
        match step.operation, operands:
            case "input", _:
                return self._load(self._homes(*step.source))
            case "constant", _:
                return Value(
                    tuple(Part(self.code.element(part)) for part in self.layout.stored_parts(step.value))
                )
            case "add", [a, b]:
                return algebra.add(a, b)
            case "mul", [a, _] if step.operands[1].operation == "constant":
                return algebra.scale(a, step.operands[1].value)
            case "mul", [a, b]:
                return algebra.multiply(a, b)
            case "sqr", [a]:
                return algebra.square(a)
            case "conj", [a]:
                return Value(a.parts[::-1])
            case "lane", [a, b]:
                return algebra.side_by_side(a, b)[step.value[0]]
            case "select", [a, b] if step.flag:
                return self._select(step.flag, a, b)
        message = f"{self.kernel.name}: a hot kernel over a binary field has no such {step.operation}"
        raise ValueError(message)

    def body(self) -> list[Instruction]:
        """In the formula's order."""
        kernel = self.kernel
        needed_reduced = {
            operand for step in kernel.steps if step.operation != "add" for operand in step.operands
        }
        needed_reduced |= set(kernel.outputs.values())
        for step in kernel.steps:
            value = self._compute(step)
            self.values[step] = self.algebra.reduced(value) if step in needed_reduced else value
        stores = [
            store
            for member, result in kernel.outputs.items()
            for store in self._stores(self.values[result], self._homes(kernel.destination, member))
        ]
        return self.code.needed_for([value for store in stores for value in store.reads]) + stores


def _stores_after_broadcasts(body: list[Instruction]) -> list[Instruction]:
    """The result may overwrite an operand, and the allocator cannot rescue one that must be read from memory."""
    last = max(
        (i for i, instruction in enumerate(body) if instruction.opcode == "vbroadcasti128"), default=-1
    )
    return sorted(body[: last + 1], key=lambda instruction: bool(instruction.store)) + body[last + 1 :]


def compile_kernel(
    kernel: Kernel, layout: Layout, kind: RegisterKind, cpu: Cpu, constants: Constants, tuning: Tuning
) -> Function:
    """For 128-bit (xmm) or 256-bit (ymm) registers."""
    body = interleave(_Lowering(kernel, layout, constants, kind).body(), cpu, tuning, [])
    parameters = list(kernel.c_parameters.values())
    return Function(
        kernel.name,
        len(parameters),
        by_value=frozenset(position for position, parameter in enumerate(parameters) if parameter is Flag),
        body=_stores_after_broadcasts(body),
        header=[f"{kernel.summary} {kernel.cost}.", kernel.prototype],
    )
