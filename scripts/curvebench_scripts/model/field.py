"""F_p and F_p(i) on GMP integers."""

from dataclasses import dataclass
from itertools import count
from random import Random

from gmpy2 import invert, legendre, mpz, powmod


def sqrt_mod(square: int, p: int) -> int | None:
    """A square root modulo an odd prime, if there is one (Tonelli and Shanks)."""
    if legendre(square, p) != 1:
        return None if square % p else 0
    twos = ((p - 1) & (1 - p)).bit_length() - 1
    odd = (p - 1) >> twos
    unity = powmod(next(n for n in count(2) if legendre(n, p) == -1), odd, p)
    root, error = powmod(square, (odd + 1) // 2, p), powmod(square, odd, p)
    for level in reversed(range(twos - 1)):
        if powmod(error, 1 << level, p) != 1:
            root, error = root * unity % p, error * unity * unity % p
        unity = unity * unity % p
    return int(root)


@dataclass(frozen=True)
class Field:
    """F_p, or with `degree` 2 and p = 3 mod 4, F_p(i) with i^2 = -1."""

    p: int
    degree: int = 1

    def __call__(self, real: int, imaginary: int = 0) -> "Fq":
        """The element real + imaginary*i."""
        return Fq(self, mpz(real), mpz(imaginary))

    @property
    def part_bytes(self) -> int:
        """The encoded size of an element of F_p."""
        return -(-self.p.bit_length() // 8)

    @property
    def element_bytes(self) -> int:
        """The encoded size of an element."""
        return self.degree * self.part_bytes

    def decode(self, data: bytes) -> "Fq | None":
        """Little-endian parts, the real one first; None unless each is below p."""
        size = self.part_bytes
        parts = [int.from_bytes(data[start : start + size], "little") for start in range(0, len(data), size)]
        return self(*parts) if max(parts) < self.p else None

    def random(self, rng: Random) -> "Fq":
        """A uniform element."""
        return self(*(rng.randrange(self.p) for _ in range(self.degree)))


class Fq:
    """An element of a `Field`. Integers mix freely with it."""

    __slots__ = ("field", "imaginary", "real")

    def __init__(self, field: Field, real: int, imaginary: int) -> None:
        self.field = field
        self.real = real % field.p
        self.imaginary = imaginary % field.p

    def _lift(self, other: "Fq | int") -> "Fq":
        return other if isinstance(other, Fq) else self.field(other)

    @property
    def parts(self) -> tuple[int, int]:
        """The real and the imaginary part, from 0 to p - 1."""
        return int(self.real), int(self.imaginary)

    def __repr__(self) -> str:
        return f"{self.real} + {self.imaginary}i" if self.imaginary else str(self.real)

    def __bytes__(self) -> bytes:
        return b"".join(
            part.to_bytes(self.field.part_bytes, "little") for part in self.parts[: self.field.degree]
        )

    def __bool__(self) -> bool:
        return bool(self.real or self.imaginary)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Fq | int):
            return NotImplemented
        other = self._lift(other)
        return self.real == other.real and self.imaginary == other.imaginary

    def __hash__(self) -> int:
        return hash(self.parts)

    def __add__(self, other: "Fq | int") -> "Fq":
        return Fq(self.field, self.real + other.real, self.imaginary + _imaginary(other))

    def __sub__(self, other: "Fq | int") -> "Fq":
        return Fq(self.field, self.real - other.real, self.imaginary - _imaginary(other))

    def __rsub__(self, other: int) -> "Fq":
        return -self + other

    def __neg__(self) -> "Fq":
        return Fq(self.field, -self.real, -self.imaginary)

    def __mul__(self, other: "Fq | int") -> "Fq":
        a, b, c, d = self.real, self.imaginary, other.real, _imaginary(other)
        return Fq(self.field, a * c - b * d, a * d + b * c)

    __radd__ = __add__
    __rmul__ = __mul__

    def conjugate(self) -> "Fq":
        """The p-th power."""
        return Fq(self.field, self.real, -self.imaginary)

    def __truediv__(self, other: "Fq | int") -> "Fq":
        """Raises ZeroDivisionError for 0."""
        other = self._lift(other)
        return (
            self
            * other.conjugate()
            * Fq(self.field, invert(other.real**2 + other.imaginary**2, self.field.p), 0)
        )

    def __rtruediv__(self, other: int) -> "Fq":
        return self._lift(other) / self

    def __pow__(self, exponent: int) -> "Fq":
        if exponent <= 0:
            return 1 / self**-exponent if exponent else self.field(1)
        power = self
        for bit in bin(exponent)[3:]:
            power = power * power * self if bit == "1" else power * power
        return power

    @property
    def is_odd(self) -> bool:
        """The parity of the first part that is not zero. It tells x from -x."""
        return bool((self.real or self.imaginary) % 2)

    def sqrt(self) -> "Fq | None":
        """The square root that is not odd, if there is one."""
        field, p = self.field, self.field.p
        if field.degree == 1:
            candidates = [field(sqrt_mod(self.real, p) or 0)]
        else:
            norm_root = sqrt_mod(self.real**2 + self.imaginary**2, p) or 0
            reals = [sqrt_mod((self.real + s) * (p + 1) // 2, p) for s in (norm_root, -norm_root)]
            candidates = [field(x, self.imaginary * invert(2 * x, p)) for x in reals if x]
            candidates.append(field(0, sqrt_mod(-self.real, p) or 0))
        return next((-root if root.is_odd else root for root in candidates if root * root == self), None)


def _imaginary(number: Fq | int) -> int:
    return number.imaginary if isinstance(number, Fq) else 0
