"""The addition of formulas/weierstrass.py, on four independent points: one in each lane."""

from dataclasses import dataclass
from typing import Generic, NamedTuple

from curvebench_scripts.formulas.weierstrass import point_add
from curvebench_scripts.kernel.vector.backend import Bits, QuadKernel
from curvebench_scripts.kernel.vector.lanewise import lanewise
from curvebench_scripts.kernel.vector.records import FeQuad, SharedTable


class FourPoints(NamedTuple, Generic[FeQuad]):
    """`Point` in each lane."""

    x: FeQuad
    y: FeQuad
    z: FeQuad


class FourEntries(NamedTuple, Generic[FeQuad]):
    """`Affine` in each lane."""

    x: FeQuad
    y: FeQuad


@dataclass(frozen=True)
class WeierstrassCombQuadFormulas:
    """For tables of 2^index_bits entries, and the digits of arith/comb_lanes.h."""

    index_bits: int

    def four_comb_start(self, table: SharedTable[FourEntries[FeQuad]], digits: Bits) -> FourPoints[FeQuad]:
        """The entries that the digits name, without their signs."""
        digits.take()
        x, y = table.lookup(digits.take_many(self.index_bits - 2), digits.register)
        return FourPoints(x, y, x.constant(1, 1, 1, 1))

    def four_comb_add(
        self, p: FourPoints[FeQuad], table: SharedTable[FourEntries[FeQuad]], digits: Bits
    ) -> FourPoints[FeQuad]:
        """p, negated where the digit's sign is set, plus the entry."""
        y = p.y.negate_if(digits.take(), 0, 1, 2, 3)
        entry = table.lookup(digits.take_many(self.index_bits - 2), digits.register)
        return FourPoints(*lanewise(point_add, (p.x, y, p.z), entry, product_limit=1))

    @property
    def kernels(self) -> list[QuadKernel]:
        """What arith/comb_lanes.h needs."""
        return [QuadKernel(self.four_comb_start), QuadKernel(self.four_comb_add)]
