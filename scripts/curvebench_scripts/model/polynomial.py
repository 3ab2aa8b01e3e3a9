"""Polynomials modulo a prime, on GMP integers."""

from collections.abc import Iterable
from itertools import zip_longest

from gmpy2 import invert


class Polynomial:
    """`coefficients` run from the constant term up to the last one that is not zero."""

    __slots__ = ("coefficients", "p")

    def __init__(self, p: int, coefficients: Iterable[int]) -> None:
        self.p = p
        self.coefficients = [coefficient % p for coefficient in coefficients]
        while self.coefficients and not self.coefficients[-1]:
            self.coefficients.pop()

    @property
    def degree(self) -> int:
        """-1 for zero."""
        return len(self.coefficients) - 1

    def __add__(self, other: "Polynomial") -> "Polynomial":
        return Polynomial(self.p, map(sum, zip_longest(self.coefficients, other.coefficients, fillvalue=0)))

    def __neg__(self) -> "Polynomial":
        return Polynomial(self.p, (-coefficient for coefficient in self.coefficients))

    def __sub__(self, other: "Polynomial") -> "Polynomial":
        return self + -other

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        product = [0] * (self.degree + other.degree + 1)
        for i, a in enumerate(self.coefficients):
            for j, b in enumerate(other.coefficients):
                product[i + j] += a * b
        return Polynomial(self.p, product)

    def __divmod__(self, divisor: "Polynomial") -> tuple["Polynomial", "Polynomial"]:
        remainder, inverse = list(self.coefficients), invert(divisor.coefficients[-1], self.p)
        quotient = [0] * (self.degree - divisor.degree + 1)
        for i in reversed(range(len(quotient))):
            quotient[i] = remainder[i + divisor.degree] * inverse % self.p
            for j, coefficient in enumerate(divisor.coefficients):
                remainder[i + j] -= quotient[i] * coefficient
        return Polynomial(self.p, quotient), Polynomial(self.p, remainder[: divisor.degree])

    def __floordiv__(self, divisor: "Polynomial") -> "Polynomial":
        return divmod(self, divisor)[0]

    def __mod__(self, divisor: "Polynomial") -> "Polynomial":
        return divmod(self, divisor)[1]

    def monic(self) -> "Polynomial":
        """Divided by its leading coefficient."""
        return self // Polynomial(self.p, self.coefficients[-1:])


def extended_gcd(a: Polynomial, b: Polynomial) -> tuple[Polynomial, Polynomial, Polynomial]:
    """A greatest common divisor d, not always monic, and s, t with d = s a + t b."""
    one, zero = Polynomial(a.p, [1]), Polynomial(a.p, [])
    s, t, next_s, next_t = one, zero, zero, one
    while b.coefficients:
        (quotient, b), a = divmod(a, b), b
        s, t, next_s, next_t = next_s, next_t, s - quotient * next_s, t - quotient * next_t
    return a, s, t
