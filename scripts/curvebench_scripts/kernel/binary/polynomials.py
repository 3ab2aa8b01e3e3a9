"""Products and reductions in F_{2^m}. No instruction crosses a 128-bit lane, so each lane has its own element."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from itertools import combinations

from curvebench_scripts.kernel.binary.layout import Layout
from curvebench_scripts.kernel.field import to_words
from curvebench_scripts.machine.builder import Builder
from curvebench_scripts.machine.code import Constants, Register, RegisterKind

Registers = tuple[Register, ...]
Word = tuple[Register, int]  # The low (0) or the high (1) half of a register.

_SWAP_WORDS, _LOW_WORD_TWICE = 0x4E, 0x44  # For vpshufd.
_SPREAD_NIBBLES = int.from_bytes(bytes(int(f"{nibble:b}", 4) for nibble in range(16)), "little")
_LOW_NIBBLES = int("0f" * 16, 16)


class Polynomials(Builder):
    """For any modulus. A product is unreduced: its register k has the weight z^(64 k)."""

    def __init__(self, layout: Layout, constants: Constants, kind: RegisterKind) -> None:
        super().__init__(constants, kind)
        self.layout = layout
        self._addends: dict[Register, set[Register]] = {}
        self._depths: dict[Register, int] = {}
        self._constants: dict[int, Register] = {}

    def depth(self, value: Register) -> int:
        """The longest chain of instructions that leads to a value."""
        for instruction in self.body[len(self._depths) :]:
            self._depths[instruction.targets[0]] = 1 + max(self._depths.get(x, 0) for x in instruction.reads)
        return self._depths.get(value, 0)

    def constant(self, value: int) -> Register:
        """128 bits, in every lane."""
        home = self.constants.register(*to_words(value, 2) * 2).home
        return self._constants.setdefault(value, Register(self.kind, home))

    def element(self, value: int) -> Registers:
        """A constant of the field."""
        return tuple(self.constant(value >> 128 * i & 2**128 - 1) for i in range(self.layout.registers))

    def xor(self, *terms: Register) -> Register:
        """The sum, from left to right."""
        return reduce(self._xor, terms)

    def _xor(self, a: Register, b: Register) -> Register:
        for total, term in ((a, b), (b, a)):
            if term in self._addends.get(total, ()):
                return (self._addends[total] - {term}).pop()
        total = self._results.get(("vpxor", b, a)) or self.emit("vpxor", a, b, commutes=True)
        self._addends[total] = {a, b}
        return total

    def add(self, a: Registers, b: Registers) -> Registers:
        """Of two elements, or of two products."""
        return tuple(self.xor(x, y) for x, y in zip(a, b, strict=True))

    def _product(self, a: Word, b: Word) -> Register:
        return self.emit("vpclmulqdq", 16 * b[1] + a[1], b[0], a[0])

    def _word_sum(self, a: Registers, i: int, j: int) -> Word:
        """Word i plus word j, for i < j. Each register that this computes holds two such sums."""
        other = a[j // 2]
        if j == self.layout.words - 1 and j % 2 == 0:
            other = self.emit("vpshufd", _LOW_WORD_TWICE, other)
        elif (j - i) % 2:
            other = self.emit("vpshufd", _SWAP_WORDS, other)
        return self.xor(a[i // 2], other), i % 2

    def _diagonal(self, a: Registers, b: Registers, i: int) -> Register:
        return self._product((a[i // 2], i % 2), (b[i // 2], i % 2))

    def multiply(self, a: Registers, b: Registers) -> Registers:
        """Karatsuba's identity on every pair of words: n (n + 1) / 2 products."""
        count = self.layout.words
        diagonal = [self._diagonal(a, b, i) for i in range(count)]
        rising = [self.xor(*diagonal[: i + 1]) for i in range(count)]
        columns = rising + [self.xor(rising[-1], total) for total in rising[:-2]] + diagonal[-1:]
        for i, j in sorted(combinations(range(count), 2), key=sum, reverse=True):
            cross = self._product(self._word_sum(a, i, j), self._word_sum(b, i, j))
            columns[i + j] = self.xor(columns[i + j], cross)
        return tuple(columns)

    def _word_squares(self, a: Registers) -> list[Register]:
        """By table look-up within a register, which leaves the multiplier free. A lone word is not worth that."""
        squares = []
        table, mask = self.constant(_SPREAD_NIBBLES), self.constant(_LOW_NIBBLES)
        for pair in a[: self.layout.words // 2]:
            nibbles = (self.emit("vpand", mask, x) for x in (pair, self.emit("vpsrlq", 4, pair)))
            low, high = (self.emit("vpshufb", x, table) for x in nibbles)
            squares += [self.emit(opcode, high, low) for opcode in ("vpunpcklbw", "vpunpckhbw")]
        return squares + [self._diagonal(a, a, i) for i in range(len(squares), self.layout.words)]

    def square(self, a: Registers) -> Registers:
        """Reduced."""
        return self._fold((2 * i, square) for i, square in enumerate(self._word_squares(a)))

    def reduce(self, product: Registers) -> Registers:
        """An element again."""
        return self._fold(enumerate(product))

    def _packed(self, columns: dict[int, list[Register]], index: int) -> Register:
        """Words 2 index and 2 index + 1."""
        below, even, above = (columns[2 * index + offset] for offset in (-1, 0, 1))
        if not below and not above:
            return self.xor(*even)
        straddling = (self.xor(*terms) if terms else self.constant(0) for terms in (below, above))
        return self.xor(*even, self.emit("vpalignr", 8, *straddling))

    def _fold(self, product: Iterable[tuple[int, Register]]) -> Registers:
        """Multiply each high word by `Layout.fold`, from the top down. That changes only lower words."""
        count, fold = self.layout.words, self.layout.fold
        columns: dict[int, list[Register]] = defaultdict(list, {k: [column] for k, column in product})
        # For a short binomial, shifts of two words at once are no more work, and leave the multiplier free.
        by_shifts = fold.bit_count() == 2 and fold < 1 << 64 * (count - 2)
        for k in reversed(range(count, 2 * count)):
            pair = self._packed(columns, k // 2)
            if not by_shifts or (k == count and k % 2):
                for j, factor in ((j, word) for j, word in enumerate(to_words(fold, count)) if word):
                    columns[k - count + j].append(self._product((pair, k % 2), (self.constant(factor), 0)))
            elif k % 2 == 0:
                for j, shift in (divmod(e, 64) for e in range(fold.bit_length()) if fold >> e & 1):
                    columns[k - count + j].append(self.emit("vpsllq", shift, pair))
                    columns[k - count + j + 1].append(self.emit("vpsrlq", 64 - shift, pair))
        return tuple(self._packed(columns, index) for index in range(self.layout.registers))

    def scale(self, a: Registers, factor: int) -> Registers:
        """Times a constant, reduced."""
        return self.reduce(self.multiply(a, self.element(factor)))


class Trinomial127(Polynomials):
    """For z^127 + z^63 + 1, where z^128 = z^64 + z folds without a product.

    An unreduced product is Karatsuba's three: of the low words, of the sums, and of the high words.
    """

    EXPONENTS = (127, 63, 0)

    def multiply(self, a: Registers, b: Registers) -> Registers:
        """Three products."""
        high, low = self._diagonal(a, b, 1), self._diagonal(a, b, 0)
        return low, self._product(self._word_sum(a, 0, 1), self._word_sum(b, 0, 1)), high

    def _twice(self, a: Register) -> Register:
        return self.emit("vpaddq", a, a)

    def _one_word_up(self, a: Register) -> Register:
        """a z^64 = a1 z + (a0 + a1) z^64, where a1 must have its top bit clear."""
        swapped = self.emit("vpshufd", _SWAP_WORDS, a)
        return self.emit("vpblendd", 0xCC, self.xor(a, swapped), self._twice(swapped))

    def reduce(self, product: Registers) -> Registers:
        """low + middle z^64 + high z^128 = low + high z + (middle + high) z^64. No product has bit 127."""
        low, sums, high = product
        carry = self.emit("vpsrlq", 63, high)
        return (self.xor(low, self._twice(high), self._one_word_up(self.xor(low, carry, sums))),)

    def square(self, a: Registers) -> Registers:
        """Likewise, with no middle and no odd bits."""
        low, high = self._word_squares(a)
        return (self.xor(low, self._twice(high), self._one_word_up(high)),)

    def scale(self, a: Registers, factor: int) -> Registers:
        """By shifts where the factor is 1 + z^e."""
        shift = factor.bit_length() - 1
        if factor != 1 + 2**shift or shift > 63:
            return super().scale(a, factor)
        carry = self.emit("vpsrlq", 64 - shift, a[0])
        return (self.xor(a[0], self.emit("vpsllq", shift, a[0]), self._one_word_up(carry)),)


def polynomials(layout: Layout, constants: Constants, kind: RegisterKind) -> Polynomials:
    """The best arithmetic for the modulus."""
    arithmetic = Trinomial127 if layout.exponents == Trinomial127.EXPONENTS else Polynomials
    return arithmetic(layout, constants, kind)
