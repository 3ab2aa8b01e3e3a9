"""Short bases of the lattice of vectors v with sum(v[j] * eigenvalue[j]) = 0 modulo the order."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product

Vector = tuple[int, ...]
Basis = tuple[Vector, ...]
_Gaussian = tuple[int, int]


def dot(left: Sequence[int | Fraction], right: Sequence[int | Fraction]) -> Fraction:
    """The inner product."""
    return Fraction(sum(x * y for x, y in zip(left, right, strict=True)))


def determinant(rows: Sequence[Vector]) -> int:
    """By expansion, which is quick enough in the dimensions of GLV."""
    if not rows:
        return 1
    return sum((-1) ** i * row[0] * first_column_minor(rows, i) for i, row in enumerate(rows))


def first_column_minor(rows: Sequence[Vector], index: int) -> int:
    """The determinant without the first column and one row."""
    return determinant([row[1:] for i, row in enumerate(rows) if i != index])


def _orthogonalised(rows: list[Vector]) -> list[list[Fraction]]:
    result: list[list[Fraction]] = []
    for row in rows:
        rest = [Fraction(x) for x in row]
        for earlier in result:
            share = dot(rest, earlier) / dot(earlier, earlier)
            rest = [x - share * y for x, y in zip(rest, earlier, strict=True)]
        result.append(rest)
    return result


def reduce_basis(basis: Basis) -> Basis:
    """LLL in exact arithmetic, with the Lovasz constant 0.99."""
    rows, k = list(basis), 1
    while k < len(rows):
        star = _orthogonalised(rows[: k + 1])
        for j in reversed(range(k)):
            quotient = round(dot(rows[k], star[j]) / dot(star[j], star[j]))
            rows[k] = tuple(x - quotient * y for x, y in zip(rows[k], rows[j], strict=True))
        before = dot(star[k - 1], star[k - 1])
        if dot(star[k], star[k]) + dot(rows[k], star[k - 1]) ** 2 / before >= Fraction(99, 100) * before:
            k += 1
        else:
            rows[k - 1], rows[k], k = rows[k], rows[k - 1], max(k - 1, 1)
    return tuple(rows)


def reduced_kernel(order: int, eigenvalues: Sequence[int]) -> Basis:
    """A short basis in any dimension. The first eigenvalue is 1."""
    size = len(eigenvalues)
    units = [tuple(int(i == j) for j in range(1, size)) for i in range(size)]
    return reduce_basis(tuple((-eigenvalues[i] if i else order, *units[i]) for i in range(size)))


def eisenstein_factors(prime: int, root: int) -> list[Vector]:
    """The six (a, b) with a^2 + ab + b^2 = prime and a = b * root, for a cube root of 1 modulo the prime."""
    first, second = reduced_kernel(prime, (1, -root))
    nearby = (
        (m * first[0] + n * second[0], m * first[1] + n * second[1])
        for m, n in product(range(-2, 3), repeat=2)
    )
    return [(a, b) for a, b in nearby if a * a + a * b + b * b == prime]


def hu_longa_xu_basis(p: int, cube_root: int, order: int, eigenvalues: Sequence[int]) -> Basis:
    """Their closed form for (1, psi, psi^2, psi^3), from the a^2 + ab + b^2 = p that fits the curve."""
    solutions = eisenstein_factors(p, cube_root) + eisenstein_factors(p, cube_root**2)
    a, b = next((a, b) for a, b in solutions if dot((1, -a, 0, -b), eigenvalues) % order == 0)
    return (1, -a, 0, -b), (b, 1, -a - b, 0), (0, b, 1, -a - b), (a + b, 0, -a, 1)


def _gaussian_prime(prime: int, mu: int) -> _Gaussian:
    """Cornacchia in Z: a + bi of norm `prime` with a + b*mu = 0, for mu^2 = -1."""
    previous, current = (prime, 0), (mu, -1)
    while current[0] ** 2 >= prime:
        quotient = previous[0] // current[0]
        previous, current = (
            current,
            (previous[0] - quotient * current[0], previous[1] - quotient * current[1]),
        )
    return current


def _times(z: _Gaussian, w: _Gaussian) -> _Gaussian:
    return z[0] * w[0] - z[1] * w[1], z[0] * w[1] + z[1] * w[0]


def _less_multiple(z: _Gaussian, quotient: _Gaussian, w: _Gaussian) -> _Gaussian:
    real, imaginary = _times(quotient, w)
    return z[0] - real, z[1] - imaginary


def cornacchia_basis(order: int, lam: int, mu: int, trace: int, norm: int) -> Basis:
    """A basis for (1, phi, psi, phi psi) by Cornacchia's algorithm in Z and then in Z[i] (Birkner, Longa, Sica).

    phi has the eigenvalue lam, a root of w^2 - trace*w + norm whose discriminant is not -4; psi has mu, a root
    of -1. Entries stay below 51.5 sqrt(1 + |trace| + norm) order^(1/4).
    """
    remainders = (lam if lam**2 >= 2 * order else lam + order, 0), _gaussian_prime(order, mu)
    cofactors = (1, 0), (0, 0)  # remainder + cofactor * -lam is a multiple of the Gaussian prime.
    while dot(remainders[0], remainders[0]) ** 2 >= (1 + abs(trace) + norm) ** 2 * order:
        dividend, divisor = remainders
        real, imaginary = _times(dividend, (divisor[0], -divisor[1]))
        quotient = round(real / dot(divisor, divisor)), round(imaginary / dot(divisor, divisor))
        remainders = divisor, _less_multiple(dividend, quotient, divisor)
        cofactors = cofactors[1], _less_multiple(cofactors[0], quotient, cofactors[1])
    pairs = zip(remainders, cofactors, strict=True)
    rows = [(_times(unit, r), _times(unit, s)) for r, s in pairs for unit in ((1, 0), (0, 1))]
    return tuple((r[0], -s[0], r[1], -s[1]) for r, s in rows)
