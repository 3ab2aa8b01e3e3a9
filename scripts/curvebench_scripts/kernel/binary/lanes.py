"""Elements of F_{2^m} in the two 128-bit lanes of 256-bit registers.

An operation always works on both lanes. Where two elements lie side by side and the same is done to each, the
builder finds the second computation already made. In 128-bit registers every element counts as in both lanes.
"""

from dataclasses import dataclass, replace

from curvebench_scripts.kernel.binary.polynomials import Polynomials, Registers
from curvebench_scripts.machine.code import Register

LOW, HIGH, BOTH = 1, 2, 3


@dataclass(frozen=True)
class Part:
    """An element of F_{2^m}, and the lanes of the registers that hold it."""

    registers: Registers
    lanes: int = BOTH
    unreduced: bool = False


class Lanes:
    """Field operations on parts. A product stays unreduced until something needs it reduced."""

    def __init__(self, code: Polynomials) -> None:
        self.code = code
        self._swapped: dict[Register, Register] = {}

    def reduced(self, a: Part) -> Part:
        """The same element."""
        return Part(self.code.reduce(a.registers), a.lanes) if a.unreduced else a

    def _swap(self, a: Part) -> Part:
        for register in a.registers:
            if register not in self._swapped:
                swapped = self.code.emit("vperm2i128", 0x01, register, register)
                self._swapped |= {register: swapped, swapped: register}
        return Part(tuple(self._swapped[register] for register in a.registers), a.lanes ^ BOTH)

    def _aligned(self, a: Part, b: Part) -> tuple[Registers, Registers, int]:
        """Both reduced and in the same lanes. The one that moves is one that has moved before, or the older."""
        a, b = self.reduced(a), self.reduced(b)
        if not a.lanes & b.lanes:
            a_cost, b_cost = (
                (r not in self._swapped, self.code.depth(r)) for r in (a.registers[0], b.registers[0])
            )
            a, b = (self._swap(a), b) if a_cost < b_cost else (a, self._swap(b))
        return a.registers, b.registers, a.lanes & b.lanes

    def add(self, a: Part, b: Part) -> Part:
        """The sum of two neighbours comes out in both lanes."""
        if a.unreduced and b.unreduced and a.lanes & b.lanes:
            return Part(self.code.add(a.registers, b.registers), a.lanes & b.lanes, unreduced=True)
        x, y, lanes = self._aligned(a, b)
        return Part(self.code.add(x, y), BOTH if self._swapped.get(x[0]) is y[0] else lanes)

    def multiply(self, a: Part, b: Part) -> Part:
        """Unreduced."""
        x, y, lanes = self._aligned(a, b)
        return Part(self.code.multiply(x, y), lanes, unreduced=True)

    def square(self, a: Part) -> Part:
        """Reduced."""
        return Part(self.code.square(self.reduced(a).registers), a.lanes)

    def scale(self, a: Part, factor: int) -> Part:
        """Times a constant."""
        return a if factor == 1 else Part(self.code.scale(self.reduced(a).registers, factor), a.lanes)

    def masked(self, a: Part, mask: Register) -> Part:
        """The element where the mask is all ones, and 0 where it is 0."""
        a = self.reduced(a)
        return replace(a, registers=tuple(self.code.emit("vpand", x, mask) for x in a.registers))

    def side_by_side(self, a: Part, b: Part) -> tuple[Part, Part]:
        """a in the low lane and b in the high lane of the same registers."""
        a, b = self.reduced(a), self.reduced(b)
        if self.code.kind == "xmm" or (a.registers == b.registers and a.lanes & LOW and b.lanes & HIGH):
            return a, b
        if a.registers == b.registers and a.lanes != b.lanes:
            return self._swap(a), self._swap(b)
        selector = (0 if a.lanes & LOW else 1) + (0x30 if b.lanes & HIGH else 0x20)
        opcode, immediate = ("vpblendd", 0xF0) if selector == 0x30 else ("vperm2i128", selector)
        both = tuple(
            self.code.emit(opcode, immediate, y, x) for x, y in zip(a.registers, b.registers, strict=True)
        )
        return Part(both, LOW), Part(both, HIGH)

    def everywhere(self, a: Part) -> Part:
        """The element in both lanes."""
        if a.lanes == BOTH:
            return a
        a = self.reduced(a)
        swapped = self._swap(a)
        low, high = (a, swapped) if a.lanes == LOW else (swapped, a)
        return Part(self.side_by_side(low, high)[0].registers)
