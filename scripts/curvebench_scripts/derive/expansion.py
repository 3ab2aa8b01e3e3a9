"""The constants of arith/binary/expand.h, with a proven bound on the length of an expansion."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import count
from math import floor, isqrt
from random import Random

from curvebench_scripts.derive.decomposition import Decomposition, babai
from curvebench_scripts.derive.lattice import reduced_kernel
from curvebench_scripts.model.frobenius import FrobeniusRing, SubfieldCurve


def _root_above(square: Fraction | int) -> Fraction:
    return Fraction(isqrt(floor(square * 4**64)) + 1, 2**64)


@dataclass(frozen=True)
class Expansion:
    """In the map Phi^power, for the points of odd order."""

    curve: SubfieldCurve
    power: int = 1

    @property
    def ring(self) -> FrobeniusRing:
        """That of Phi^power."""
        return self.curve.ring.extension(self.power)

    @property
    def odd_cofactor(self) -> int:
        """The factor of the cofactor that goes into the scalar."""
        return self.curve.cofactor // (self.curve.cofactor & -self.curve.cofactor)

    @cached_property
    def decomposition(self) -> Decomposition:
        """Reduction modulo the odd part of Phi^k - 1 = m1 - 1 + m2 Phi, on whose points Phi is (1 - m1)/m2."""
        order, (m1, m2) = self.curve.order * self.odd_cofactor, self.curve.ring.power(self.curve.k)
        eigenvalues = 1, pow((1 - m1) * pow(m2, -1, order), self.power, order)
        rounding = babai(order, eigenvalues, reduced_kernel(order, eigenvalues))
        return replace(rounding, precision_words=max(rounding.precision_words, order.bit_length() // 64 + 2))

    @cached_property
    def length(self) -> int:
        """A count of digits that every scalar fits.

        A step takes a remainder of absolute value v to at most (v + q/2) / sqrt(q). Both parts of a remainder
        are at most v sqrt(4q / (4q - trace^2)), and once that is below q/2 + 1, they are the last two digits.
        """
        ring, split = self.ring, self.decomposition
        errors = [Fraction(1, 1 if i == split.odd_row else 2) + Fraction(1, 2**64) for i in range(2)]
        value = sum(e * _root_above(ring.norm(*row)) for e, row in zip(errors, split.basis, strict=True))
        stretch = _root_above(Fraction(4 * ring.q, 4 * ring.q - ring.trace**2))
        shrink, half = _root_above(Fraction(1, ring.q)), ring.q // 2
        if half * shrink / (1 - shrink) * stretch >= half + 1:
            message = "the expansion's remainder is not proven to end as two digits"
            raise ValueError(message)
        for steps in count():
            if value * stretch < half + 1:
                return steps + 2
            value = (value + half) * shrink
        raise AssertionError

    def digits(self, scalar: int) -> list[int]:
        """Those that the variable-time code takes for [cofactor * scalar]P."""
        return self.ring.expand(*self.decomposition.split(scalar % self.curve.order * self.odd_cofactor))

    def longest_scalars(self) -> list[int]:
        """The two with the longest expansions in a seeded sample."""
        rng = Random(self.curve.order)
        sample = [rng.randrange(self.curve.order) for _ in range(300)]
        return sorted(sample, key=lambda scalar: len(self.digits(scalar)))[-2:]
