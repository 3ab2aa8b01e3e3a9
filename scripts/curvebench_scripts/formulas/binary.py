"""Complete formulas for the points of odd order on y^2 + xy = x^3 + a x^2 + b^2 in characteristic 2.

They are Pornin's (ePrint 2022/1325 and 2023/1688), moved from the coset of the point of order 2 to the subgroup
itself, and scaled so that an addition has no constant factor but a^2. With w = y + x^2 + (a + 1) x, the
negative of (x, w) is (x, w + x).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from curvebench_scripts.kernel.formula import Element, Flag, Pair, constant, select, side_by_side


class Affine(NamedTuple):
    """A point (x, y)."""

    x: Element
    y: Element


class Point(NamedTuple):
    """x = X/Z, w = W/Z^2 and T = XZ. The identity has Z = 0 and W = X^2."""

    x: Element
    z: Element
    w: Element
    t: Element


class Entry(NamedTuple):
    """A point with its Z multiplied by b."""

    x: Element
    bz: Element
    w: Element
    t: Element


class CombEntry(NamedTuple):
    """A point (x, w)."""

    x: Element
    w: Element


def _products(a: Element, b: Element, c: Element, d: Element) -> tuple[Element, Element]:
    """ab and cd, side by side."""
    (a, c), (b, d) = side_by_side(a, c), side_by_side(b, d)
    return a * b, c * d


def _plus_multiple(total: Element, factor: Pair, term: Element) -> Element:
    return total if factor == (0, 0) else total + constant(*factor) * term


def block_power(ones: int) -> Callable[[Element], Element]:
    """The formula for a^(2^ones - 1), with which arith/binary/invert.c starts."""

    def fe_block_power(a: Element) -> Element:
        """The first steps of an inversion."""
        power = a
        for bit in reversed(range(ones.bit_length() - 1)):
            shifted = power
            for _ in range(ones >> bit + 1):
                shifted **= 2
            power *= shifted
            if ones >> bit & 1:
                power = power**2 * a
        return power

    return fe_block_power


@dataclass(frozen=True)
class BinaryFormulas:
    """For one curve."""

    a: Pair
    a_squared: Pair
    b: Pair
    root_of_b: Pair

    @property
    def _a_plus_one(self) -> Pair:
        return self.a[0] ^ 1, self.a[1]

    def curve_equation(self, p: Affine) -> Element:
        """Zero exactly on the curve."""
        return p.y * (p.y + p.x) + (p.x + constant(*self.a)) * p.x**2 + constant(*self.b) ** 2

    def _w_or_y(self, other: Element, x: Element, t: Element) -> Element:
        """Each from the other."""
        return _plus_multiple(other, self._a_plus_one, t) + x**2

    def point_from_affine(self, p: Affine) -> Point:
        """Any affine point."""
        return Point(p.x, constant(1), self._w_or_y(p.y, p.x, p.x), p.x)

    def affine_from_point(self, p: Point, inverse_z: Element) -> Affine:
        """Given 1/Z."""
        x = p.x * inverse_z
        return Affine(x, self._w_or_y(p.w * inverse_z**2, x, x))

    def entry_from_point(self, p: Point) -> Entry:
        """For a table."""
        return Entry(p.x, p.z * constant(*self.b), p.w, p.t)

    def _doubled(self, p: Point, times: int) -> Point:
        """In López and Dahab's coordinates in between."""
        x, z, t, y = p.x, p.z, p.t, self._w_or_y(p.w, p.x, p.t)
        for _ in range(times):
            z, d = t**2, (x + z * constant(*self.root_of_b)) ** 2
            x = d**2
            t, product = _products(x, z, y, y + t + d)
            v = _plus_multiple(z * constant(*self.b), self.a, z) + product
            y = _plus_multiple(v**2, self._a_plus_one, t)
        return Point(x, z, (v + x) ** 2, t)

    def point_double(self, p: Point) -> Point:
        """2P, for any point of the curve."""
        return self._doubled(p, 1)

    def _sum(self, p: Point, q: Entry, negate: Flag, xx: Element, zz: Element) -> Point:
        w = select(negate, q.w + q.t, q.w)
        g, f = xx**2, zz**2
        ww, d = _products(p.w, w, p.w + p.t, w + q.t)
        if self.a != (0, 0):
            e = p.t * (q.t * constant(*self.a_squared))
            ww, d = ww + e, d + e
        left, right = _products(g, ww, f, d)
        x, z = g + f, ww + d
        return Point(x, z, left + right, x * z)

    def point_add(self, p: Point, q: Entry, negate: Flag) -> Point:
        """P + Q, or P - Q."""
        return self._sum(p, q, negate, *_products(p.x, q.x, p.z, q.bz))

    def entry_from_comb(self, q: CombEntry) -> Entry:
        """With Z = 1."""
        return Entry(q.x, constant(*self.b), q.w, q.x)

    def comb_add(self, p: Point, q: CombEntry, negate: Flag) -> Point:
        """P + Q, or P - Q, for an affine Q. It beats point_add only where b is sparse."""
        entry = self.entry_from_comb(q)
        return self._sum(p, entry, negate, p.x * entry.x, p.z * entry.bz)

    def window(self, bits: int) -> Callable[[Point, Entry, Flag], Point]:
        """The formula for a window of this width."""

        def point_window(p: Point, q: Entry, negate: Flag) -> Point:
            """The doublings of one window, and then the addition."""
            return self.point_add(self._doubled(p, bits), q, negate)

        return point_window

    def frobenius(self, squarings: int) -> Callable[[Point], Point]:
        """The formula for the power 2^squarings."""

        def point_frobenius(p: Point) -> Point:
            """The Frobenius map."""
            coordinates = [*side_by_side(p.x, p.z), *side_by_side(p.w, p.t)]
            for _ in range(squarings):
                coordinates = [coordinate**2 for coordinate in coordinates]
            return Point(*coordinates)

        return point_frobenius

    def frobenius_window(self, squarings: int) -> Callable[[Point, Entry, Entry, Flag, Flag], Point]:
        """The formula for one column of two rows of digits, for a = 0."""

        def point_window(p: Point, q: Entry, r: Entry, negate_q: Flag, negate_r: Flag) -> Point:
            """The Frobenius map and two additions."""
            x, z, w, _ = self.point_add(self.frobenius(squarings)(p), q, negate_q)
            # The second addition takes over the first one's last product, so that all 14 products are in pairs.
            rw = select(negate_r, r.w + r.t, r.w)
            t, xx = _products(z, x, x, r.x)
            zz, ww = _products(z, r.bz, w, rw)
            f, g = (product**2 for product in side_by_side(zz, xx))
            d, left = _products(w + t, rw + r.t, ww, g)
            x, z = g + f, ww + d
            right, t = _products(f, d, x, z)
            return Point(x, z, left + right, t)

        if self.a != (0, 0):
            message = "two rows of digits need a curve with a2 = 0"
            raise ValueError(message)
        return point_window

    def first_map(self, p: Point) -> Point:
        """The GLS endomorphism, for a = u."""
        x, z, w, t = (coordinate.conjugate() for coordinate in p)
        return Point(x, z, _plus_multiple(w, self._a_plus_one, t), t)
