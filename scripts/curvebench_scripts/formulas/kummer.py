"""Kummer surfaces in squared theta coordinates: Gaudry's ladder, and the ways from and back to the Jacobian."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from curvebench_scripts.formulas.jacobian import Affine, JacobianFormulas, Point
from curvebench_scripts.kernel.formula import Element, Flag, select

Row = tuple[int, ...]


class Theta(NamedTuple):
    """A projective point of the surface. It stands for both P and -P."""

    x: Element
    y: Element
    z: Element
    t: Element


class Ratios(NamedTuple):
    """x/y, x/z and x/t of a point of the surface."""

    y: Element
    z: Element
    t: Element


class Rungs(NamedTuple):
    """Two points of the surface whose difference is known."""

    x0: Element
    y0: Element
    z0: Element
    t0: Element
    x1: Element
    y1: Element
    z1: Element
    t1: Element


def _hadamard(x: Element, y: Element, z: Element, t: Element) -> Theta:
    a, b, c, d = x + y, z + t, x - y, z - t
    return Theta(a + b, a - b, c + d, c - d)


def _scaled(point: Sequence[Element], weights: Sequence[Element | int]) -> list[Element]:
    return [coordinate * weight for coordinate, weight in zip(point, weights, strict=True)]


def _linear(row: Row, vector: Sequence[Element]) -> Element:
    first, *others = _scaled(vector, row)
    return sum(others, first)


def theta_cofactors(p: Theta) -> Theta:
    """(y z t, x z t, x y t, x y z), which is (1/x : 1/y : 1/z : 1/t) if no coordinate is zero."""
    xy, zt = p.x * p.y, p.z * p.t
    return Theta(p.y * zt, p.x * zt, xy * p.t, xy * p.z)


@dataclass(frozen=True)
class LadderFormulas:
    """The weights are proportional to the reciprocals of the identity, and of its Hadamard transform."""

    weights: Row
    dual_weights: Row

    @property
    def has_small_weights(self) -> bool:
        """Whether a product by a weight is far cheaper than a general one."""
        return max(map(abs, self.weights + self.dual_weights)) < 2**12

    def ladder_step(self, state: Rungs, difference: Ratios, swap: Flag) -> Rungs:
        """Twice the first point, or twice the second if `swap`; then the sum of both."""
        first, second = _hadamard(*state[:4]), _hadamard(*state[4:])
        chosen = [select(swap, b, a) for a, b in zip(first, second, strict=True)]
        if self.has_small_weights:
            squares = _scaled([u**2 for u in chosen], self.dual_weights)
            products = _scaled(_scaled(first, second), self.dual_weights)
        else:  # One product by the weights serves both halves.
            weighted = _scaled(chosen, self.dual_weights)
            squares = _scaled(weighted, chosen)
            products = _scaled(weighted, [select(swap, a, b) for a, b in zip(first, second, strict=True)])
        twice, total = ([root**2 for root in _hadamard(*half)] for half in (squares, products))
        return Rungs(*_scaled(twice, self.weights), *_scaled(total, (1, *difference)))


@dataclass(frozen=True)
class ThetaMaps:
    """The matrices are those of derive/theta.py."""

    curve: JacobianFormulas
    to_theta: tuple[Row, ...]
    from_theta: tuple[Row, ...]
    shift: tuple[Row, ...]

    def theta_from_affine(self, p: Affine) -> Theta:
        """The image of p on the surface."""
        plain = (p.q, p.r, p.s**2 + p.q * (p.q**2 - p.r))
        return Theta(*(_linear(row[1:], plain) + row[0] for row in self.to_theta))

    def theta_from_point(self, p: Point) -> Theta:
        """The image of p on the surface."""
        zz = p.z**2
        for_r = zz * p.ww
        for_q = for_r * zz
        plain = (for_q * zz, p.q * for_q, p.r * for_r, p.s**2 + p.q * (p.q**2 - p.r) * p.ww)
        return Theta(*(_linear(row, plain) for row in self.to_theta))

    def theta_shift(self, p: Theta) -> Theta:
        """p + T for a fixed T of order 2."""
        return Theta(*(_linear(row, p) for row in self.shift))

    def _products_of_v(self, z: Element, q: Element, r: Element, k: Element) -> tuple[Element, ...]:
        """z^3 times s^2, 2 s t, t^2 and 1, for the point (z : q : r : k) of the surface."""
        a, qr, zz = self.curve, q * r, z**2
        zzz = zz * z
        e = z * (k + a.a3 * q - a.a2 * z) - qr
        st = q * (e - qr) + z * (r * (r - a.a3 * z)) + a.a1 * zzz
        return z * (k * z + qr) - q**2 * q, st, r * e + a.a0 * zzz, zzz

    def point_recover(self, base: Affine, product: Theta, successor: Theta) -> Point:
        """The point with the image `product` whose sum with `base` has the image `successor`.

        The surface gives q, r and every product of two of s and t. The affine addition law for the q of the
        sum is a quadric in s - base.s and t - base.t, so it gives the value of a linear form in s and t. That
        fixes their sign. The result has z = 0 exactly if its degree is below 2, and w = 0 if the value is 0.
        """
        z, q, r, k = (_linear(row, product) for row in self.from_theta)
        next_z, next_q = (_linear(row, successor) for row in self.from_theta[:2])
        ss, twice_st, tt, zzz = self._products_of_v(z, q, r, k)
        dq, dr = q - base.q * z, r - base.r * z
        e, f = base.q * dq - dr, base.r * dq
        above, below = next_q * z - dq * next_z, z * next_z
        for_t, for_s = above * dq - 2 * (e * below), above * dr - 2 * (f * below)
        a, b, c = dq * for_t, dq * for_s + dr * for_t, dr * for_s
        alpha, beta = 2 * (c * base.s) - b * base.t, 2 * (a * base.t) - b * base.s
        known = a * tt + c * ss + z * below * (dr * e - f * dq) ** 2
        value = 2 * known - b * twice_st + zzz * (alpha * base.s + beta * base.t)
        s, t = 2 * (alpha * ss) + beta * twice_st, alpha * twice_st + 2 * (beta * tt)
        return Point(q * z, r * zzz, s * zzz, t * (zzz * z**2), z, value, value**2)
