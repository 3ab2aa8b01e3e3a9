"""a x^2 + y^2 = 1 + d x^2 y^2 in extended coordinates (Hisil, Wong, Carter and Dawson).

The addition is the unified one, which never fails on points of odd order.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from curvebench_scripts.kernel.formula import Element, Flag, Pair, constant, select


class Affine(NamedTuple):
    """A point of the curve."""

    x: Element
    y: Element


class Point(NamedTuple):
    """(x/z, y/z), with e h = x y / z. Only an addition needs that product, so it is left to the addition."""

    x: Element
    y: Element
    z: Element
    e: Element
    h: Element


class Entry(NamedTuple):
    """A point prepared for addition: (y + x, y - x, 2dt, 2z) if a = -1, and otherwise (x, y, dt, z)."""

    u: Element
    v: Element
    t: Element
    z: Element


class CombEntry(NamedTuple):
    """An entry whose z is 1: ((y + x)/2, (y - x)/2, dxy) if a = -1, and otherwise (x, y, dxy)."""

    u: Element
    v: Element
    t: Element


def _from_fractions(x_top: Element, x_bottom: Element, y_top: Element, y_bottom: Element) -> Point:
    return Point(x_top * y_bottom, y_top * x_bottom, x_bottom * y_bottom, x_top, y_top)


@dataclass(frozen=True)
class EdwardsFormulas:
    """The formulas of one curve."""

    a: Pair
    d: Pair

    @property
    def is_split(self) -> bool:
        """Whether a = -1, so that y^2 + a x^2 factors and an addition saves a product."""
        return self.a == (-1, 0)

    def curve_equation(self, p: Affine) -> Element:
        """Zero exactly on the curve."""
        xx, yy = p.x**2, p.y**2
        return xx * constant(*self.a) + yy - 1 - xx * yy * constant(*self.d)

    def point_from_affine(self, p: Affine) -> Point:
        """The same point."""
        return Point(p.x, p.y, constant(1), p.x, p.y)

    def point_double(self, p: Point) -> Point:
        """2p."""
        axx, yy = p.x**2 * constant(*self.a), p.y**2
        g, h = yy + axx, yy - axx
        e = (p.x + p.y) ** 2 - h if self.is_split else 2 * (p.x * p.y)
        return _from_fractions(e, g, h, 2 * p.z**2 - g)

    def entry_from_point(self, p: Point) -> Entry:
        """The same point."""
        if self.is_split:
            return Entry(p.y + p.x, p.y - p.x, p.e * p.h * constant(2 * self.d[0], 2 * self.d[1]), 2 * p.z)
        return Entry(p.x, p.y, p.e * p.h * constant(*self.d), p.z)

    def _signed(self, q: Entry | CombEntry, negate: Flag) -> tuple[Element, Element]:
        if self.is_split:
            return select(negate, q.v, q.u), select(negate, q.u, q.v)
        return select(negate, -q.u, q.u), q.v

    def _add(self, p: Point, q: Entry | CombEntry, negate: Flag, zz: Element) -> Point:
        t = p.e * p.h
        u, v = self._signed(q, negate)
        if self.is_split:
            plus, minus = (p.y + p.x) * u, (p.y - p.x) * v
            e, h = plus - minus, plus + minus
        else:
            xx, yy = p.x * u, p.y * v
            e, h = (p.x + p.y) * (u + v) - xx - yy, yy - xx * constant(*self.a)
        dtt = t * select(negate, -q.t, q.t)
        return _from_fractions(e, zz + dtt, h, zz - dtt)

    def point_add(self, p: Point, q: Entry, negate: Flag) -> Point:
        """p + q, or p - q."""
        return self._add(p, q, negate, p.z * q.z)

    def comb_add(self, p: Point, q: CombEntry, negate: Flag) -> Point:
        """p + q, or p - q."""
        return self._add(p, q, negate, p.z)

    def _coordinates(self, q: Entry | CombEntry, negate: Flag) -> Affine:
        u, v = self._signed(q, negate)
        return Affine(u - v, u + v) if self.is_split else Affine(u, v)

    def point_start(self, q: Entry, negate: Flag) -> Point:
        """q or -q."""
        x, y = self._coordinates(q, negate)
        return _from_fractions(x, q.z, y, q.z)

    def comb_start(self, q: CombEntry, negate: Flag) -> Point:
        """q or -q."""
        return self.point_from_affine(self._coordinates(q, negate))


def gls_map(cx: Pair) -> Callable[[Point], Point]:
    """(x, y) -> (cx conj(x), conj(y))."""

    def formula(p: Point) -> Point:
        """The GLS endomorphism."""
        x, y, z, e, h = (coordinate.conjugate() for coordinate in p)
        return Point(x * constant(*cx), y, z, e * constant(*cx), h)

    return formula


def inverting_gls_map(cx: Pair) -> Callable[[Point], Point]:
    """(x, y) -> (cx conj(x), 1 / conj(y))."""

    def formula(p: Point) -> Point:
        """The GLS endomorphism."""
        z = p.z.conjugate()
        return _from_fractions(p.x.conjugate() * constant(*cx), z, z, p.y.conjugate())

    return formula


def degree_two_map(*constants: Pair) -> Callable[[Point], Point]:
    """(x, y) -> (x (c1 y^2 + c2) / y, (y^2 + c3) / (c4 y^2 - 1))."""

    def formula(p: Point) -> Point:
        """The endomorphism whose square is -2."""
        c1, c2, c3, c4 = (constant(*pair) for pair in constants)
        yy, zz = p.y**2, p.z**2
        return _from_fractions(p.x * (yy * c1 + zz * c2), p.y * zz, yy + zz * c3, yy * c4 - zz)

    return formula
