"""y^2 = x^3 + b in Jacobian coordinates.

The fast addition fails on P + P, P - P and the identity. It then gives z = 0, and every later step keeps
that. Neither it nor the doubling reads b, so both work on each isomorphic curve (x, y) -> (s^2 x, s^3 y).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from curvebench_scripts.kernel.formula import Element, Flag, Pair, constant, select


class Affine(NamedTuple):
    """A point of the curve, or of an isomorphic one."""

    x: Element
    y: Element


class Point(NamedTuple):
    """(x/z^2, y/z^3)."""

    x: Element
    y: Element
    z: Element


class Projective(NamedTuple):
    """(x/z, y/z), or the identity (0, 1, 0)."""

    x: Element
    y: Element
    z: Element


def point_start(q: Affine, negate: Flag) -> Point:
    """q or -q."""
    return Point(q.x, select(negate, -q.y, q.y), constant(1))


def point_double(p: Point) -> Point:
    """2p."""
    slope, twice_yy, z = 3 * p.x**2, 2 * p.y**2, 2 * (p.y * p.z)
    moved_x = 2 * (p.x * twice_yy)
    x = slope**2 - 2 * moved_x
    return Point(x, slope * (moved_x - x) - 2 * twice_yy**2, z)


def point_add(p: Point, q: Affine, negate: Flag) -> Point:
    """p + q, or p - q."""
    zz, yz = p.z**2, select(negate, -q.y, q.y) * p.z
    run, rise = q.x * zz - p.x, yz * zz - p.y
    run_squared, z = run**2, p.z * run
    run_cubed, moved_x = run_squared * run, p.x * run_squared
    x = rise**2 - run_cubed - 2 * moved_x
    return Point(x, rise * (moved_x - x) - p.y * run_cubed, z)


def point_rescale(p: Point, s: Element) -> Affine:
    """The x and y that p has once its z is multiplied by s."""
    ss = s**2
    return Affine(p.x * ss, p.y * s * ss)


@dataclass(frozen=True)
class WeierstrassFormulas:
    """The formulas that read b."""

    b: Pair

    def curve_equation(self, p: Affine) -> Element:
        """Zero exactly on the curve."""
        return p.y**2 - p.x**2 * p.x - constant(*self.b)

    def complete_add(self, p: Projective, q: Projective) -> Projective:
        """p + q for all p and q on a curve of odd order (Renes, Costello and Batina)."""
        thrice_b = constant(3 * self.b[0], 3 * self.b[1])
        xy, yz, xz = p.x * q.y + p.y * q.x, p.y * q.z + p.z * q.y, (p.x * q.z + p.z * q.x) * thrice_b
        xx, yy, zz = 3 * (p.x * q.x), p.y * q.y, p.z * q.z * thrice_b
        plus, minus = yy + zz, yy - zz
        return Projective(xy * minus - yz * xz, plus * minus + xx * xz, yz * plus + xx * xy)


def scaling_map(cx: Pair, cy: Pair, *, conjugates: bool) -> Callable[[Point], Point]:
    """(x, y) -> (cx x, cy y), after conjugating both if asked."""

    def formula(p: Point) -> Point:
        """An endomorphism."""
        x, y, z = (coordinate.conjugate() if conjugates else coordinate for coordinate in p)
        return Point(x * constant(*cx), y * constant(*cy), z)

    return formula
