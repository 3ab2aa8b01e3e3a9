"""F_{2^m} in a polynomial basis, and its extension by u with u^2 + u + 1 = 0."""

from dataclasses import dataclass
from functools import cached_property

from curvebench_scripts.model.field import Field, Fq


def carryless_product(a: int, b: int) -> int:
    """The product of polynomials over F_2, whose coefficients are the bits. Four bits of b at a time."""
    if a == b:
        return int(f"{a:b}", 4)
    multiples = [0, a]
    for shift in (1, 2, 3):
        multiples += [multiple ^ a << shift for multiple in multiples]
    product = 0
    for digit in f"{b:x}":
        product = product << 4 ^ multiples[int(digit, 16)]
    return product


@dataclass(frozen=True)
class BinaryField(Field):
    """F_2[z] modulo the sum of z^e over the `exponents`, the highest first. `p` is its size, which bounds a part."""

    exponents: tuple[int, ...] = ()

    def __call__(self, real: int, imaginary: int = 0) -> "BinaryElement":
        """The element real + imaginary*u, where bit j of a part is the coefficient of z^j."""
        return BinaryElement(self, self.reduce(real), self.reduce(imaginary))

    @property
    def bits(self) -> int:
        """m."""
        return self.exponents[0]

    @property
    def part_bytes(self) -> int:
        """The encoded size of an element of F_{2^m}."""
        return -(-self.bits // 8)

    def reduce(self, polynomial: int) -> int:
        """The remainder."""
        bits = self.exponents[0]
        while high := polynomial >> bits:
            for exponent in self.exponents:
                polynomial ^= high << exponent
        return polynomial

    def invert(self, polynomial: int) -> int:
        """Euclid's algorithm. Raises ZeroDivisionError for 0."""
        if not polynomial:
            raise ZeroDivisionError
        a, b, a_factor, b_factor = polynomial, sum(1 << e for e in self.exponents), 1, 0
        while a != 1:
            gap = a.bit_length() - b.bit_length()
            if gap < 0:
                a, b, a_factor, b_factor, gap = b, a, b_factor, a_factor, -gap
            a ^= b << gap
            a_factor ^= b_factor << gap
        return a_factor

    def frobenius(self, element: Fq, squarings: int) -> Fq:
        """The power 2^squarings."""
        for _ in range(squarings):
            element *= element
        return element

    @cached_property
    def _root_of_z(self) -> Fq:
        return self.frobenius(self(2), self.bits - 1)

    def sqrt(self, element: Fq) -> Fq:
        """The only root. That of even^2 + z odd^2 is even + sqrt(z) odd, and that of u is u + 1."""
        texts = (f"{part:0{2 * self.bits}b}" for part in element.parts)
        real, imaginary = (self(int(t[1::2], 2)) + self._root_of_z * self(int(t[::2], 2)) for t in texts)
        return real + imaginary * self(1, 1)

    def _number(self, element: Fq) -> int:
        return element.real | element.imaginary << self.bits

    def _element(self, number: int) -> Fq:
        return self(number % self.p, number // self.p)

    @cached_property
    def _echelon(self) -> list[tuple[int, int]]:
        """(f^2 + f, f) for enough f that the former span all such values, with falling degrees."""
        rows: dict[int, tuple[int, int]] = {}
        for position in range(1, self.degree * self.bits):
            root = 1 << position
            value = self._number(self._element(root) ** 2) ^ root
            while row := rows.get(value.bit_length()):
                value, root = value ^ row[0], root ^ row[1]
            rows[value.bit_length()] = value, root
        return sorted(rows.values(), reverse=True)

    def solve(self, element: Fq) -> tuple[Fq, int]:
        """An f and the trace, both linear in the element. Where the trace is 0, f^2 + f is the element."""
        rest, root = self._number(element), 0
        for value, row_root in self._echelon:
            if rest ^ value < rest:
                rest, root = rest ^ value, root ^ row_root
        return self._element(root), int(rest != 0)

    def trace(self, element: Fq) -> int:
        """0 or 1."""
        return self.solve(element)[1]


def binary_field(exponents: list[int], degree: int = 1) -> BinaryField:
    """The field of this modulus. Degree 2 needs an odd m."""
    return BinaryField(2 ** exponents[0], degree, tuple(exponents))


class BinaryElement(Fq):
    """An element of a `BinaryField`. The integers 0 and 1 mix freely with it."""

    __slots__ = ()
    field: BinaryField

    def __repr__(self) -> str:
        return f"{self.real:#x} + {self.imaginary:#x}u" if self.imaginary else hex(self.real)

    def __add__(self, other: Fq | int) -> Fq:
        other = self._lift(other)
        return BinaryElement(self.field, self.real ^ other.real, self.imaginary ^ other.imaginary)

    def __neg__(self) -> Fq:
        return self

    def __mul__(self, other: Fq | int) -> Fq:
        other = self._lift(other)
        low = carryless_product(self.real, other.real)
        if not (self.imaginary or other.imaginary):
            return BinaryElement(self.field, self.field.reduce(low), 0)
        both = carryless_product(self.real ^ self.imaginary, other.real ^ other.imaginary)
        return self.field(low ^ carryless_product(self.imaginary, other.imaginary), both ^ low)

    __radd__ = __sub__ = __add__
    __rmul__ = __mul__

    def conjugate(self) -> Fq:
        """u becomes u + 1."""
        return self.field(self.real ^ self.imaginary, self.imaginary)

    def __truediv__(self, other: Fq | int) -> Fq:
        """Raises ZeroDivisionError for 0."""
        other = self._lift(other)
        if other.imaginary:
            return self * other.conjugate() / (other * other.conjugate())
        return self * self.field(self.field.invert(other.real))

    def sqrt(self) -> Fq:
        """Every element has exactly one."""
        return self.field.sqrt(self)
