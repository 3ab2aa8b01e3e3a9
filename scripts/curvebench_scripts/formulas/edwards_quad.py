"""The formulas of formulas/edwards.py over F_p(i), with the coordinates of one point in the four lanes.

An extended point is (x, y, z, t) with t = xy/z. Only an addition needs t, so a point that is about to be
doubled is (x, y, z, y). Both formulas end in fractions, x = e/g and y = h/f, and four products of those.
"""

from dataclasses import dataclass
from typing import Generic, NamedTuple

from curvebench_scripts.formulas.edwards import EdwardsFormulas
from curvebench_scripts.kernel.vector.backend import Bits, QuadKernel
from curvebench_scripts.kernel.vector.quad import ComplexQuad, Quad
from curvebench_scripts.kernel.vector.records import FeQuad, Table

INDEX_BITS = 3


class QuadEntry(NamedTuple, Generic[FeQuad]):
    """A point prepared for addition: (y + x, y - x, 2z, 2dt) if a = -1, and otherwise (x, y, z, dt)."""

    factors: FeQuad
    x_plus_y: Quad  # Its real, imaginary, imaginary and real part. Not used if a = -1.


def quad_negate(p: FeQuad, negate: Bits) -> FeQuad:
    """An extended point, or its negative."""
    return p.negate_if(negate.take(), 0, 3)


def quad_start(points: Table[ComplexQuad], index: Bits) -> ComplexQuad:
    """One of the extended points, ready to be doubled."""
    return points.lookup(index.take_many(INDEX_BITS)).permute(0, 1, 2, 1)


def _x_plus_y(p: ComplexQuad) -> Quad:
    """Its real part in lane 0, and its imaginary part in lane 1."""
    return p.real.mix(p.imaginary, 0, 4, 2, 6) + p.real.mix(p.imaginary, 1, 5, 3, 7)


def _plus_and_minus(p: FeQuad) -> FeQuad:
    """(y + x, y - x, z, t)."""
    return p + p.permute(1, 0, 3, 2) * (1, -1, 0, 0)


@dataclass(frozen=True)
class EdwardsQuadFormulas:
    """The formulas of one curve, whose a has small parts, with `doublings` for each addition."""

    curve: EdwardsFormulas
    doublings: int

    @property
    def _minus_a(self) -> tuple[int, int]:
        return -self.curve.a[0], -self.curve.a[1]

    def _twice(self, p: FeQuad, y_lane: int = 3) -> FeQuad:
        """(e, g, f, h) of 2p."""
        squares = (p.permute(1, 0, 2, y_lane) + p * (1, 0, 0, 0)).square()  # Of x + y, x, z and y.
        near = squares.permute(1, 1, 3, 3)
        far, (real, imaginary) = near.permute(2, 3, 0, 1), self.curve.a
        fractions = near + squares * (-1, real - 1, -2, 0) + far * (1, 1, real, -real)
        if imaginary and isinstance(near, ComplexQuad):
            fractions += near.mix(far, 0, 1, 6, 7).times_i() * (0, imaginary, imaginary, -imaginary)
        return fractions.carry() * (-1, 1, -1, 1)

    def _sum(self, p: FeQuad, q: QuadEntry[FeQuad]) -> FeQuad:
        """(e, h, f, g) of p + q."""
        if self.curve.is_split or isinstance(p, Quad):
            products = _plus_and_minus(p) * q.factors
            return (products + products.permute(1, 0, 3, 2) * (-1, 1, -1, 1)).carry()
        # There is a fifth product, (x + y)(x + y), and its four products in F_p take the four lanes.
        parts = _x_plus_y(p).permute(0, 1, 0, 1) * q.x_plus_y
        fifth = parts + parts.permute(1, 0, 3, 2) * (-1, 1, 1, 1)
        products = p * q.factors
        rest = products + ComplexQuad(fifth, fifth.permute(2, 3, 0, 1)) * (-1, 0, 0, 0)
        return rest.plus_multiple(products.permute(1, 0, 3, 2), 1, self._minus_a, -1, 1).carry() * (
            -1,
            1,
            1,
            1,
        )

    def quad_entry_from_point(self, p: FeQuad) -> QuadEntry[FeQuad]:
        """From an extended point."""
        d = self.curve.d
        if isinstance(p, Quad):
            assert self.curve.is_split
            return QuadEntry((_plus_and_minus(p) * p.constant(1, 1, 2, 2 * d[0])).carry(), p)
        if self.curve.is_split:
            return QuadEntry((_plus_and_minus(p).scaled(1, 1, 1, d) * (1, 1, 2, 2)).carry(), p.real)
        return QuadEntry(p.scaled(1, 1, 1, d).carry(), _x_plus_y(p).carry().permute(0, 1, 1, 0))

    def quad_add(self, p: FeQuad, q: QuadEntry[FeQuad]) -> FeQuad:
        """p + q, extended."""
        fractions = self._sum(p, q)
        return (fractions.permute(0, 1, 2, 0) * fractions.permute(2, 3, 3, 1)).carry()

    def quad_double(self, p: FeQuad) -> FeQuad:
        """2p, extended."""
        fractions = self._twice(p, y_lane=1)
        return (fractions.permute(2, 3, 1, 0) * fractions).carry()

    def quad_rounds(self, p: ComplexQuad, table: Table[QuadEntry[ComplexQuad]], digits: Bits) -> ComplexQuad:
        """Doubles p, negates it if a digit's top bit is set, and adds the entry that its other bits name."""
        negate, index = digits.take(), digits.take_many(INDEX_BITS)
        for is_last in [False] * (self.doublings - 1) + [True]:
            fractions = self._twice(p)
            p = (fractions.permute(2, 3, 1, 0 if is_last else 1) * fractions).carry()
        fractions = self._sum(p.negate_if(negate, 0, 3), table.lookup(index))
        return (fractions.permute(2, 3, 3, 1) * fractions).carry()

    @property
    def addition_kernels(self) -> list[QuadKernel]:
        """What a signed addition needs. These and `quad_double` also work over F_p, if a = -1."""
        return [QuadKernel(formula) for formula in (quad_negate, self.quad_entry_from_point, self.quad_add)]

    @property
    def kernels(self) -> list[QuadKernel]:
        """What arith/edwards/multiply_quad.c needs."""
        return [*self.addition_kernels, QuadKernel(quad_start), QuadKernel(self.quad_rounds, repeats=True)]
