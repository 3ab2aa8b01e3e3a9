"""The ladder of formulas/montgomery.py in four lanes."""

from dataclasses import dataclass

from curvebench_scripts.kernel.vector.backend import Bits
from curvebench_scripts.kernel.vector.quad import Quad


@dataclass(frozen=True)
class MontgomeryQuadFormulas:
    """The formulas of one curve, whose A is 2 modulo 4."""

    a: int

    def ladder_steps(self, rungs: Quad, difference: Quad, swaps: Bits) -> Quad:
        """Steps on (x2 + z2, x2 - z2, x3 + z3, x3 - z3). The difference is in lane 2.

        Call those (a, b, c, d), and let e = aa - bb, v = da + cb and w = da - cb. The new points are
        (bb^2 + bb e : bb e + (A + 2)/4 e^2) and (v^2 : difference w^2). That takes four products, then four
        squares, then two products, which share the four lanes.
        """
        swap, crossed = swaps.take(), rungs.permute(2, 3, 0, 1)
        left = rungs.replace_if(swap.only(0, 1), crossed)
        right = crossed.replace_if(swap.only(0, 1).inverted(0, 1), rungs).permute(0, 1, 3, 2)
        products = right * left  # aa, bb, cb, da
        roots = (products.permute(1, 0, 3, 2) + products * (0, -1, 1, -1)).carry()  # bb, e, v, -w
        squares = (roots.square() * (1, (self.a + 2) // 4, 1, 1)).carry()
        halves = roots.mix(squares, 0, 1, 6, 7).pair_product(roots.mix(difference, 0, 1, 6, 7))
        rest = squares.permute(0, 0, 2, 2) + squares.permute(1, 1, 3, 3) * (1, -1, 0, 0)
        weights = (2, 0, 1, -1)
        return (rest + halves * weights + halves.permute(1, 0, 3, 2) * weights).carry()
