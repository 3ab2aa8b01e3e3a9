"""y^2 = x^5 + a3 x^3 + a2 x^2 + a1 x + a0 in Hisil and Costello's extended Jacobian coordinates.

They hold only divisors of degree 2. A formula fails if its result has a lower degree, or if its operands
share an x-coordinate, as P + P and P - P do. It then gives z w = 0, and every later step keeps that.
"""

from dataclasses import dataclass
from typing import NamedTuple

from curvebench_scripts.kernel.formula import Element, Flag, constant, select


class Affine(NamedTuple):
    """The Mumford pair (x^2 + q x + r, s x + t)."""

    q: Element
    r: Element
    s: Element
    t: Element


class Point(NamedTuple):
    """(q/z^2, r/z^4, s/(z^3 w), t/(z^5 w)), and ww = w^2."""

    q: Element
    r: Element
    s: Element
    t: Element
    z: Element
    w: Element
    ww: Element


class Progression(NamedTuple):
    """A point, followed by a step that shares its z and w."""

    q: Element
    r: Element
    s: Element
    t: Element
    z: Element
    w: Element
    ww: Element
    step_q: Element
    step_r: Element
    step_s: Element
    step_t: Element


class Residues(NamedTuple):
    """A polynomial linear x + constant, modulo x^2 + q x + r."""

    linear: Element
    constant: Element


class Invariants(NamedTuple):
    """The product and the sum of a polynomial's values at the roots of x^2 + q x + r."""

    norm: Element
    trace: Element


def signed(p: Affine, negate: Flag) -> Affine:
    """p or -p."""
    return Affine(p.q, p.r, select(negate, -p.s, p.s), select(negate, -p.t, p.t))


class _Scale:
    """What multiplies the four coordinates when z and w are multiplied by these factors. 3M + 2S."""

    def __init__(self, z: Element, w: Element) -> None:
        self.q, zw = z**2, z * w
        self.r, self.s = self.q**2, self.q * zw
        self.t = self.s * self.q

    def __call__(self, p: Affine | Point) -> Affine:
        return Affine(p.q * self.q, p.r * self.r, p.s * self.s, p.t * self.t)


def _finish(p: Affine, ac: Element, q: Element, r: Element) -> Affine:
    dq, dr = p.q - q, p.r - r
    return Affine(q, r, dr + (ac - q) * dq - p.s, dr * ac - r * dq - p.t)


def _add_aligned(p: Affine | Point, other: Affine, z: Element, w: Element) -> tuple[Point, Affine]:
    """The sum of two points with this z and w, and p again with those of the sum."""
    dq, dr, ds, dt = (left - right for left, right in zip(p[:4], other, strict=True))
    e, f = other.q * dq - dr, other.r * dq
    c, b, a = dq * dt - dr * ds, dr * e - f * dq, dt * e - f * ds
    scale, w = _Scale(c, b), w * b
    ac, ww, z = a * c, w**2, z * c
    p, other_q = scale(p), other.q * scale.q
    slope = p.q - other_q + ac
    q = slope + ac - ww
    r = slope * ac + (p.q + other_q) * ww - other.s * scale.s - p.s
    return Point(*_finish(p, ac, q, r), z, w, ww), p


def _add_mixed(p: Point, other: Affine) -> tuple[Point, Affine]:
    """The sum, and p again with its z and w."""
    return _add_aligned(p, _Scale(p.z, p.w)(other), p.z, p.w)


def point_start(p: Affine, negate: Flag) -> Point:
    """p or -p."""
    return Point(*signed(p, negate), constant(1), constant(1), constant(1))


def point_add(p: Point, q: Affine, negate: Flag) -> Point:
    """mADD: p + q, or p - q."""
    return _add_mixed(p, signed(q, negate))[0]


def point_double_add(p: Point, q: Affine, negate: Flag) -> Point:
    """mDBLADD: (p + q) + p, or (p - q) + p."""
    total, aligned = _add_mixed(p, signed(q, negate))
    return _add_aligned(total, aligned, total.z, total.w)[0]


def point_sum(p: Point, q: Point) -> Point:
    """ADD: p + q."""
    return _add_aligned(_Scale(q.z, q.w)(p), _Scale(p.z, p.w)(q), p.z * q.z, p.w * q.w)[0]


