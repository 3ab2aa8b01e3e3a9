"""The complete formulas of formulas/weierstrass.py, with the coordinates of one point in the four lanes.

A point (x/z, y/z) is (y, x, z, y), and an entry is (y, x, z, y + x). A doubling is two rounds of four
products, and an addition three. Below, k is 3b, and xy is x1 y2 + x2 y1 in an addition.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import gcd

from curvebench_scripts.formulas.edwards_quad import INDEX_BITS, quad_negate
from curvebench_scripts.kernel.formula import Pair
from curvebench_scripts.kernel.vector.backend import Bits, QuadKernel
from curvebench_scripts.kernel.vector.quad import ComplexQuad, Weights
from curvebench_scripts.kernel.vector.records import FeQuad, Table


def _in_lane(lane: int, value: int, elsewhere: int) -> Weights:
    return tuple(value if n == lane else elsewhere for n in range(4))


def quad_start(points: Table[FeQuad], index: Bits) -> FeQuad:
    """One of the points."""
    return points.lookup(index.take_many(INDEX_BITS))


def quad_entry(p: FeQuad) -> FeQuad:
    """A point as an entry."""
    return (p + p.permute(1, 1, 1, 1) * (0, 0, 0, 1)).carry()


def quad_scaling_map(cx: Pair, cy: Pair, *, conjugates: bool) -> Callable[[FeQuad], FeQuad]:
    """`scaling_map` of formulas/weierstrass.py."""

    def formula(q: FeQuad) -> FeQuad:
        """An endomorphism, on an entry."""
        p = q.permute(0, 1, 2, 0)
        if isinstance(p, ComplexQuad):
            return quad_entry((p.conjugate() if conjugates else p).scaled(cy, cx, 1, cy))
        return quad_entry(p.scaled(cy[0], cx[0], 1, cy[0]))

    return formula


@dataclass(frozen=True)
class WeierstrassQuadFormulas:
    """The formulas of one curve, whose b has small parts, with `doublings` for each addition."""

    b: Pair
    doublings: int

    def _times_k(self, values: FeQuad, lane: int) -> FeQuad:
        """In one lane. The carry that follows applies the real factor."""
        common = gcd(*self.b)
        real, imaginary = (part // common for part in self.b)
        turned = values * _in_lane(lane, real, 1)
        if imaginary and isinstance(values, ComplexQuad):
            turned += values.times_i() * _in_lane(lane, imaginary, 0)
        return turned * _in_lane(lane, 3 * common, 1)

    def _twice(self, p: FeQuad, z: int) -> FeQuad:
        """2p, from p with z in lane 2 or 3 and y in the other. Those two lanes change places.

        With w = k z^2, it is (2xy (yy - 3w) : yy (yy + 5w) + w (yy - 3w) : 8 yz yy).
        """
        other = 5 - z
        products = p * p.permute(0, 0, z, z)
        left = (self._times_k(products, z) * (1, 2, 1, 1) * _in_lane(other, 8, 1)).carry()
        right = left.permute(0, 0, 0, 0) + left.permute(z, z, z, z) * (5, -3, -3, -3) * _in_lane(other, 0, 1)
        terms = right * left
        return (terms + terms.permute(z, 1, 0, 0) * (1, 0, 1, 1) * _in_lane(other, 0, 1)).carry()

    def _doubled(self, p: FeQuad, times: int) -> FeQuad:
        p = p.permute(0, 1, 3, 2) if times % 2 else p
        for remaining in range(times, 0, -1):
            p = self._twice(p, z=2 + remaining % 2)
        return p

    def quad_double(self, p: FeQuad) -> FeQuad:
        """2p."""
        return self._doubled(p, 1)

    def quad_add(self, p: FeQuad, q: FeQuad) -> FeQuad:
        """p + q, for an entry q. Karatsuba's trick gives xy, yz and xz."""
        p_sums, q_sums = p + p.permute(2, 2, 2, 1), q + q.permute(2, 2, 2, 2)  # y + z and x + z come first.
        first = p.mix(p_sums, 0, 1, 2, 7) * q
        plain = self._times_k(first, 2).carry()  # yy, xx, k zz, xy + xx + yy
        near, xx = plain.permute(0, 0, 2, 2), plain.permute(1, 1, 1, 1)
        far = near.permute(2, 3, 0, 1)
        upper = plain + far * (0, 0, 1, -1) + xx * (0, 0, 0, -1)  # It ends in plus, xy.
        second = p_sums.mix(upper, 0, 1, 6, 7) * q_sums.mix(far - near, 0, 1, 6, 7)
        excess = (first + first.permute(2, 2, 2, 2)) * (1, 1, 0, 0)
        crossed = self._times_k(second - excess, 1).carry()  # yz, k xz, plus minus, xy minus
        third = crossed.permute(1, 1, 3, 3).mix(upper, 0, 1, 6, 7) * crossed.mix(xx, 0, 5, 0, 7)
        return (crossed.mix(third, 2, 3, 6, 2) + third.permute(1, 0, 3, 1) * (3, -1, 3, 3)).carry()

    def quad_rounds(self, p: FeQuad, table: Table[FeQuad], digits: Bits) -> FeQuad:
        """Doubles p, negates it if a digit's top bit is set, and adds the entry that its other bits name."""
        p = quad_negate(self._doubled(p, self.doublings), digits)
        return self.quad_add(p, quad_start(table, digits))

    @property
    def kernels(self) -> list[QuadKernel]:
        """The group law, and what arith/multiply_quad.c needs besides."""
        plain = [
            QuadKernel(f) for f in (quad_negate, quad_entry, self.quad_add, self.quad_double, quad_start)
        ]
        return [*plain, QuadKernel(self.quad_rounds, repeats=True)]
