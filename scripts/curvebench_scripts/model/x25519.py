"""X25519 of RFC 7748, by affine arithmetic and not by a ladder."""

from curvebench_scripts.model.elliptic import Weierstrass
from curvebench_scripts.model.field import Field

FIELD = Field(2**255 - 19)
A = FIELD(486662)
BASE = bytes(FIELD(9))


def x25519(scalar: bytes, coordinate: bytes = BASE) -> bytes:
    """Every u lies on some twist B v^2 = u^3 + A u^2 + u: take v = 1, and move to its Weierstrass form."""
    n = int.from_bytes(scalar, "little") % 2**255 // 8 * 8 | 2**254
    u = FIELD(int.from_bytes(coordinate, "little") % 2**255)
    twist = u**3 + A * u**2 + u
    if not twist:  # A point of order 2.
        return bytes(32)
    a, b = (3 - A**2) / (3 * twist**2), (2 * A**3 - 9 * A) / (27 * twist**3)
    curve = Weierstrass(FIELD, order=0, cofactor=0, clearing=0, a=a, b=b)  # Only its group law is used.
    product = curve.multiply(n, ((u + A / 3) / twist, 1 / twist))
    return bytes(product[0] * twist - A / 3) if product else bytes(32)
