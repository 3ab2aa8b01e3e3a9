"""Products and carries modulo p = 2^bits - c, on limbs of about 42 bits.

Limb k stands for itself times 2^(first + 42k), the weight at which it ends. So a carried limb is a fraction
of about 1/2 at most, its integer part is its carry, and all products of one column have the same scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.vector.exact import Factors, Range, Vector, power, split_products

Limbs = tuple[Vector, ...]
Column = list[tuple[Vector, Vector]]
WIDTH = 42
STORED_BOUND = Fraction(1, 2) + power(-6)


@dataclass(frozen=True)
class Radix:
    """The limbs of one prime field. The first takes the bits that are left over."""

    field: PrimeField

    @property
    def count(self) -> int:
        """Limbs in an element of F_p."""
        return self.field.bits // WIDTH

    @property
    def first(self) -> int:
        """The width of limb 0."""
        return self.field.bits - WIDTH * (self.count - 1)

    @property
    def wrap(self) -> Fraction:
        """The factor that takes limb count + k to limb k."""
        return self.field.c * power(WIDTH - self.first)

    @property
    def has_small_c(self) -> bool:
        """Whether a limb has room to be multiplied by c."""
        return self.field.c < 32

    def stored_range(self, limb: int) -> Range:
        """What a kernel accepts and returns."""
        return Range(STORED_BOUND, -WIDTH if limb else -self.first)

    def digits(self, value: int) -> list[Fraction]:
        """The carried limbs of a constant."""
        rest, digits = self.field.centred(value), []
        for limb in range(self.count):
            size = 2 ** -self.stored_range(limb).grain
            digit = rest if limb == self.count - 1 else (rest + size // 2) % size - size // 2
            rest = (rest - digit) // size
            digits.append(Fraction(digit, size))
        return digits

    def _times_radix(self, limbs: Limbs) -> Limbs:
        """The element times 2^42, as a factor for a limb other than the first."""
        top = limbs[-1]
        if self.has_small_c:
            return top.times(self.wrap), *limbs[:-1]
        high, low = split_products([(top, top.code.constant(self.wrap))], WIDTH - self.first, 1)
        return low, limbs[0].plus(high, power(-WIDTH)), *limbs[1:-1]

    def shifted(self, limbs: Limbs, places: int) -> Limbs:
        """The element times 2^(42 places). It is no integer: it only serves to multiply limbs from `places` on."""
        for _ in range(places):
            limbs = self._times_radix(limbs)
        return limbs

    def _sum_columns(self, columns: Sequence[Column]) -> Limbs:
        """Products in column k have 2^first times the weight of limb k. What exceeds that limb goes to the next."""
        up = power(self.first - WIDTH)
        last = self.count - 1
        top, top_low = split_products(columns[last], -self.first, self.field.c if self.has_small_c else 1)
        highs, lows = zip(
            *(split_products(column, -self.first, up) for column in columns[:last]), strict=True
        )
        if not self.has_small_c:
            whole, top = top.nearest(self.field.c)
            highs = (highs[0].plus(whole, power(-WIDTH)), *highs[1:])
        return tuple(
            high.plus(low, power(self.first))
            for high, low in zip((top, *highs), (*lows, top_low), strict=True)
        )

    def multiply(self, a: Limbs, b: Limbs) -> Limbs:
        """The product, uncarried. `a` may lack its upper limbs."""
        rows = [self.shifted(b, places) for places in range(len(a))]
        return self._sum_columns(
            [[(x, row[k]) for x, row in zip(a, rows, strict=True)] for k in range(self.count)]
        )

    def square(self, a: Limbs) -> Limbs:
        """The square, uncarried."""
        if not self.has_small_c:
            return self.multiply(a, a)
        columns: list[Column] = [[] for _ in a]
        for j in range(self.count):
            for i in range(j + 1):
                twice, wrap = 1 if i == j else 2, 1 if i + j < self.count else self.wrap
                pair = (a[i], a[j]) if twice * wrap == 1 else (a[i].times(twice), a[j].times(wrap))
                columns[(i + j) % self.count].append(pair)
        return self._sum_columns(columns)

    def carry(self, limbs: Limbs, factors: Factors = 1) -> Limbs:
        """The element times small integers, after one round of carries, all at once."""
        wholes, rests = zip(*(limb.nearest(factors) for limb in limbs), strict=True)
        lowest = rests[0].plus(wholes[-1], self.field.c * power(-self.first))
        return lowest, *(
            rest.plus(whole, power(-WIDTH)) for rest, whole in zip(rests[1:], wholes, strict=False)
        )
