"""Multi-word integer templates. Each result has an exact upper bound, which decides how far carries go."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

from curvebench_scripts.kernel.field import WORD, to_words
from curvebench_scripts.machine.code import Constants, Instruction, Memory, Operand, Register

_COMMUTATIVE = {"add", "adc", "adcx", "adox", "and", "xor"}
_NO_IMMEDIATE = {"adcx", "adox", "cmovc", "cmovnc", "cmovnz"}


def length_of(high: int) -> int:
    """The words that a value up to `high` needs."""
    return max(1, -(-high.bit_length() // 64))


@dataclass(frozen=True)
class Number:
    """An integer from 0 to `high`, least significant word first."""

    words: tuple[Operand, ...]
    high: int

    @classmethod
    def of(cls, value: int) -> "Number":
        """A constant."""
        return cls(tuple(to_words(value, length_of(value))), value)

    def slice(self, start: int, stop: int | None = None) -> "Number":
        """Some of the words, as a number."""
        words = self.words[start:stop]
        return Number(words, min(self.high >> 64 * start, WORD ** len(words) - 1))


class Integers:
    """Appends instructions to `body`. All between two calls of `begin` is scheduled as one piece."""

    def __init__(self, body: list[Instruction], constants: Constants) -> None:
        self.body = body
        self.constants = constants
        self._piece_start = 0
        self._products: dict[tuple[Number, Number], Number] = {}

    def begin(self) -> None:
        """Start a piece. No flag may be live here."""
        self._piece_start = len(self.body)

    def describe(self, comment: str) -> None:
        """Put a comment above the current piece."""
        if self._piece_start < len(self.body):
            self.body[self._piece_start].comment = comment

    def _append(self, instruction: Instruction) -> None:
        instruction.glued = len(self.body) > self._piece_start
        self.body.append(instruction)

    def _register(self, word: Operand) -> Register:
        return self.constants.register(word) if isinstance(word, int) else word

    def _operand(self, word: Operand) -> Operand:
        """An immediate where the word fits one, sign-extended from 32 bits."""
        if isinstance(word, int):
            signed = (word + WORD // 2) % WORD - WORD // 2
            return signed if -(2**31) <= signed < 2**31 else self._register(word)
        return word

    def op(self, opcode: str, destination: Operand, *sources: Operand) -> Register:
        """A two-address instruction; returns the new `destination`. A constant there is loaded, which needs no ALU."""
        convert = self._register if opcode in _NO_IMMEDIATE else self._operand
        result = Register("gpr")
        operands = (*map(convert, sources), self._register(destination))
        commutes = opcode in _COMMUTATIVE
        self._append(Instruction(opcode, operands, (result,), tied=True, commutes=commutes, from_memory=0))
        return result

    def test_bit(self, flag: Register) -> None:
        """Clear ZF if the flag is set."""
        self._append(Instruction("test", (1, flag)))

    def split_top_bit(self, word: Operand) -> Register:
        """The low 63 bits, with the top bit in CF. `btr` has as many operations, but one after the other."""
        low = self.op("and", word, 2**63 - 1)
        self._append(Instruction("bt", (63, self._register(word))))
        return low

    def store(self, word: Operand, destination: Memory) -> None:
        """Write a word."""
        self._append(Instruction("mov", (self._register(word),), store=destination))

    def short_product(self, word: Operand, factor: int) -> Register:
        """word * factor modulo 2^64, for a factor below 2^31. Destroys the flags."""
        result = Register("gpr")
        self._append(Instruction("imul", (factor, self._register(word)), (result,), from_memory=1))
        return result

    def _mulx(self, factor: Operand, word: Operand) -> tuple[Register, Register]:
        halves = Register("gpr"), Register("gpr")
        self._append(
            Instruction("mulx", (self._register(word),), halves, from_memory=0, in_rdx=self._register(factor))
        )
        return halves

    def chain(
        self, opcodes: tuple[str, str], left: Iterable[Operand], right: Iterable[Operand], length: int
    ) -> tuple[Operand, ...]:
        """A carry chain of `length` words, absent words being 0. CF is left as the carry out."""
        pairs = zip_longest(range(length), left, right, fillvalue=0)
        words = []
        for _, (position, x, y) in zip(range(length), pairs, strict=False):
            swapped = opcodes[0] != "sub" and opcodes[0] != "sbb" and isinstance(x, int)
            words.append(self.op(opcodes[position > 0], *((y, x) if swapped else (x, y))))
        return tuple(words)

    def add(self, a: Number, b: Number, shift: int = 0, cap: int | None = None) -> Number:
        """a + b * 2^(64 shift). `cap` is a bound on the sum that the caller knows."""
        high = min(a.high + (b.high << 64 * shift), cap or WORD**20)
        upper = self.chain(("add", "adc"), a.words[shift:], b.words, length_of(high) - shift)
        return Number(a.words[:shift] + upper, high)

    def subtract(self, a: Number, b: Number) -> Number:
        """a - b, where the caller knows that a >= b."""
        return Number(self.chain(("sub", "sbb"), a.words, b.words, len(a.words)), a.high)

    def _row(self, a: Number, factor: Number) -> Number:
        """a times one word."""
        high = a.high * factor.high
        low, carried = self._mulx(factor.words[0], a.words[0])
        words: list[Operand] = [low]
        for position, word in enumerate(a.words[1:]):
            low, upper = self._mulx(factor.words[0], word)
            words.append(self.op("adc" if position else "add", low, carried))
            carried = upper
        if len(words) < length_of(high):
            words.append(self.op("adc", carried, 0) if len(a.words) > 1 else carried)
        return Number(tuple(words), high)

    def scale(self, a: Number, factor: int) -> Number:
        """a * factor, for a positive factor of one word. Tiny factors are cheaper by additions."""
        if factor == 1:
            return a
        if factor in {2, 3, 4, 5, 6, 8}:
            smaller = self.scale(a, factor - 1 if factor % 2 else factor // 2)
            return self.add(smaller, a if factor % 2 else smaller)
        return self._row(a, Number.of(factor))

    def add_row(
        self, total: Number, a: Number, factor: Number, shift: int = 0, cap: int | None = None
    ) -> Number:
        """total + a * factor * 2^(64 shift) for a factor of one word: low halves on OF, high halves on CF."""
        if len(a.words) <= 3:  # Two plain chains are one instruction shorter, and their registers fit.
            return self.add(total, self._row(a, factor), shift, cap)
        high = min(total.high + (a.high * factor.high << 64 * shift), cap or WORD**20)
        self._append(Instruction("clear", targets=(Register("gpr"),)))
        words = list(total.words[:shift])
        carried: Operand = 0
        for position in range(length_of(high) - shift):
            if shift + position < len(total.words):
                word = total.words[shift + position]
                word = self.op("adcx", word, carried) if position else word
            else:
                word = self.op("adcx", carried, 0)
            low, carried = (
                self._mulx(factor.words[0], a.words[position]) if position < len(a.words) else (0, 0)
            )
            words.append(self.op("adox", word, low))
        return Number(tuple(words), high)

    def _diagonal(self, a: Number, b: Number) -> Iterator[Register]:
        """The words of the sum of a[j] b[j] 2^(128 j), multiplied only as they are needed."""
        for x, y in zip(a.words, b.words, strict=True):
            yield from self._mulx(x, y)

    def square(self, a: Number) -> Number:
        """a^2, with each cross product taken once."""
        cross = self._row(a.slice(1), a.slice(0, 1))
        for position in range(1, len(a.words) - 1):
            cross = self.add_row(cross, a.slice(position + 1), a.slice(position, position + 1), 2 * position)
        cross = self.add(cross, cross)
        diagonal = self._diagonal(a, a)
        lowest = next(diagonal)
        upper = self.chain(("add", "adc"), cross.words, diagonal, 2 * len(a.words) - 1)
        return Number((lowest, *upper), a.high**2)

    def _long_product(self, a: Number, b: Number) -> Number:
        total = self._row(a, b.slice(0, 1))
        for position in range(1, len(b.words)):
            total = self.add_row(total, a, b.slice(position, position + 1), position, a.high * b.high)
        return total

    def _two_word_product(self, a: Number, b: Number) -> Number:
        """The diagonal is four words as it comes, and the cross products are added to it once."""
        crosses = []
        diagonal: tuple[Operand, ...] = ()
        for j in (0, 1):
            crosses.append(self._row(b.slice(1 - j, 2 - j), a.slice(j, j + 1)))
            diagonal += self._mulx(a.words[j], b.words[j])
        high = a.high * b.high
        return self.add(Number(diagonal, high), self.add(crosses[0], crosses[1]), 1, high)

    def product(self, a: Number, b: Number) -> Number:
        """a * b for equally long numbers, computed only the first time that it is asked for."""
        if (a, b) not in self._products:
            multiply = self._two_word_product if len(a.words) == 2 else self._long_product
            self._products[a, b] = self.square(a) if a == b else multiply(a, b)
        return self._products[a, b]
