"""The comb's addition of formulas/jacobian.py, on four independent points: one in each lane."""

from dataclasses import dataclass
from typing import NamedTuple

from curvebench_scripts.formulas.jacobian import point_add
from curvebench_scripts.kernel.vector.backend import Bits
from curvebench_scripts.kernel.vector.lanewise import lanewise
from curvebench_scripts.kernel.vector.quad import Quad
from curvebench_scripts.kernel.vector.records import SharedTable


class FourPoints(NamedTuple):
    """`Point` in each lane."""

    q: Quad
    r: Quad
    s: Quad
    t: Quad
    z: Quad
    w: Quad


class FourEntries(NamedTuple):
    """`Affine` in each lane."""

    q: Quad
    r: Quad
    s: Quad
    t: Quad


@dataclass(frozen=True)
class JacobianCombQuadFormulas:
    """For tables of 2^index_bits entries, and the digits of arith/comb_lanes.h."""

    index_bits: int

    def four_comb_start(self, table: SharedTable[FourEntries], digits: Bits) -> FourPoints:
        """The entries that the digits name, without their signs."""
        digits.take()
        entry = table.lookup(digits.take_many(self.index_bits - 2), digits.register)
        one = entry.q.constant(1, 1, 1, 1)
        return FourPoints(*entry, one, one)

    def four_comb_add(self, p: FourPoints, table: SharedTable[FourEntries], digits: Bits) -> FourPoints:
        """p, negated where the digit's sign is set, plus the entry."""
        w = p.w.negate_if(digits.take(), 0, 1, 2, 3)  # That negates both s and t.
        entry = table.lookup(digits.take_many(self.index_bits - 2), digits.register)
        return FourPoints(*lanewise(point_add, (*p[:5], w, w), entry)[:6])  # The addition does not read ww.
