"""Straight-line x86-64 code in single-assignment form, over any number of virtual registers."""

from dataclasses import dataclass, field
from typing import Literal

RegisterKind = Literal["gpr", "xmm", "ymm"]  # A function uses xmm or ymm, never both.
REGISTER_BYTES: dict[RegisterKind, int] = {"gpr": 8, "xmm": 16, "ymm": 32}


@dataclass(frozen=True)
class Memory:
    """`offset` bytes past an argument, by its position, or into the constants or the stack frame.

    Arguments of one `region` (their C type) may be the same object. No other overlap is allowed.
    """

    base: int | Literal["constants", "stack"]
    offset: int
    region: str = ""


@dataclass(frozen=True, eq=False)
class Register:
    """A value. One with a `home` is not computed: it is read from there when it is needed."""

    kind: RegisterKind
    home: Memory | None = None


Operand = Register | int


@dataclass
class Instruction:
    """`opcode sources..., targets...` in AT&T order; an integer source is an immediate."""

    opcode: str
    sources: tuple[Operand, ...] = ()
    targets: tuple[Register, ...] = ()
    tied: bool = False  # Two-address form: the last source is overwritten by the target.
    commutes: bool = False  # The last two sources may change places.
    fused: bool = False  # A multiply-add of (a, b, addend). The allocator picks the form: 132, 213 or 231.
    from_memory: int | None = None  # The position of the source that may be a memory operand.
    preloads: tuple[Register, ...] = ()  # Sources to load and keep, even if they could be read from memory.
    in_rdx: Operand | None = None  # The implicit factor of mulx.
    store: Memory | None = None  # The destination, in place of a target.
    glued: bool = False  # Stays directly after its predecessor, as a carry chain must.
    step: int = -1  # Its entry in a `Tuning`, once it has been interleaved.
    comment: str = ""

    @property
    def reads(self) -> list[Register]:
        """Every value that the instruction needs."""
        return [operand for operand in (*self.sources, self.in_rdx) if isinstance(operand, Register)]


@dataclass
class Function:
    """A System V function without a result. Its arguments are pointers, but for those in `by_value`.

    An argument passed by value is read as `Memory(position, 0)`.

    The body may start with a `loop`, whose targets take its sources, and then those of the later `repeat`.
    The last argument counts the turns. Nothing else that is computed may pass from one turn to the next.
    """

    name: str
    argument_count: int
    by_value: frozenset[int] = frozenset()
    body: list[Instruction] = field(default_factory=list)
    header: list[str] = field(default_factory=list)  # Comment lines: the mathematics and the prototype.


class Constants:
    """The read-only data of one assembly file, each constant once, aligned to its size."""

    def __init__(self) -> None:
        self.words: list[int] = []
        self._homes: dict[tuple[int, ...], Register] = {}

    def register(self, *words: int) -> Register:
        """One 64-bit word, or four as a vector."""
        key = tuple(word % 2**64 for word in words)
        if key not in self._homes:
            self.words += [0] * (-len(self.words) % len(key))
            home = Memory("constants", 8 * len(self.words))
            self._homes[key] = Register("gpr" if len(key) == 1 else "ymm", home)
            self.words += key
        return self._homes[key]
