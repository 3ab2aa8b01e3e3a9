"""Products and carries modulo p = 2^bits - c, on limbs of about 42 bits.

Limb k stands for itself times 2^(first + 42k), the weight at which it ends. So a carried limb is a fraction
of about 1/2 at most, its integer part is its carry, and all products of one column have the same scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement
from operator import add, sub

from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.vector.exact import Factors, ProductSum, Range, Vector, power

Limbs = tuple[Vector, ...]
Columns = list[ProductSum]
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

    def _wrapped(self, limb: Vector) -> tuple[Vector, Vector]:
        """A limb times `wrap`, as a high and a low part."""
        return ProductSum(WIDTH - self.first).plus(limb, limb.code.constant(self.wrap)).split()

    def _times_radix(self, limbs: Limbs) -> Limbs:
        """The element times 2^42, as a factor for a limb other than the first."""
        top = limbs[-1]
        if self.has_small_c:
            return top.times(self.wrap), *limbs[:-1]
        high, low = self._wrapped(top)
        return low, limbs[0].plus(high, power(-WIDTH)), *limbs[1:-1]

    def shifted(self, limbs: Limbs, places: int) -> Limbs:
        """The element times 2^(42 places). It is no integer: it only serves to multiply limbs from `places` on."""
        for _ in range(places):
            limbs = self._times_radix(limbs)
        return limbs

    def _rows(self, b: Limbs, count: int) -> list[Limbs]:
        return [self.shifted(b, places) for places in range(count)]

    def _accumulate(
        self, sums: Columns | None, a: Limbs, rows: Sequence[Limbs], *, negated: bool = False
    ) -> Columns:
        """Add each limb of `a` times its row."""
        columns = list(sums or [ProductSum(-self.first)] * len(rows[0]))
        for k in range(len(columns)):
            for limb, row in zip(a, rows, strict=True):
                columns[k] = columns[k].plus(limb, row[k], negated=negated)
        return columns

    def _limbs(self, columns: Columns) -> Limbs:
        """Products in column k have 2^first times the weight of limb k. What exceeds that goes to the next."""
        top, top_low = columns[-1].split(self.field.c if self.has_small_c else 1)
        highs, lows = zip(*(column.split(power(self.first - WIDTH)) for column in columns[:-1]), strict=True)
        if not self.has_small_c:
            whole, top = top.nearest(self.field.c)
            highs = (highs[0].plus(whole, power(-WIDTH)), *highs[1:])
        pairs = zip((top, *highs), (*lows, top_low), strict=True)
        return tuple(high.plus(low, power(self.first)) for high, low in pairs)

    def multiply(self, a: Limbs, b: Limbs) -> Limbs:
        """The product, uncarried. `a` may lack its upper limbs."""
        if len(a) < 6 or not self.has_small_c:
            return self._limbs(self._accumulate(None, a, self._rows(b, len(a))))
        # The rows form a Toeplitz matrix. Its blocks of even and odd limbs need three products, not four.

        def block(entries: Limbs) -> list[Limbs]:
            wrapped = (*(entry.times(self.wrap) for entry in entries), *entries)
            return [wrapped[3 - i : 6 - i] for i in range(3)]

        a_even, a_odd, b_even, b_odd = a[::2], a[1::2], b[::2], b[1::2]
        above = (b_even[0].plus(b_odd[2], -self.wrap), b_even[1] - b_odd[0], b_even[2] - b_odd[1])
        shared = self._accumulate(None, tuple(map(add, a_even, a_odd)), block(b_even))
        even = self._accumulate(shared, a_odd, block(above), negated=True)
        odd = self._accumulate(shared, a_even, block(tuple(map(sub, b_odd, b_even))))
        limbs = self._limbs([column for pair in zip(even, odd, strict=True) for column in pair])
        # The terms that are too fine for their limb cancel: the columns are those of the schoolbook product.
        return tuple(limb.known_multiple_of(self.stored_range(k).grain) for k, limb in enumerate(limbs))

    def multiply_rows(self, a: Limbs, rows: Sequence[Limbs]) -> Limbs:
        """The product, uncarried, where row k is the other factor times 2^(42k) already."""
        return self._limbs(self._accumulate(None, a, rows))

    def multiply_complex(self, a: tuple[Limbs, Limbs], b: tuple[Limbs, Limbs]) -> tuple[Limbs, Limbs]:
        """The product in F_p(i), uncarried, from three products. Both parts go on from the first."""
        (a_real, a_imaginary), (b_real, b_imaginary) = a, b
        n = self.count
        shared = self._accumulate(None, tuple(map(add, a_real, a_imaginary)), self._rows(b_real, n))
        rows = self._rows(tuple(map(add, b_real, b_imaginary)), n)
        real = self._limbs(self._accumulate(shared, a_imaginary, rows, negated=True))
        rows = self._rows(tuple(map(sub, b_imaginary, b_real)), n)
        return real, self._limbs(self._accumulate(shared, a_real, rows))

    def _square_by_rows(self, a: Limbs) -> Columns:
        """The lower half squares without wrapping. Each other limb multiplies itself and twice those below it."""
        half = (self.count + 1) // 2
        doubled = [limb.times(2) for limb in a[-2::-1]][::-1]
        terms: list[list[tuple[Vector, Vector]]] = [[] for _ in a]
        for i, j in combinations_with_replacement(range(half), 2):
            terms[i + j].append((a[i], a[j] if i == j else doubled[j]))
        for k in range(half, self.count):
            factor = [*doubled[:k], a[k]]
            row = dict(enumerate(factor[: self.count - k], start=k))
            for place in reversed(range(2 * k + 1 - self.count)):
                high, row[place] = self._wrapped(factor[self.count - k + place])
                above = row.get(place + 1)
                row[place + 1] = above.plus(high, power(-WIDTH)) if above else high.times(power(-WIDTH))
            for place, limb in row.items():
                terms[place].append((a[k], limb))
        return [
            reduce(lambda sum_, pair: sum_.plus(*pair), pairs, ProductSum(-self.first)) for pairs in terms
        ]

    def square(self, a: Limbs) -> Limbs:
        """The square, uncarried."""
        if not self.has_small_c:
            return self._limbs(self._square_by_rows(a))
        columns = [ProductSum(-self.first)] * self.count
        for k in range(self.count):
            for i, j in ((i, (k - i) % self.count) for i in range(self.count)):
                if i <= j:
                    twice, wrap = 1 if i == j else 2, 1 if i + j < self.count else self.wrap
                    pair = (a[i], a[j]) if twice * wrap == 1 else (a[i].times(twice), a[j].times(wrap))
                    columns[k] = columns[k].plus(*pair)
        return self._limbs(columns)

    def carry(self, limbs: Limbs, factors: Factors = 1) -> Limbs:
        """The element times small integers, after one round of carries, all at once."""
        wholes, rests = zip(*(limb.nearest(factors) for limb in limbs), strict=True)
        lowest = rests[0].plus(wholes[-1], self.field.c * power(-self.first))
        return lowest, *(
            rest.plus(whole, power(-WIDTH)) for rest, whole in zip(rests[1:], wholes, strict=False)
        )
