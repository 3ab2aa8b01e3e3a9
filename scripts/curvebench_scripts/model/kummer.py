"""Kummer surfaces in squared theta coordinates, and eBACS's primitive `kummer`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from curvebench_scripts.model.field import Field, Fq
from curvebench_scripts.model.group import Point

_SIGNS = ((1, 1, 1, 1), (1, 1, -1, -1), (1, -1, 1, -1), (1, -1, -1, 1))


def _hadamard(point: Sequence[Fq]) -> Point:
    x, y, z, t = point
    return tuple(a * x + b * y + c * z + d * t for a, b, c, d in _SIGNS)


def _reciprocals(point: Point) -> Point:
    return tuple(point[0] / coordinate for coordinate in point)


def proportional(left: Point, right: Point) -> bool:
    """Whether these are the same projective point."""
    pairs = list(zip(left, right, strict=True))
    return any(left) and any(right) and all(a * d == b * c for a, b in pairs for c, d in pairs)


@dataclass(frozen=True)
class KummerSurface:
    """The surface on which the Jacobian's identity has these coordinates."""

    identity: Point

    @cached_property
    def weights(self) -> Point:
        """The reciprocals of the identity's coordinates, scaled to begin with 1."""
        return _reciprocals(self.identity)

    @cached_property
    def dual_weights(self) -> Point:
        """The same for its Hadamard transform."""
        return _reciprocals(_hadamard(self.identity))

    def differential_add(self, left: Point, right: Point, weights: Point) -> Point:
        """The sum, given the reciprocals of the coordinates of the difference."""
        products = zip(_hadamard(left), _hadamard(right), self.dual_weights, strict=True)
        roots = _hadamard([u * v * weight for u, v, weight in products])
        return tuple(root * root * weight for root, weight in zip(roots, weights, strict=True))

    def double(self, point: Point) -> Point:
        """Twice the point."""
        return self.differential_add(point, point, self.weights)


FIELD = Field(2**127 - 1)
SURFACE = KummerSurface(tuple(map(FIELD, (11, -22, -19, -3))))
BASE = b"".join(bytes(FIELD(ratio)) for ratio in (6, 0x6B373971F8A71F9D56C7AF4D6B1E3068, 1))
SCALAR_BITS = 251


def encode_ratios(point: Point) -> bytes:
    """x/y, x/z, x/t; zeros if one of the denominators vanishes."""
    x, *others = point
    return b"".join(bytes(x / other) for other in others) if all(others) else bytes(len(BASE))


def kummer(scalar: bytes, data: bytes = BASE) -> bytes:
    """The ladder is the definition, since the format accepts triples that are not on the surface."""
    y, z, t = (FIELD(int.from_bytes(data[start : start + 16], "little") % 2**127) for start in (0, 16, 32))
    rungs = [SURFACE.identity, (y * z * t, z * t, y * t, y * z)]
    for position in reversed(range(SCALAR_BITS)):
        bit = scalar[position // 8] >> position % 8 & 1
        rungs[1 - bit] = SURFACE.differential_add(rungs[0], rungs[1], (FIELD(1), y, z, t))
        rungs[bit] = SURFACE.double(rungs[bit])
    return encode_ratios(rungs[0])
