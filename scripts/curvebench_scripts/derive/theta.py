"""The linear maps between a Jacobian's Kummer surface and its squared theta model.

On the surface, a divisor (x^2 + q x + r, s x + t) is (1 : q : r : s^2 + q^3 - q r). Each theta coordinate
is a multiple of a trope: a linear form that vanishes exactly where P + T has degree below 2, for one T of
order 2.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import permutations, product

from curvebench_scripts.model.field import Fq
from curvebench_scripts.model.group import Point
from curvebench_scripts.model.jacobian import Jacobian
from curvebench_scripts.model.kummer import KummerSurface, proportional

Matrix = tuple[Point, ...]


def _dot(left: Sequence[Fq], right: Sequence[Fq]) -> Fq:
    first, *others = (a * b for a, b in zip(left, right, strict=True))
    return sum(others, first)


def _apply(matrix: Matrix, vector: Sequence[Fq]) -> Point:
    return tuple(_dot(row, vector) for row in matrix)


def _transpose(matrix: Sequence[Point]) -> Matrix:
    return tuple(zip(*matrix, strict=True))


def _inverse(matrix: Matrix) -> Matrix:
    size, field = len(matrix), matrix[0][0].field
    rows = [[*row, *(field(i == j) for j in range(size))] for i, row in enumerate(matrix)]
    for column in range(size):
        pivot = rows.pop(next(i for i in range(column, size) if rows[i][column]))
        pivot = [entry / pivot[column] for entry in pivot]
        rows = [[entry - row[column] * step for entry, step in zip(row, pivot, strict=True)] for row in rows]
        rows.insert(column, pivot)
    return tuple(tuple(row[size:]) for row in rows)


def _frame(points: Sequence[Point]) -> Matrix:
    """The projective map that takes the four unit vectors and (1, 1, 1, 1) to five points."""
    *axes, unit = points
    scales = _apply(_inverse(_transpose(axes)), unit)
    return _transpose([tuple(scale * x for x in axis) for scale, axis in zip(scales, axes, strict=True)])


def _surface_point(divisor: Point) -> Point:
    q, r, s, _ = divisor
    return q.field(1), q, r, s * s + q * (q * q - r)


def _trope(group: Jacobian, root: Fq, other: Fq) -> Point:
    """For T above two roots. If f = (x^2 + g1 x + g0) h, it is s^2 less the product of divided differences."""
    g1, g0 = -root - other, root * other
    h1 = group.coefficients[3] - g0 + g1 * g1
    return -g1 * h1, h1 - g1 * g1, g1, group.field(1)


@dataclass(frozen=True)
class ThetaModel:
    """The model whose coordinates are the tropes of the sides of a quadrilateral of roots (i, l, m, n)."""

    group: Jacobian
    corners: tuple[Fq, ...]
    surface: KummerSurface

    @cached_property
    def to_theta(self) -> Matrix:
        """From the coordinates above."""
        tropes = zip(self.surface.identity, _side_tropes(self.group, self.corners), strict=True)
        return tuple(tuple(scale * entry for entry in trope) for scale, trope in tropes)

    @cached_property
    def from_theta(self) -> Matrix:
        """The inverse."""
        return _inverse(self.to_theta)

    def __call__(self, divisor: Point) -> Point:
        """The image of a divisor of degree 2."""
        return _apply(self.to_theta, _surface_point(divisor))

    @cached_property
    def shift(self) -> Matrix:
        """Translation by a point of order 2 that moves the four tropes to four others. It is its own inverse."""
        torsion = self.group.lift(self.corners[0]) or ()
        samples = [self.group.multiply(k, self.group.generator) for k in (1, 2, 3, 5, 8)]
        sources = _transpose(_inverse(_frame([self(point) for point in samples])))
        targets = _frame([self(self.group.add(point, torsion)) for point in samples])
        return _transpose([_apply(targets, column) for column in sources])


def _side_tropes(group: Jacobian, corners: Sequence[Fq]) -> Matrix:
    one, la, mu, nu = corners
    return tuple(_trope(group, *side) for side in ((la, nu), (one, mu), (la, mu), (one, nu)))


def _candidates(group: Jacobian) -> Iterator[ThetaModel]:
    """Scale the tropes so that translation by a diagonal of the quadrilateral permutes the coordinates."""
    zero = group.field(0)
    for corners in permutations(group.roots, 4):
        diagonals = ((-u - v, u * v, zero, zero) for u, v in (corners[:2], corners[2:]))
        first, second = (_apply(_side_tropes(group, corners), _surface_point(T)) for T in diagonals)
        c, d = (second[0] / second[2]).sqrt(), (first[0] / first[3]).sqrt()
        for z, t in product((c, -c), (d, -d)) if c and d else ():
            identity = (group.field(1), z * first[0] / (t * first[1]), z, t)
            yield ThetaModel(group, corners, KummerSurface(identity))


@cache
def theta_model(group: Jacobian, identity: tuple[int, ...] = ()) -> ThetaModel:
    """The first model on which doubling agrees with Cantor's algorithm; with `identity`, on that surface."""
    point, wanted = group.generator, tuple(map(group.field, identity))
    for model in _candidates(group):
        if wanted and not proportional(wanted, model.surface.identity):
            continue
        if proportional(model.surface.double(model(point)), model(group.add(point, point))):
            return model
    message = "the Jacobian has no such squared theta model over its field: check the curve's definition"
    raise ValueError(message)
