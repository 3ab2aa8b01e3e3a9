"""Müller's Frobenius expansions on curves over F_{q^k} with coefficients in F_q.

The map Phi(x, y) = (x^q, y^q) has Phi^2 - trace Phi + q = 0. A pair (s1, s2) stands for s1 + s2 Phi.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from curvebench_scripts.model.binary import BinaryCurve, curve_arguments
from curvebench_scripts.model.curves import curve_config
from curvebench_scripts.model.group import Point


@dataclass(frozen=True)
class FrobeniusRing:
    """Z[Phi]."""

    q: int
    trace: int

    def norm(self, s1: int, s2: int) -> int:
        """The square of the absolute value."""
        return s1 * s1 + self.trace * s1 * s2 + self.q * s2 * s2

    def power(self, exponent: int) -> tuple[int, int]:
        """Phi^exponent."""
        s1, s2 = 1, 0
        for _ in range(exponent):
            s1, s2 = -self.q * s2, s1 + self.trace * s2
        return s1, s2

    def extension(self, degree: int) -> "FrobeniusRing":
        """The ring of Phi^degree, which is the Frobenius map of the same curve over F_{q^degree}."""
        s1, s2 = self.power(degree)
        return FrobeniusRing(self.q**degree, 2 * s1 + self.trace * s2)

    def point_count(self, k: int) -> int:
        """Over F_{q^k}."""
        ring = self.extension(k)
        return ring.q + 1 - ring.trace

    def reduce(self, scalar: int, k: int) -> tuple[int, int]:
        """A short remainder modulo Phi^k - 1, which acts as the scalar does on every point over F_{q^k}."""
        (m1, m2), norm = self.power(k), self.point_count(k)
        m1 -= 1
        g1, g2 = ((2 * scalar * part + norm) // (2 * norm) for part in (m1 + self.trace * m2, -m2))
        return scalar - g1 * m1 + self.q * g2 * m2, -g1 * m2 - g2 * (m1 + self.trace * m2)

    def expand(self, s1: int, s2: int) -> list[int]:
        """Digits of at most q/2, the lowest first. Going on until both parts are 0 might never end."""
        digits, half = [], self.q // 2
        while max(abs(s1), abs(s2)) > half:
            digits.append((s1 + half - 1) % self.q - half + 1)
            carry = (digits[-1] - s1) // self.q
            s1, s2 = s2 - self.trace * carry, carry
        return digits + ([s1, s2] if s2 else [s1])


@dataclass(frozen=True)
class SubfieldCurve(BinaryCurve):
    """A curve with coefficients in F_q."""

    ring: FrobeniusRing

    @property
    def squarings(self) -> int:
        """In one Frobenius map."""
        return self.ring.q.bit_length() - 1

    @property
    def k(self) -> int:
        """The degree of the field over F_q."""
        return self.field.bits // self.squarings

    def frobenius(self, point: Point, times: int = 1) -> Point:
        """Phi^times."""
        return tuple(self.field.frobenius(coordinate, times * self.squarings) for coordinate in point)

    def evaluate(self, digits: Sequence[int], point: Point) -> Point:
        """The sum of [digits[j]] Phi^j(point), by Horner's rule."""
        multiples = {digit: self.multiply(digit, point) for digit in set(digits)}
        total = self.identity
        for digit in reversed(digits):
            total = self.add(self.frobenius(total), multiples[digit])
        return total


def subfield_config(name: str) -> dict[str, Any]:
    """One of Müller's curves, such as q4k97c1, or else configs/curves/NAME.toml."""
    config: dict[str, Any] = curve_config("mueller")["curves"].get(name) or curve_config(name)
    return config


@cache
def subfield_curve(name: str) -> SubfieldCurve:
    """The curve of that table."""
    config = subfield_config(name)
    return SubfieldCurve(**curve_arguments(config), ring=FrobeniusRing(config["q"], config["trace"]))


class OperationCount(NamedTuple):
    """Means for one scalar multiplication. `maps` are Frobenius maps, or doublings in the binary method."""

    additions: float
    maps: float


def mueller_counts(field_bits: int, q: int | None, samples: int = 1000) -> OperationCount:
    """The counts of Müller's tables, on y^2 + xy = x^3 + x^2 + 1 over F_{2^field_bits}; q = None is the binary method.

    As in the paper, the expansion is not reduced, and the table of 2P to (q/2)P counts as additions.
    """
    ring, rng = FrobeniusRing(2, curve_config("mueller")["test_curve"]["trace"]), Random(field_bits)
    order = ring.point_count(field_bits)
    scalars = [rng.randrange(1, order) for _ in range(samples)]
    if q is None:
        expansions, table = [list(map(int, f"{scalar:b}")) for scalar in scalars], 0
    else:
        ring = ring.extension(q.bit_length() - 1)
        expansions, table = [ring.expand(scalar, 0) for scalar in scalars], q // 2 - 1
    additions = fmean(len(digits) - digits.count(0) - 1 for digits in expansions)
    return OperationCount(table + additions, fmean(map(len, expansions)) - 1)
