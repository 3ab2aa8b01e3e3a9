"""Arithmetic modulo p = 2^bits - c on numbers of n words.

Any n-word number is a valid operand; a smaller bound only makes a template shorter. "Stored" means at
most the field's `stored_bound`.
"""

from curvebench_scripts.kernel.field import WORD, PrimeField
from curvebench_scripts.kernel.scalar.integers import Integers, Number
from curvebench_scripts.machine.code import Operand, Register

ADD = ("add", "adc")
SUB = ("sub", "sbb")
Pairs = list[tuple[Number, Number]]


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
        return (*a.words[: self.n - 1], self.integers.op("btr", a.words[self.n - 1], 63))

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
        """Bring a long number down to n + 1 words."""
        low, upper = a.slice(0, self.n), a.slice(self.n)
        if self.wrap == 2:
            return self.integers.add(low, self.integers.scale(upper, 2))
        return self.integers.add_row(low, upper, Number.of(self.wrap))

    def combine(self, dots: list[tuple[int, Pairs]], terms: list[tuple[int, Number]]) -> Number:
        """A sum of small multiples of dot products and of numbers, with one last reduction; stored."""
        integers = self.integers
        totals: dict[bool, Number] = {}

        def accumulate(coefficient: int, number: Number) -> None:
            negative, number = coefficient < 0, integers.scale(number, abs(coefficient))
            totals[negative] = integers.add(totals[negative], number) if negative in totals else number

        for coefficient, pairs in dots:
            accumulate(coefficient, self.fold(integers.dot(pairs)))
        for coefficient, number in terms:
            accumulate(coefficient, number)
        if True not in totals:
            return self.stored(totals[False])
        cover = Number.of(-(-totals[True].high // (self.radix - self.wrap)) * (self.radix - self.wrap))
        cover = integers.add(totals[False], cover) if False in totals else cover
        return self.stored(integers.subtract(cover, totals[True]))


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

    def combine(self, dots: list[tuple[int, Pairs]], terms: list[tuple[int, Number]]) -> Number:
        """As for any c; a lone dot product of at most 2p^2 takes the short way."""
        if len(dots) == 1 and len(terms) <= 1 and all(abs(coefficient) == 1 for coefficient, _ in terms):
            coefficient, pairs = dots[0]
            if (
                abs(coefficient) <= 2
                and abs(coefficient) * sum(a.high * b.high for a, b in pairs) <= self.short_limit
            ):
                if abs(coefficient) == 2:
                    pairs = [(self.integers.scale(a, 2), b) for a, b in pairs]
                total = self.stored(self._fold_short(self.integers.dot(pairs)))
                total = self.negate(total) if coefficient < 0 else total
                for sign, term in terms:
                    total = self.add(total, term) if sign > 0 else self.subtract(total, term)
                return total
        return super().combine(dots, terms)

    @property
    def short_limit(self) -> int:
        """The largest product that `_fold_short` takes."""
        return 2 * self.field.p**2


def modular_for(field: PrimeField, integers: Integers) -> Modular:
    """The best templates for the field."""
    return (Mersenne if (field.bits, field.c) == (127, 1) else Modular)(field, integers)
