"""The fields that kernels compute in, and how their elements lie in memory."""

from dataclasses import dataclass

WORD = 2**64


def to_words(value: int, count: int) -> list[int]:
    """The low `count` 64-bit words of a value in two's complement, least significant first."""
    return [(value >> 64 * position) % WORD for position in range(count)]


@dataclass(frozen=True)
class PrimeField:
    """F_p for p = 2^bits - c, or with `degree` 2 its extension F_p(i), i^2 = -1.

    An element is `degree` parts of `words` saturated words, each part at most `stored_bound`.
    """

    bits: int
    c: int
    degree: int = 1

    def __post_init__(self) -> None:
        if self.bits not in {127, 128, 255, 256} or not 0 < self.c < 2**24:
            message = f"2^{self.bits} - {self.c}: the generator needs 127, 128, 255 or 256 bits and c < 2^24"
            raise ValueError(message)

    @property
    def p(self) -> int:
        """The characteristic."""
        return (1 << self.bits) - self.c

    @property
    def words(self) -> int:
        """Words in one part."""
        return -(-self.bits // 64)

    @property
    def has_spare_bit(self) -> bool:
        """Whether p leaves the top bit of its words free."""
        return self.bits % 64 != 0

    @property
    def stored_bound(self) -> int:
        """The largest part that a kernel accepts or returns: whichever is cheapest for the shape of p."""
        if self.has_spare_bit:
            return self.p if self.c == 1 else (1 << self.bits) + 2**62
        return self.p if self.words == 2 else (1 << self.bits) - 1

    def centred(self, value: int) -> int:
        """The representative of least magnitude."""
        return (value + self.p // 2) % self.p - self.p // 2
