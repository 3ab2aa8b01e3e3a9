"""The constants of arith/decompose.c and arith/multiply.c, with a proven bound on every sub-scalar."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, product
from math import ceil, floor, isqrt

from curvebench_scripts.derive.lattice import Basis, determinant, dot, eisenstein_factors, first_column_minor


@dataclass(frozen=True)
class Decomposition:
    """k = sum(k[j] * eigenvalues[j]) modulo the order, with k[0] odd and |k[j]| <= bounds[j], for k < 2^256.

    The coefficients of the basis come from floor(k * multiplier) for each of the `multipliers`, which C holds
    to `precision_words` words after the point. The row `odd_row` is taken once more if k[0] comes out even.
    """

    rounding: str  # The header in arith/rounding.
    order: int
    eigenvalues: tuple[int, ...]
    basis: Basis
    multipliers: tuple[Fraction, ...]
    precision_words: int
    odd_row: int
    bounds: tuple[int, ...]

    def __post_init__(self) -> None:
        in_lattice = all(dot(row, self.eigenvalues) % self.order == 0 for row in self.basis)
        if not in_lattice or abs(determinant(self.basis)) != self.order:
            message = "the basis does not span the lattice of these eigenvalues"
            raise ValueError(message)

    def window_count(self, width: int) -> int:
        """The windows of sign-aligned digits that hold every sub-scalar."""
        return _window_count(self.bounds, width)

    def split(self, k: int) -> list[int]:
        """The sub-scalars, exactly as the C code finds them."""
        scale = 2 ** (64 * self.precision_words)
        estimates = [Fraction(k * ceil(multiplier * scale), scale) for multiplier in self.multipliers]
        if self.rounding == "eisenstein":
            coefficients = [(floor(estimates[0]) + floor(other) + 2) // 3 for other in estimates[1:3]]
        else:
            coefficients = [floor(x + Fraction(i != self.odd_row, 2)) for i, x in enumerate(estimates)]
        columns = list(zip(*self.basis, strict=True))
        coefficients[self.odd_row] += 1 - int(k - dot(coefficients, columns[0])) % 2
        return [(0 if j else k) - int(dot(coefficients, column)) for j, column in enumerate(columns)]

    def fails_rarely(self, width: int) -> bool:
        """Whether a random scalar makes the main loop meet P + P or P - P with probability below 2^-100.

        The digits so far, with either sign for the last, must then be a lattice vector other than 0. By
        Hadamard's inequality each such vector has a coordinate of at least 1/`spread` of the largest bound. That
        leaves (4 spread + 1)^dimension vectors, and 2^(width + 4) spread ways for each sub-scalar to go on.
        """
        dimension, longest = len(self.basis), isqrt(max(int(dot(row, row)) for row in self.basis)) + 1
        spread = max(self.bounds) * dimension * longest ** (dimension - 1) // self.order + 1
        failing = self.window_count(width) * ((4 * spread + 1) * spread << width + 4) ** dimension
        return bool(2 * failing << 100 < self.order)

    def _last_entry(self, k: int, width: int) -> int:
        """The multiple of the point that the main loop adds last."""
        first, *others = parts = self.split(k)
        lowest = abs(first) % 2 ** (width + 1) - 2**width
        sign = 1 if lowest > 0 else -1
        digits = [lowest, *(sign * (sign * abs(part) % 2**width) for part in others)]
        signed = [-digit if part < 0 else digit for digit, part in zip(digits, parts, strict=True)]
        return int(dot(signed, self.eigenvalues)) % self.order

    def exceptional_scalars(self, width: int) -> list[int]:
        """The scalars below the order whose last addition adds a point to itself."""
        columns = product(range(1 - 2**width, 2**width), repeat=len(self.basis))
        entries = (int(dot(column, self.eigenvalues)) % self.order for column in columns if column[0] % 2)
        return [2 * e % self.order for e in entries if self._last_entry(2 * e % self.order, width) == e]


def _window_count(bounds: Sequence[int], width: int) -> int:
    """With L digits, the first sub-scalar must stay below 2^L and the others reach 2^L - 2^(L - width) at most."""
    first, *others = bounds
    fitting = (n for n in count(1) if first < 2 ** (width * n))
    return next(n for n in fitting if max(others, default=0) <= 2 ** (width * n) - 2 ** (width * (n - 1)))


def _odd_rows(basis: Basis) -> list[int]:
    return [index for index, row in enumerate(basis) if row[0] % 2]


def babai(order: int, eigenvalues: Sequence[int], basis: Basis) -> Decomposition:
    """Round each coefficient to the nearest integer, but that of one odd row to the nearest of the right parity."""

    def bounds(odd_row: int) -> tuple[int, ...]:
        errors = [Fraction(1, 1 if i == odd_row else 2) + Fraction(1, 2**64) for i in range(len(basis))]
        return tuple(ceil(dot(errors, [abs(x) for x in column])) for column in zip(*basis, strict=True))

    odd_row = min(
        _odd_rows(basis), key=lambda row: (_window_count(bounds(row), 1), _window_count(bounds(row), 2))
    )
    multipliers = (
        Fraction((-1) ** i * first_column_minor(basis, i), determinant(basis)) for i in range(len(basis))
    )
    return Decomposition(
        "babai", order, tuple(eigenvalues), basis, tuple(multipliers), 5, odd_row, bounds(odd_row)
    )


def eisenstein(order: int, eigenvalue: int) -> Decomposition:
    """Hu, Longa and Xu's rounding in Z[omega]: both parts are at most 2 sqrt(order) / 3 before the parity is set.

    Its three floors must be exact, and are: their error, below 2^-256, is less than 1/order.
    """
    a, b = next((a, b) for a, b in eisenstein_factors(order, eigenvalue) if a > 0 and b > 0)
    basis = ((a, -b), (b, a + b))
    multipliers = (
        Fraction(a + 2 * b, order),
        Fraction(2 * a + b, order),
        Fraction(b - a, order),
        Fraction(1, 3),
    )
    odd_row = _odd_rows(basis)[0]
    bounds = tuple(isqrt(4 * order // 9) + 1 + abs(x) for x in basis[odd_row])
    return Decomposition("eisenstein", order, (1, eigenvalue), basis, multipliers, 8, odd_row, bounds)