def progression_advance(p: Progression) -> Progression:
    """zwADD: add the step to the point."""
    total, step = _add_aligned(Affine(*p[7:]), Affine(*p[:4]), p.z, p.w)
    return Progression(*total, *step)


def point_denominator(p: Point) -> Element:
    """Zero after a failure."""
    return p.z * p.w


def point_scale_to_affine(p: Point, inverse: Element) -> Affine:
    """The Mumford pair, given 1/(z w)."""
    zz = (inverse * p.w) ** 2
    odd = zz * inverse
    return Affine(p.q * zz, p.r * zz**2, p.s * odd, p.t * (odd * zz))


def point_gap(p: Point, q: Point) -> Affine:
    """Four zeros exactly if p = q, for points that have not failed."""
    return Affine(*(a - b for a, b in zip(_Scale(q.z, q.w)(p), _Scale(p.z, p.w)(q), strict=True)))


def affine_negate(p: Affine) -> Affine:
    """-p."""
    return Affine(p.q, p.r, -p.s, -p.t)


def affine_invariants(p: Affine) -> Invariants:
    """Those of s x + t."""
    rest = p.t - p.q * p.s
    return Invariants(rest * p.t + p.r * p.s**2, rest + p.t)


def affine_discriminant(p: Affine) -> Element:
    """That of x^2 + q x + r."""
    return p.q**2 - 4 * p.r


def affine_square(p: Affine) -> Residues:
    """(s x + t)^2."""
    ss = p.s**2
    return Residues(2 * (p.s * p.t) - ss * p.q, p.t**2 - ss * p.r)


@dataclass(frozen=True)
class JacobianFormulas:
    """The formulas that read the curve's constants."""

    a0: int
    a1: int
    a2: int
    a3: int
    half: int  # Modulo p.

    def affine_with_trace(self, p: Affine, trace: Element) -> Affine:
        """p with the t that gives s x + t this trace."""
        return Affine(p.q, p.r, p.s, (trace + p.q * p.s) * self.half)

    def curve_residues(self, p: Affine) -> Residues:
        """The right side of the curve's equation. It reads only q and r."""
        value = Residues(p.q**2 - p.r + self.a3, p.q * p.r + self.a2)  # x^3 + a3 x + a2
        for coefficient in (self.a1, self.a0):
            value = Residues(value.constant - value.linear * p.q, coefficient - value.linear * p.r)
        return value

    def _double(self, p: Point) -> tuple[Point, Affine]:
        qq, twice_r = p.q**2, 2 * p.r
        common = qq - twice_r
        if self.a2 or self.a3:
            zz = p.z**2
            z4 = zz**2
            common += self.a3 * z4
            u = p.q * (common - twice_r) - self.a2 * (z4 * zz)
        else:
            u = p.q * (common - twice_r)
        e, f = p.q * p.s - p.t, p.r * p.s
        u, v = u * p.ww + p.s**2, (common + 2 * qq) * p.ww
        b, c, a = 2 * (e * p.t - f * p.s), u * p.s + v * p.t, u * e + v * f
        w, scale = p.w * b, _Scale(c, b)
        ac, ww, z = a * c, w**2, p.z * c
        scaled = scale(p)
        r = ac**2 + 2 * (scaled.q * ww - scaled.s)
        return Point(*_finish(scaled, ac, 2 * ac - ww, r), z, w, ww), scaled

    def point_double(self, p: Point) -> Point:
        """DBL: 2p."""
        return self._double(p)[0]

    def progression_start(self, p: Point) -> Progression:
        """p, with the step 2p."""
        twice, aligned = self._double(p)
        return Progression(*aligned, twice.z, twice.w, twice.ww, *twice[:4])


@dataclass(frozen=True)
class FifthRootMap:
    """The endomorphism (x, y) -> (zeta x, y) of y^2 = x^5 + a0, by the powers zeta, zeta^2 and zeta^4."""

    powers: tuple[int, int, int]

    def affine_rotate(self, p: Affine) -> Affine:
        """The image of p under (x, y) -> (zeta x, y)."""
        first, second, fourth = self.powers
        return Affine(p.q * first, p.r * second, p.s * fourth, p.t)
