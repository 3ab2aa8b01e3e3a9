"""The formulas of formulas/edwards.py, with the coordinates of one point in the four lanes.

An extended point is (x, y, z, t) with t = xy/z. Only an addition needs t, so a point that is about to be
doubled is (x, y, z, y). An entry is (y + x, y - x, 2z, 2dt) if a = -1, as it must be over F_p, and
otherwise (x, y, z, dt). Both formulas end in fractions, x = e/g and y = h/f, and four products of those.
"""

from dataclasses import dataclass

from curvebench_scripts.formulas.edwards import EdwardsFormulas
from curvebench_scripts.kernel.vector.backend import Bits, QuadKernel
from curvebench_scripts.kernel.vector.quad import ComplexQuad, Quad
from curvebench_scripts.kernel.vector.records import FeQuad, Table

INDEX_BITS = 3  # Of the table in arith/multiply_quad.c.


def quad_negate(p: FeQuad, negate: Bits) -> FeQuad:
    """A point, or its negative. On both kinds of curve that changes lanes 0 and 3."""
    return p.negate_if(negate.take(), 0, 3)


def quad_start(points: Table[FeQuad], index: Bits) -> FeQuad:
    """One of the extended points, ready to be doubled."""
    return points.lookup(index.take_many(INDEX_BITS)).permute(0, 1, 2, 1)


def _x_plus_y(p: ComplexQuad) -> Quad:
    """Its real part in the even lanes, and its imaginary part in the odd ones."""
    return (p.real.mix(p.imaginary, 0, 4, 2, 6) + p.real.mix(p.imaginary, 1, 5, 3, 7)).permute(0, 1, 0, 1)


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

    def _sum(self, p: FeQuad, q: FeQuad) -> FeQuad:
        """(e, h, f, g) of p + q."""
        if self.curve.is_split or isinstance(p, Quad):
            products = _plus_and_minus(p) * q
            return (products + products.permute(1, 0, 3, 2) * (-1, 1, -1, 1)).carry()
        # There is a fifth product, (x + y)(x + y), and its four products in F_p take the four lanes.
        parts = _x_plus_y(p) * _x_plus_y(q).permute(0, 1, 3, 2)
        fifth = parts + parts.permute(1, 0, 3, 2) * (-1, 1, 1, 1)
        products = p * q
        rest = products + ComplexQuad(fifth, fifth.permute(2, 3, 0, 1)) * (-1, 0, 0, 0)
        fractions = rest.plus_multiple(products.permute(1, 0, 3, 2), 1, self._minus_a, -1, 1)
        return fractions.carry() * (-1, 1, 1, 1)

    def quad_entry(self, p: FeQuad) -> FeQuad:
        """An extended point as an entry."""
        d = self.curve.d
        if isinstance(p, Quad):
            assert self.curve.is_split
            return (_plus_and_minus(p) * p.constant(1, 1, 2, 2 * d[0])).carry()
        if self.curve.is_split:
            return _plus_and_minus(p).scaled(1, 1, 2, (2 * d[0], 2 * d[1])).carry()
        return p.scaled(1, 1, 1, d).carry()

    def quad_add(self, p: FeQuad, q: FeQuad) -> FeQuad:
        """p + q, extended."""
        fractions = self._sum(p, q)
        return (fractions.permute(0, 1, 2, 0) * fractions.permute(2, 3, 3, 1)).carry()

    def quad_double(self, p: FeQuad) -> FeQuad:
        """2p, extended."""
        fractions = self._twice(p, y_lane=1)
        return (fractions.permute(2, 3, 1, 0) * fractions).carry()

    def quad_rounds(self, p: FeQuad, table: Table[FeQuad], digits: Bits) -> FeQuad:
        """Doubles p, negates it if a digit's top bit is set, and adds the entry that its other bits name."""
        negate, index = digits.take(), digits.take_many(INDEX_BITS)
        for _ in range(self.doublings - 1):
            fractions = self._twice(p)
            p = (fractions.permute(2, 3, 1, 1) * fractions).carry()
        fractions = self._twice(p)
        p = fractions.permute(2, 3, 1, 0) * fractions
        p = p.carry() if isinstance(p, Quad) else p  # With 3 limbs, it is enough that the entry has had one.
        signs = (1 if self.curve.is_split else -1, 1, 1, 1)  # Weights that cancel those that the sum brings.
        fractions = self._sum((p * signs).negate_if(negate, 0, 3) * signs, table.lookup(index))
        return (fractions.permute(2, 3, 3, 1) * fractions).carry()

    @property
    def group_kernels(self) -> list[QuadKernel]:
        """The group law on extended points."""
        return [QuadKernel(f) for f in (quad_negate, self.quad_entry, self.quad_add, self.quad_double)]

    @property
    def loop_kernels(self) -> list[QuadKernel]:
        """What arith/multiply_quad.c needs besides."""
        return [QuadKernel(quad_start), QuadKernel(self.quad_rounds, repeats=True)]
