"""The group law of formulas/jacobian.py in homogeneous coordinates, which Hisil and Costello compare with.

These are the coordinates of Costello and Lauter. The formulas come from the same affine law as the Jacobian
ones, and are not a copy of theirs. They fail in the same cases, leaving z = 0 for good.
"""

from dataclasses import dataclass
from typing import NamedTuple

from curvebench_scripts.formulas.jacobian import Affine, signed
from curvebench_scripts.kernel.formula import Element, Flag, constant


class Point(NamedTuple):
    """(q/z, r/z, s/z, t/z)."""

    q: Element
    r: Element
    s: Element
    t: Element
    z: Element


def point_start(p: Affine, negate: Flag) -> Point:
    """p or -p."""
    return Point(*signed(p, negate), constant(1))


def point_denominator(p: Point) -> Element:
    """Zero after a failure."""
    return p.z


def point_scale_to_affine(p: Point, inverse: Element) -> Affine:
    """The Mumford pair, given 1/z."""
    return Affine(*(coordinate * inverse for coordinate in p[:4]))


def _finish(p: Point, new: tuple[Element, Element, Element], g: Element, scale: Element, k: Element) -> Point:
    """A sum whose cubic is v + u (x + g)/h, with the u and v of p, and h = k/d.

    `new` is the sum's q and r, and the denominator d = scale * p.z of those and of g.
    """
    (q, r, d), outer = new, scale * k
    dq, dr = p.q * scale - q, p.r * scale - r
    s, t = dr * d + (g - q) * dq - p.s * outer, dr * g - r * dq - p.t * outer
    return Point(q * k, r * k, s, t, p.z * outer)


def point_sum(p: Point, q: Point) -> Point:
    """p + q."""
    left, right = ([x * z for x in point[:4]] for point, z in ((p, q.z), (q, p.z)))
    dq, dr, ds, dt = (x - y for x, y in zip(left, right, strict=True))
    e, f, z = q.q * dq - dr * q.z, q.r * dq, p.z * q.z
    a, b, c = dt * e - f * ds, dr * e - f * dq, (dq * dt - dr * ds) * q.z
    ac, bb, bc, cc = a * c, b**2, b * c, c**2
    g_of_p, scale = z * ac, p.z * cc
    g = g_of_p + dq * cc
    new_q = g + g_of_p - z * bb
    new_r = dq * ac + z * a**2 + (left[0] + right[0]) * bb - (left[2] + right[2]) * bc
    return _finish(q, (new_q, new_r, scale * q.z), g, scale, z * bc)


def point_add(p: Point, q: Affine, negate: Flag) -> Point:
    """p + q, or p - q."""
    return point_sum(p, point_start(q, negate))


@dataclass(frozen=True)
class HomogeneousFormulas:
    """The formula that reads the curve's coefficients."""

    a2: int
    a3: int

    def point_double(self, p: Point) -> Point:
        """2p."""
        qq, ss, zz, rz, tz = p.q**2, p.s**2, p.z**2, p.r * p.z, p.t * p.z
        common = qq - 2 * rz + self.a3 * zz if self.a3 else qq - 2 * rz
        u = (common - 2 * rz) * p.q + (ss - self.a2 * zz if self.a2 else ss) * p.z
        v, e = common + 2 * qq, p.q * p.s - tz
        a, bz, c = u * e + v * (rz * p.s), 2 * (e * p.t - p.r * ss) * p.z, u * p.s + v * tz
        top, bottom = bz * p.z, c * p.z  # g is a/bottom, and h is top/bottom.
        g, d, k = a * bottom, bottom**2, top * bottom
        new_r = a**2 + 2 * (top * (p.q * bz - p.s * c))
        return _finish(p, (2 * g - top**2, new_r, d), g, c * bottom, k)
