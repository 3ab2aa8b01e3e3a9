"""Jacobians of genus 2, by Cantor's algorithm.

A point is a Mumford pair: (q, r, s, t) for (x^2 + q x + r, s x + t), (r, t) for (x + r, t), and () for (1, 0).
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, count
from random import Random
from typing import ClassVar

from curvebench_scripts.model.curves import config_field, curve_config
from curvebench_scripts.model.field import Fq
from curvebench_scripts.model.group import Group, Point
from curvebench_scripts.model.polynomial import Polynomial, extended_gcd


@dataclass(frozen=True)
class Jacobian(Group):
    """The Jacobian of y^2 = x^5 + a3 x^3 + a2 x^2 + a1 x + a0, whose right side has the five `roots`."""

    roots: tuple[Fq, ...]
    base: Point = ()  # Where a standard fixes the generator.

    coordinate_count: ClassVar[int] = 4

    def _polynomial(self, coefficients: Iterable[Fq]) -> Polynomial:
        return Polynomial(self.field.p, (coefficient.real for coefficient in coefficients))

    @cached_property
    def _f(self) -> Polynomial:
        f = self._polynomial([self.field(1)])
        for root in self.roots:
            f *= self._polynomial([-root, self.field(1)])
        return f

    @property
    def coefficients(self) -> tuple[int, int, int, int]:
        """a0, a1, a2, a3."""
        a0, a1, a2, a3, *_ = map(int, self._f.coefficients)
        return a0, a1, a2, a3

    def _mumford(self, point: Point) -> tuple[Polynomial, Polynomial]:
        degree = len(point) // 2
        return self._polynomial([*point[:degree][::-1], self.field(1)]), self._polynomial(
            point[degree:][::-1]
        )

    def _point(self, u: Polynomial, v: Polynomial) -> Point:
        halves = (u.coefficients[:-1], v.coefficients + [0] * (u.degree - 1 - v.degree))
        return tuple(self.field(coefficient) for half in halves for coefficient in reversed(half))

    def contains(self, point: Point) -> bool:
        """Whether u divides v^2 - f."""
        u, v = self._mumford(point)
        return not ((v * v - self._f) % u).coefficients

    def add(self, left: Point, right: Point) -> Point:
        """Compose, then reduce."""
        (u1, v1), (u2, v2) = self._mumford(left), self._mumford(right)
        common, e1, e2 = extended_gcd(u1, u2)
        d, c1, c2 = extended_gcd(common, v1 + v2)
        u = u1 * u2 // (d * d)
        v = (c1 * (e1 * u1 * v2 + e2 * u2 * v1) + c2 * (v1 * v2 + self._f)) // d % u
        while u.degree > 2:
            u = (self._f - v * v) // u
            v = -v % u
        return self._point(u.monic(), v)

    def negate(self, point: Point) -> Point:
        """(u, -v)."""
        degree = len(point) // 2
        return *point[:degree], *(-coordinate for coordinate in point[degree:])

    def residues(self, u: Point) -> tuple[Fq, Fq]:
        """f0 and f1 with f = f1 x + f0 modulo u, which is given as (q, r) or as (r,)."""
        f0, f1, *_ = *(self._f % self._polynomial([*u[::-1], self.field(1)])).coefficients, 0, 0
        return self.field(f0), self.field(f1)

    def lift(self, x: Fq) -> Point | None:
        """The divisor of the curve's point above x whose y is even, if there is one."""
        y = self.residues((-x,))[0].sqrt()
        return None if y is None else (-x, y)

    def _lifts(self, abscissas: Iterable[Fq]) -> Iterator[Point]:
        return filter(None, map(self.lift, abscissas))

    @cached_property
    def generator(self) -> Point:
        """[cofactor](P1 + P2) for the points lifted from the two smallest positive x that have one."""
        lifts = self._lifts(map(self.field, count(1)))
        return self.base or self.multiply(self.cofactor, self.add(next(lifts), next(lifts)))

    def random_curve_point(self, rng: Random) -> Point:
        """A divisor of degree 1."""
        point = next(self._lifts(self.field.random(rng) for _ in count()))
        return self.negate(point) if rng.getrandbits(1) else point

    def random_point(self, rng: Random) -> Point:
        """A point from anywhere in the group. Its u need not split."""
        first, second, third = (self.random_curve_point(rng) for _ in range(3))
        return self.add(self.add(first, second), third)

    @property
    def two_torsion(self) -> list[Point]:
        """The 15 points of order 2: first the five of degree 1."""
        singles: list[Point] = [(-root, self.field(0)) for root in self.roots]
        return singles + [self.add(*pair) for pair in combinations(singles, 2)]


@cache
def jacobian(name: str) -> Jacobian:
    """The Jacobian of configs/curves/NAME.toml."""
    config = curve_config(name)
    field = config_field(config)
    roots, base = (tuple(field(int(value)) for value in config.get(key, ())) for key in ("roots", "base"))
    return Jacobian(field, int(config["order"]), config["cofactor"], config["clearing"], roots, base)
