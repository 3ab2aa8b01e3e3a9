"""The addition of formulas/weierstrass.py, on four independent points: one in each lane."""

from dataclasses import dataclass
from typing import Generic, NamedTuple

from curvebench_scripts.kernel.vector.backend import Bits, QuadKernel
from curvebench_scripts.kernel.vector.records import FeQuad, SharedTable


class FourPoints(NamedTuple, Generic[FeQuad]):
    """(x/zz, y/zzz): a `Point` with the square and the cube of its z, which saves a product."""

    x: FeQuad
    y: FeQuad
    zz: FeQuad
    zzz: FeQuad


class FourEntries(NamedTuple, Generic[FeQuad]):
    """`Affine` in each lane."""

    x: FeQuad
    y: FeQuad


class FourPasses(NamedTuple, Generic[FeQuad]):
    """`Projective` in each lane, in the order of formulas/weierstrass_quad.py."""

    y: FeQuad
    x: FeQuad
    z: FeQuad
    y_again: FeQuad


def four_comb_finish(p: FourPoints[FeQuad]) -> FourPasses[FeQuad]:
    """The same points, for the complete formulas."""
    y = (p.y * p.zz).carry()
    return FourPasses(y, (p.x * p.zzz).carry(), (p.zz * p.zzz).carry(), y)


@dataclass(frozen=True)
class WeierstrassCombQuadFormulas:
    """For tables of 2^index_bits entries, and the digits of arith/comb_lanes.h."""

    index_bits: int

    def four_comb_start(self, table: SharedTable[FourEntries[FeQuad]], digits: Bits) -> FourPoints[FeQuad]:
        """The entries that the digits name, without their signs."""
        digits.take()
        x, y = table.lookup(digits.take_many(self.index_bits - 2), digits.register)
        one = x.constant(1, 1, 1, 1)
        return FourPoints(x, y, one, one)

    def four_comb_add(
        self, p: FourPoints[FeQuad], table: SharedTable[FourEntries[FeQuad]], digits: Bits
    ) -> FourPoints[FeQuad]:
        """p, negated where the digit's sign is set, plus the entry."""
        negate = digits.take()
        q = table.lookup(digits.take_many(self.index_bits - 2), digits.register)
        run = (q.x * p.zz - p.x).carry()
        y = p.y.negate_if(negate, 0, 1, 2, 3)
        rise = (q.y * p.zzz - y).carry()
        run_squared = run.square().carry()
        run_cubed, moved_x = (run * run_squared).carry(), (p.x * run_squared).carry()
        zz = (p.zz * run_squared).carry()
        x = (rise.square() - run_cubed - moved_x * 2).carry()
        zzz, moved_y = (p.zzz * run_cubed).carry(), y * run_cubed
        return FourPoints(x, ((moved_x - x) * rise - moved_y).carry(), zz, zzz)

    @property
    def kernels(self) -> list[QuadKernel]:
        """What arith/weierstrass/comb_quad.c needs."""
        return [QuadKernel(f) for f in (self.four_comb_start, self.four_comb_add, four_comb_finish)]
