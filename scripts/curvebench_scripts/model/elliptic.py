"""Elliptic curves in odd characteristic."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from random import Random

from curvebench_scripts.model.field import Fq
from curvebench_scripts.model.group import Group, Point


@dataclass(frozen=True)
class EllipticCurve(Group):
    """A curve on which one coordinate fixes the other up to sign."""

    @abstractmethod
    def lift(self, coordinate: Fq) -> Point | None:
        """The point with this coordinate whose other coordinate is not odd, if there is one."""

    @cached_property
    def generator(self) -> Point:
        """[cofactor]P for the first P, lifted from n or n + i with n = 1, 2, ..., that this does not kill."""
        lifted = (self.lift(self.field(n, self.field.degree - 1)) for n in count(1))
        multiples = (self.multiply(self.cofactor, point) for point in lifted if point)
        return next(point for point in multiples if point != self.identity)

    def random_point(self, rng: Random) -> Point:
        """A point from anywhere on the curve, not only from the subgroup."""
        point = next(filter(None, (self.lift(self.field.random(rng)) for _ in count())))
        return self.negate(point) if rng.getrandbits(1) else point


@dataclass(frozen=True)
class Edwards(EllipticCurve):
    """a x^2 + y^2 = 1 + d x^2 y^2. An exceptional pair, whose sum lies at infinity, raises ZeroDivisionError."""

    a: Fq
    d: Fq
    base_y: Fq | None = None  # Where a standard fixes the generator.

    @property
    def identity(self) -> Point:
        """(0, 1)."""
        return self.field(0), self.field(1)

    @cached_property
    def generator(self) -> Point:
        """The standard's base point, or else the one found by the common rule."""
        return (self.base_y and self.lift(self.base_y)) or super().generator

    def contains(self, point: Point) -> bool:
        """The curve equation."""
        x, y = point
        return self.a * x**2 + y**2 == 1 + self.d * x**2 * y**2

    def lift(self, coordinate: Fq) -> Point | None:
        """From y."""
        denominator = self.a - self.d * coordinate**2
        x = ((1 - coordinate**2) / denominator).sqrt() if denominator else None
        return None if x is None else (x, coordinate)

    def halves_of_infinity(self) -> list[Point]:
        """The affine points, up to the signs of x and y, that the unified law cannot double: d x^2 y^2 = +-1."""
        ratio = self.a / self.d
        minus, plus = ratio.sqrt(), (1 - ratio).sqrt()  # y^4 = a/d, or (y^2 - 1)^2 = 1 - a/d.
        squares = [*((minus, -minus) if minus else ()), *((1 + plus, 1 - plus) if plus else ())]
        return [point for square in squares if (y := square.sqrt()) and (point := self.lift(y))]

    def add(self, left: Point, right: Point) -> Point:
        """The unified law."""
        (x1, y1), (x2, y2) = left, right
        xx, yy = x1 * x2, y1 * y2
        product = self.d * xx * yy
        return (x1 * y2 + y1 * x2) / (1 + product), (yy - self.a * xx) / (1 - product)

    def negate(self, point: Point) -> Point:
        """(-x, y)."""
        return -point[0], point[1]


@dataclass(frozen=True)
class Weierstrass(EllipticCurve):
    """y^2 = x^3 + a x + b."""

    a: Fq
    b: Fq

    def contains(self, point: Point) -> bool:
        """The curve equation."""
        x, y = point
        return y**2 == x**3 + self.a * x + self.b

    def lift(self, coordinate: Fq) -> Point | None:
        """From x."""
        y = (coordinate**3 + self.a * coordinate + self.b).sqrt()
        return None if y is None else (coordinate, y)

    def add(self, left: Point, right: Point) -> Point:
        """Chord and tangent."""
        if not left or not right:
            return left or right
        (x1, y1), (x2, y2) = left, right
        if x1 == x2 and y1 == -y2:
            return self.identity
        slope = (3 * x1 * x1 + self.a) / (2 * y1) if x1 == x2 else (y2 - y1) / (x2 - x1)
        x3 = slope * slope - x1 - x2
        return x3, slope * (x1 - x3) - y1

    def negate(self, point: Point) -> Point:
        """(x, -y)."""
        return (point[0], -point[1]) if point else point
