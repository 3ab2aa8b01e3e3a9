"""Arithmetic modulo p = 2^bits - c on numbers of n words.

Any n-word number is a valid operand; a smaller bound only makes a template shorter. "Stored" means at
most the field's `stored_bound`.
"""

from math import gcd

from curvebench_scripts.kernel.field import WORD, PrimeField
from curvebench_scripts.kernel.scalar.integers import Integers, Number
from curvebench_scripts.machine.code import Operand, Register

ADD = ("add", "adc")
SUB = ("sub", "sbb")
Products = list[tuple[int, Number, Number]]  # A small coefficient and two factors.
Terms = list[tuple[int, Number]]


class Modular:
    """The templates for any c."""

    def __init__(self, field: PrimeField, integers: Integers) -> None:
        self.field = field
        self.integers = integers
        self.n = field.words
        self.radix: int = WORD**field.words
        self.wrap = self.radix % field.p  # What a carry out of the top word is worth.

    def _if_carry(self, value: int, opcode: str = "cmovc") -> Register:
        return self.integers.op(opcode, 0, value)

    def _repay_carry(self, words: tuple[Operand, ...], high: int) -> Number:
        """`words` and CF are a sum up to `high`: put the carry back at the bottom."""
        if high < self.radix:
            return Number(words, high)
        wrapped_high = high - self.radix + self.wrap
        if wrapped_high < WORD:
            low = self.integers.op("add", words[0], self._if_carry(self.wrap))
            return Number((low, *words[1:]), self.radix - 1)
        words = self.integers.chain(ADD, words, [self._if_carry(self.wrap)], self.n)
        return self._repay_carry(words, max(wrapped_high, self.radix - 1))

    def add(self, a: Number, b: Number) -> Number:
        """a + b."""
        return self._repay_carry(self.integers.chain(ADD, a.words, b.words, self.n), a.high + b.high)

    def subtract(self, a: Number, b: Number) -> Number:
        """a - b."""
        words = self.integers.chain(SUB, a.words, b.words, self.n)
        words = self.integers.chain(SUB, words, [self._if_carry(self.wrap)], self.n)
        if b.high <= self.radix - self.wrap:
            return Number(words, max(a.high, self.radix - self.wrap - 1))
        # A second borrow leaves the low word at 2^64 - wrap or more, so there is no third.
        return Number(
            (self.integers.op("sub", words[0], self._if_carry(self.wrap)), *words[1:]), self.radix - 1
        )

    def negate(self, a: Number) -> Number:
        """-a."""
        multiple = self.radix - self.wrap
        if a.high <= multiple:
            return self.integers.subtract(Number.of(multiple), a)
        return self.subtract(Number((0,) * self.n, 0), a)

    def select(self, flag: Register, if_set: Number, otherwise: Number) -> Number:
        """One of two numbers, without a branch."""
        self.integers.test_bit(flag)
        pairs = zip(otherwise.words, if_set.words, strict=True)
        return Number(
            tuple(self.integers.op("cmovnz", *pair) for pair in pairs), max(if_set.high, otherwise.high)
        )

    def _split_spare_bit(self, a: Number) -> tuple[Operand, ...]:
        """The low `bits` bits of a, with the next bit in CF."""
        *low, top = a.words[: self.n]
        # Two words wait for the chain, and four for dispatch.
        return (*low, self.integers.split_top_bit(top) if self.n == 2 else self.integers.op("btr", top, 63))

    def stored(self, a: Number) -> Number:
        """Reduce a number of n words, or of n + 1 with a small top word."""
        field, integers = self.field, self.integers
        if a.high <= field.stored_bound:
            return a
        excess_high = (a.high >> field.bits) * field.c
        if excess_high + field.c > 2**62:
            return self.stored(self.fold(a))
        if field.has_spare_bit:
            low = self._split_spare_bit(a)
            if len(a.words) == self.n:
                excess = self._if_carry(field.c)
            else:
                excess = integers.op("adc", a.words[-1], a.words[-1])
                excess = integers.short_product(excess, field.c) if field.c > 1 else excess
            return integers.add(Number(low, (1 << field.bits) - 1), Number((excess,), excess_high))
        if field.stored_bound > field.p:
            excess = integers.short_product(a.words[-1], field.c)
            return self.add(a.slice(0, self.n), Number((excess,), excess_high))
        # The folded value is below 2p. Adding c more carries exactly if p must go; if not, take c back.
        surplus: Operand = field.c
        if len(a.words) > self.n:
            surplus = integers.op("add", integers.short_product(a.words[-1], field.c), field.c)
        words = integers.chain(ADD, a.words[: self.n], [surplus], self.n)
        return Number(integers.chain(SUB, words, [self._if_carry(field.c, "cmovnc")], self.n), field.p)

    def fold(self, a: Number) -> Number:
        """Bring a number of up to 2n words, and a small one more, down to n + 1."""
        integers, n = self.integers, self.n
        if self.wrap == 2:
            return integers.add(a.slice(0, n), integers.scale(a.slice(n), 2))
        total = integers.add_row(a.slice(0, n), a.slice(n, 2 * n), Number.of(self.wrap))
        if len(a.words) <= 2 * n:
            return total
        top = Number((integers.short_product(a.words[-1], self.wrap),), a.slice(2 * n).high * self.wrap)
        return integers.add(total, top, n)

    def _signed_sum(self, terms: Terms, shift: int) -> Number:
        """A multiple of p, `shift` words up, keeps the sum from going negative."""
        integers = self.integers
        totals: dict[bool, Number] = {}
        for coefficient, number in terms:
            negative, scaled = coefficient < 0, integers.scale(number, abs(coefficient))
            totals[negative] = integers.add(totals[negative], scaled) if negative in totals else scaled
        if True not in totals:
            return totals[False]
        unit = self.radix - self.wrap
        cover = -(-totals[True].high // (unit << 64 * shift)) * unit
        if False not in totals:
            return integers.subtract(Number.of(cover << 64 * shift), totals[True])
        return integers.subtract(integers.add(totals[False], Number.of(cover), shift), totals[True])

    def combine(self, products: Products, terms: Terms) -> Number:
        """A sum of small multiples of products and of numbers, with one reduction; stored."""
        if products:
            common = gcd(*(coefficient for coefficient, _, _ in products))
            common *= -1 if all(coefficient < 0 for coefficient, _, _ in products) else 1
            wide = [(coefficient // common, self.integers.product(a, b)) for coefficient, a, b in products]
            terms = [(common, self.fold(self._signed_sum(wide, self.n))), *terms]
        return self.stored(self._signed_sum(terms, 0))


class Mersenne(Modular):
    """Shorter templates for 2^127 - 1, where a fold needs no product. Stored numbers are at most p."""

    def stored(self, a: Number) -> Number:
        """Reduce to at most p."""
        p = self.field.p
        if a.high <= p:
            return a
        if len(a.words) > self.n:
            return self.stored(super().stored(a))
        words = self.integers.chain(("adc", "adc"), self._split_spare_bit(a), [], self.n)
        return self.stored(Number(words, max(p, a.high - p)))

    def subtract(self, a: Number, b: Number) -> Number:
        """a - b, stored. A negative difference shows in the spare bit: drop that, and take 1 more."""
        difference = self.integers.subtract(self.stored(a), self.stored(b))
        words = self.integers.chain(("sbb", "sbb"), self._split_spare_bit(difference), [], self.n)
        return Number(words, self.field.p)

    def add(self, a: Number, b: Number) -> Number:
        """a + b, at most 2p."""
        return self.integers.add(self.stored(a), self.stored(b))

    def negate(self, a: Number) -> Number:
        """p - a is the complement of 127 bits."""
        low, top = self.stored(a).words
        return Number((self.integers.op("not", low), self.integers.op("xor", top, 2**63 - 1)), self.field.p)

    def _fold_short(self, a: Number) -> Number:
        """Reduce a product of at most 2p^2 to at most 2p."""
        p, integers = self.field.p, self.integers
        low = Number(self._split_spare_bit(a), p)
        upper = Number(integers.chain(("adc", "adc"), a.words[2:], a.words[2:], 2), a.high >> 127)
        if upper.high <= p:
            return integers.add(low, upper)
        words = integers.chain(("adc", "adc"), low.words, self._split_spare_bit(upper), 2)
        return Number(words, p + max(p, upper.high - p))

    def is_short(self, products: Products) -> bool:
        """Whether the sum stays within what `_fold_short` takes."""
        return (
            sum(abs(coefficient) * a.high * b.high for coefficient, a, b in products) <= 2 * self.field.p**2
        )

    def combine(self, products: Products, terms: Terms) -> Number:
        """As for any c, but a short sum of products has a way of its own, on which a negation is cheap."""
        if (
            not products
            or not self.is_short(products)
            or sum(abs(coefficient) for coefficient, _ in terms) > 1
        ):
            return super().combine(products, terms)
        wide = []
        for coefficient, a, b in products:
            a, b = (b, a) if coefficient < 0 and b.high > a.high else (a, b)  # noqa: PLW2901
            factor = self.integers.scale(self.negate(b) if coefficient < 0 else b, abs(coefficient))
            wide.append((1, self.integers.product(a, factor)))
        total = self.stored(self._fold_short(self._signed_sum(wide, 0)))
        for sign, term in terms:
            total = self.add(total, term) if sign > 0 else self.subtract(total, term)
        return total


def modular_for(field: PrimeField, integers: Integers) -> Modular:
    """The best templates for the field."""
    return (Mersenne if (field.bits, field.c) == (127, 1) else Modular)(field, integers)
