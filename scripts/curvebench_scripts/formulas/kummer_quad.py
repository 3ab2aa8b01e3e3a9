"""The ladder of formulas/kummer.py, with the coordinates (y, x, t, z) of a point in the four lanes."""

from dataclasses import dataclass
from typing import NamedTuple

from curvebench_scripts.formulas.kummer import LadderFormulas
from curvebench_scripts.kernel.vector.backend import Bits
from curvebench_scripts.kernel.vector.quad import Quad


class QuadRungs(NamedTuple):
    """The double and the sum that the last step gave."""

    twice: Quad
    total: Quad


def _hadamard(point: Quad) -> Quad:
    """From the order (y, x, t, z) to (z, x, t, y), and back. The signs are off, but the next product cancels them."""
    pairs = point + point.permute(1, 0, 3, 2) * (-1, 1, -1, 1)
    return pairs.permute(2, 3, 0, 1) + pairs * (1, 1, -1, -1)


@dataclass(frozen=True)
class QuadLadderFormulas:
    """The formulas of one surface."""

    scalar: LadderFormulas

    def ladder_steps(self, rungs: QuadRungs, difference: Quad, swaps: Bits) -> QuadRungs:
        """Steps that double the first point, or the second where `swaps` says so, and add both."""
        weights = tuple(self.scalar.weights[i] for i in (1, 0, 3, 2))
        duals = tuple(self.scalar.dual_weights[i] for i in (2, 0, 3, 1))
        swap, first, second = swaps.take(), _hadamard(rungs.twice), _hadamard(rungs.total)
        chosen = first.replace_if(swap, second)
        if self.scalar.has_small_weights:
            products, squares = (second * first * duals).carry(), (chosen.square() * duals).carry()
            total = _hadamard(products).square() * difference
            return QuadRungs((_hadamard(squares).square() * weights).carry(), total.carry())
        weighted = chosen.scaled(*duals)
        products, squares = (weighted * second.replace_if(swap, first)).carry(), (weighted * chosen).carry()
        total = _hadamard(products).square() * difference
        twice = _hadamard(squares).square().scaled(*weights)
        return QuadRungs(twice.carry(), total.carry())
