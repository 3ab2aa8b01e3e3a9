"""How an element of a binary field lies in memory; arith/binary/field.h says the same in C."""

from dataclasses import dataclass

from curvebench_scripts.kernel.formula import Pair
from curvebench_scripts.kernel.portable import words_initializer


@dataclass(frozen=True)
class Layout:
    """F_2[z] modulo the sum of z^e over the `exponents`, or with `degree` 2 its extension by u^2 = u + 1.

    A part is any polynomial of `words` words, padded to whole 128-bit registers. The two parts of the
    extension are the coefficients of u and u^2, a normal basis: squaring and conjugation just swap them.
    """

    exponents: tuple[int, ...]
    degree: int = 1

    def __post_init__(self) -> None:
        if self.fold.bit_length() > 64 * (self.words - 1) + 1 or not self.exponents[0] % 64:
            message = "the modulus must leave a gap of one word below its top term, and a spare bit"
            raise ValueError(message)

    @property
    def words(self) -> int:
        """Of a part, without padding."""
        return -(-self.exponents[0] // 64)

    @property
    def registers(self) -> int:
        """Of a part."""
        return -(-self.words // 2)

    @property
    def element_bytes(self) -> int:
        """The size of an `fe`."""
        return 16 * self.registers * self.degree

    @property
    def fold(self) -> int:
        """A short polynomial that equals z^(64 words) in the field."""
        return sum(1 << e for e in self.exponents[1:]) << 64 * self.words - self.exponents[0]

    def stored_parts(self, value: Pair) -> tuple[int, ...]:
        """Those of value[0] + value[1]*u."""
        return (value[0] ^ value[1], value[0]) if self.degree == 2 else (value[0],)

    def to_memory(self, value: Pair) -> int:
        """An `fe`, as a little-endian number."""
        return sum(part << 128 * self.registers * i for i, part in enumerate(self.stored_parts(value)))

    def from_memory(self, number: int) -> Pair:
        """The reverse, for any words. The parts are not reduced."""
        first, second = ((number >> 128 * self.registers * i) % (1 << 64 * self.words) for i in range(2))
        return (second, first ^ second) if self.degree == 2 else (first, 0)

    def initializer(self, value: Pair) -> str:
        """An `fe` in C."""
        return "{" + words_initializer(self.to_memory(value), self.element_bytes // 8) + "}"
