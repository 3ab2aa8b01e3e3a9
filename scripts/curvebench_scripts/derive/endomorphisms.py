"""Endomorphisms, with their constants and eigenvalues."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from curvebench_scripts.model.field import Field, Fq, sqrt_mod
from curvebench_scripts.model.group import Group, Point


def roots_of_unity(modulus: int, order: int) -> list[int]:
    """The elements whose order divides `order`, modulo a prime that is 1 modulo it; in increasing order."""
    if (modulus - 1) % order:
        message = f"{modulus} is not 1 modulo {order}"
        raise ValueError(message)
    roots, base = {1}, 1
    while len(roots) < order:
        base += 1
        root = pow(base, (modulus - 1) // order, modulus)
        roots |= {known * root**power % modulus for known in roots for power in range(order)}
    return sorted(roots)


def quadratic_roots(modulus: int, trace: int, norm: int) -> list[int]:
    """The roots of w^2 - trace*w + norm modulo a prime."""
    root = sqrt_mod(trace**2 - 4 * norm, modulus)
    return [] if root is None else sorted((trace + s) * pow(2, -1, modulus) % modulus for s in (root, -root))


class Endomorphism(ABC):
    """A map of a group to itself."""

    @abstractmethod
    def __call__(self, point: Point) -> Point:
        """The image of a point of the subgroup other than the identity."""

    @abstractmethod
    def candidates(self, order: int) -> list[int]:
        """The roots of the map's characteristic polynomial modulo the order."""

    def eigenvalue(self, group: Group) -> int:
        """The scalar by which the map acts on the subgroup."""
        image = self(group.generator)
        for candidate in self.candidates(group.order):
            if group.multiply_base(candidate) == image:
                return candidate
        message = f"{self} is no endomorphism of this curve: check the curve's definition"
        raise ValueError(message)


@dataclass(frozen=True)
class Scaling(Endomorphism):
    """(x, y) -> (cx x, cy y), after conjugating both if `conjugates`. Its `period`-th power is the identity."""

    cx: Fq
    cy: Fq
    conjugates: bool
    period: int

    def __call__(self, point: Point) -> Point:
        x, y = (coordinate.conjugate() if self.conjugates else coordinate for coordinate in point)
        return self.cx * x, self.cy * y

    def candidates(self, order: int) -> list[int]:
        """Roots of unity."""
        return roots_of_unity(order, self.period)

    def power(self, exponent: int) -> "Scaling":
        """The map applied several times."""
        cx, cy = self.cx, self.cy
        for _ in range(exponent - 1):
            cx, cy = self((cx, cy))
        return Scaling(cx, cy, self.conjugates and exponent % 2 == 1, self.period)


def cube_root_map(field: Field) -> Scaling:
    """The GLV map of a curve with j = 0, from the smaller cube root of 1."""
    return Scaling(field(roots_of_unity(field.p, 3)[1]), field(1), conjugates=False, period=3)


def edwards_gls_map(u: Fq) -> Scaling:
    """The GLS map of an Edwards curve over F_p, twisted by the non-square u."""
    return Scaling(u ** ((u.field.p - 1) // 2), u.field(1), conjugates=True, period=4)


def sextic_twist_map(u: Fq, unit: Fq | int, period: int) -> Scaling:
    """Frobenius carried to y^2 = x^3 + b u, and composed with the automorphism of a sixth root of 1."""
    w = unit * u ** ((1 - u.field.p) // 6)
    return Scaling(w**2, w**3, conjugates=True, period=period)


@dataclass(frozen=True)
class EdwardsSqrtMinusTwo(Endomorphism):
    """The map of degree 2 on the curve with a = -1, d = -3 + 2 sqrt2. Its square is -2."""

    sqrt2: Fq

    @property
    def constants(self) -> tuple[Fq, Fq, Fq, Fq]:
        """c1 to c4 in (x (c1 y^2 + c2) / y, (y^2 + c3) / (c4 y^2 - 1))."""
        i, s = self.sqrt2.field(0, 1), self.sqrt2
        return i * (1 - s / 2), -i * (1 + s / 2), -1 - s, 1 - s

    def __call__(self, point: Point) -> Point:
        (x, y), (c1, c2, c3, c4) = point, self.constants
        return x * (c1 * y**2 + c2) / y, (y**2 + c3) / (c4 * y**2 - 1)

    def candidates(self, order: int) -> list[int]:
        """The square roots of -2."""
        return quadratic_roots(order, 0, 2)


@dataclass(frozen=True)
class EdwardsInvertingGls(Endomorphism):
    """(x, y) -> (cx conj(x), 1 / conj(y)): the GLS map where conj(d) = 1/d."""

    cx: Fq

    def __call__(self, point: Point) -> Point:
        return self.cx * point[0].conjugate(), 1 / point[1].conjugate()

    def candidates(self, order: int) -> list[int]:
        """The square roots of -1."""
        return quadratic_roots(order, 0, 1)


@dataclass(frozen=True)
class Velu(Endomorphism):
    """The GLV map with kernel above x0, by Velu's formulas. It satisfies w^2 - trace*w + norm = 0, as w does."""

    trace: int
    norm: int
    w: Fq
    x0: Fq
    v: Fq
    u: Fq

    def __call__(self, point: Point) -> Point:
        x, y = point
        e = x - self.x0
        return (x + self.v / e + self.u / e**2) / self.w**2, y * (
            1 - self.v / e**2 - 2 * self.u / e**3
        ) / self.w**3

    def candidates(self, order: int) -> list[int]:
        """The roots of w's equation."""
        return quadratic_roots(order, self.trace, self.norm)
