"""The ladder on v^2 = u^3 + A u^2 + u and its twist."""

from dataclasses import dataclass
from typing import NamedTuple

from curvebench_scripts.kernel.formula import Element, Flag, select


class Rungs(NamedTuple):
    """Two points, u = x2/z2 and u = x3/z3, whose difference is known."""

    x2: Element
    z2: Element
    x3: Element
    z3: Element


@dataclass(frozen=True)
class MontgomeryFormulas:
    """The formulas of one curve, whose A is 2 modulo 4."""

    a: int

    def ladder_step(self, state: Rungs, difference: Element, swap: Flag) -> Rungs:
        """Twice the first point, or twice the second if `swap`; then the sum of both."""
        plus2, minus2 = state.x2 + state.z2, state.x2 - state.z2
        plus3, minus3 = state.x3 + state.z3, state.x3 - state.z3
        cross, other_cross = minus3 * plus2, plus3 * minus2
        aa, bb = select(swap, plus3, plus2) ** 2, select(swap, minus3, minus2) ** 2
        gap = aa - bb
        unscaled_z3, x3 = (cross - other_cross) ** 2, (cross + other_cross) ** 2
        slope = bb + gap * ((self.a + 2) // 4)
        return Rungs(aa * bb, gap * slope, x3, unscaled_z3 * difference)
