"""The comb's formulas of formulas/edwards.py, on four independent points: one in each lane."""

from dataclasses import dataclass
from typing import Generic, NamedTuple

from curvebench_scripts.formulas.edwards import EdwardsFormulas
from curvebench_scripts.kernel.vector.backend import Bits, QuadKernel
from curvebench_scripts.kernel.vector.quad import ComplexQuad
from curvebench_scripts.kernel.vector.records import FeQuad, SharedTable


class FourPoints(NamedTuple, Generic[FeQuad]):
    """(x/z, y/z), with t = x y / z."""

    x: FeQuad
    y: FeQuad
    z: FeQuad
    t: FeQuad


class FourEntries(NamedTuple, Generic[FeQuad]):
    """`CombEntry` in each lane."""

    u: FeQuad
    v: FeQuad
    t: FeQuad


@dataclass(frozen=True)
class EdwardsCombQuadFormulas:
    """The formulas of one curve, for tables of 2^index_bits entries.

    A lane's digit is a sign and then the upper bits of its index; see `SharedTable.lookup` for the rest.
    """

    curve: EdwardsFormulas
    index_bits: int

    def _lookup(self, table: SharedTable[FourEntries[FeQuad]], digits: Bits) -> FourEntries[FeQuad]:
        return table.lookup(digits.take_many(self.index_bits - 2), digits.register)

    def four_comb_start(self, table: SharedTable[FourEntries[FeQuad]], digits: Bits) -> FourPoints[FeQuad]:
        """The entries that the digits name, without their signs."""
        digits.take()
        x, y, _ = self._lookup(table, digits)
        if self.curve.is_split:
            x, y = (x - y).carry(), (x + y).carry()
        return FourPoints(x, y, x.constant(1, 1, 1, 1), (x * y).carry())

    def four_comb_add(
        self, p: FourPoints[FeQuad], table: SharedTable[FourEntries[FeQuad]], digits: Bits
    ) -> FourPoints[FeQuad]:
        """p, negated where the digit's sign is set, plus the entry."""
        negate = digits.take()
        q = self._lookup(table, digits)
        x = p.x.negate_if(negate, 0, 1, 2, 3)
        if isinstance(x, ComplexQuad) and not self.curve.is_split:
            xx, yy, (real, imaginary) = x * q.u, p.y * q.v, self.curve.a
            e = ((x + p.y) * (q.u + q.v) - xx - yy).carry()
            h = (yy - xx * real - xx.times_i() * imaginary).carry()
        else:
            assert self.curve.is_split
            plus, minus = (p.y + x) * q.u, (p.y - x) * q.v
            e, h = (plus - minus).carry(), (plus + minus).carry()
        dtt = (p.t.negate_if(negate, 0, 1, 2, 3) * q.t).carry()
        f, g = p.z - dtt, p.z + dtt
        new_x, new_z, new_y, new_t = (e * f).carry(), (g * f).carry(), (g * h).carry(), (e * h).carry()
        return FourPoints(new_x, new_y, new_z, new_t)

    @property
    def kernels(self) -> list[QuadKernel]:
        """What arith/edwards/comb_quad.c needs."""
        return [QuadKernel(self.four_comb_start), QuadKernel(self.four_comb_add)]
