"""Valid points of a Jacobian that random tests never meet."""

from functools import cache
from itertools import count

from curvebench_scripts.derive.theta import ThetaModel
from curvebench_scripts.model.group import Point
from curvebench_scripts.model.jacobian import Jacobian


@cache
def short_divisor(group: Jacobian) -> Point:
    """A divisor of degree 1 and prime order. Only those whose x - root are all squares are doubles."""
    abscissas = map(group.field, count(1))
    doubles = (group.lift(x) for x in abscissas if all((x - root).sqrt() for root in group.roots))
    return next(point for point in doubles if point and not group.multiply(group.order, point))


def preimage(group: Jacobian, scalar: int, target: Point) -> Point:
    """The P of prime order with [scalar]P = target."""
    return group.multiply(pow(scalar, -1, group.order), target)


def _traceless(group: Jacobian) -> Point:
    """(x1, y) + (x2, -y), where f(x1) = f(x2). With x = c + d and c - d that is a quadratic in d^2."""
    _, a1, a2, a3 = group.coefficients
    for c in map(group.field, count(1)):
        middle, last = 10 * c**2 + a3, 5 * c**4 + 3 * a3 * c**2 + 2 * a2 * c + a1
        root = (middle**2 - 4 * last).sqrt()
        d = root and ((root - middle) / 2).sqrt()
        if d and (first := group.lift(c + d)) and (second := group.lift(c - d)):
            return group.add(first, group.negate(second))
    raise AssertionError


def torsion_points(group: Jacobian) -> dict[str, Point]:
    """One of each order that the cofactor allows, all of degree 2."""
    points = {"of order 2": group.two_torsion[-1]}
    if group.clearing % 5 == 0:
        above_zero = group.lift(group.field(0)) or ()
        points["of order 5"] = group.add(above_zero, above_zero)
        points["of order 10"] = group.add(above_zero, group.two_torsion[0])
    return points


def special_divisors(model: ThetaModel, scalar: int) -> dict[str, Point]:
    """By name. Some are built so that their product with `scalar`, or a step towards it, has degree 1."""
    group = model.group
    short, h, torsion = short_divisor(group), group.clearing, torsion_points(group)
    points = torsion | {
        f"G plus a point {name}": group.add(group.generator, T) for name, T in torsion.items()
    }
    points["a repeated x"] = group.add(short, short)
    if above_zero := group.lift(group.field(0)):
        points["one x is 0"] = group.add(short, above_zero)
    points["v has trace 0"] = _traceless(group)
    points["one y is 0"] = group.add(short, group.two_torsion[0])
    for on_trope in (group.add(short, T) for T in group.two_torsion[5:]):
        zeros = "".join(
            name for name, coordinate in zip("xyzt", model(on_trope), strict=True) if not coordinate
        )
        points[f"theta {zeros} is 0" if zeros else "on another trope"] = on_trope
    multiples = {"2": 2, "3h": 3 * h, "hn": h * scalar, "hn+1": h * scalar + 1, "hn-1": h * scalar - 1}
    return points | {f"[{name}]P has degree 1": preimage(group, k, short) for name, k in multiples.items()}
