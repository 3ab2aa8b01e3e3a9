"""Divisors of degree 2, compressed to q, r and two bits."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from curvebench_scripts.model.compression import Encoding
from curvebench_scripts.model.field import Fq
from curvebench_scripts.model.group import Point
from curvebench_scripts.model.jacobian import Jacobian


def _both_roots(square: Fq) -> tuple[Fq, ...]:
    root = square.sqrt()
    return () if root is None else (root, -root)


@dataclass(frozen=True)
class CompressedDivisor(Encoding):
    """The bits are the parity of the norm of v, and that of its trace or, if the trace is 0, of s."""

    group: Jacobian

    @property
    def size(self) -> int:
        """One more byte than q and r, where they have no spare bits."""
        field = self.group.field
        return 2 * field.element_bytes + (field.p.bit_length() % 8 == 0)

    @property
    def _bits(self) -> tuple[int, int]:
        return 2 ** (262 if self.size == 33 else 127), 2 ** (8 * self.size - 1)

    def _bytes(self, q: int, r: int, flags: int = 0) -> bytes:
        return (q | r << 128 | flags).to_bytes(self.size, "little")

    def compress(self, point: Point) -> bytes | None:
        """None below degree 2."""
        if len(point) != self.group.coordinate_count:
            return None
        (q, r, s, t), (norm_bit, sign_bit) = point, self._bits
        flags = (t * t - q * s * t + r * s * s).is_odd * norm_bit + (2 * t - q * s or s).is_odd * sign_bit
        return self._bytes(q.parts[0], r.parts[0], flags)

    def above(self, q: Fq, r: Fq) -> Iterator[Point]:
        """Every divisor with this u, from s^2 (q^2 - 4r) = trace(f) - 2n and (2t - q s)^2 = trace(f) + 2n."""
        f0, f1 = self.group.residues((q, r))
        trace, discriminant = 2 * f0 - q * f1, q * q - 4 * r
        for n in _both_roots(f0 * f0 - q * f0 * f1 + r * f1 * f1):
            for m in _both_roots(trace + 2 * n):
                slopes = _both_roots((trace - 2 * n) / discriminant) if discriminant else (f1 / (m or 1),)
                yield from filter(self.group.contains, ((q, r, s, (m + q * s) / 2) for s in slopes))

    def decompress(self, data: bytes) -> Point | None:
        """Whichever divisor over q and r compresses to these bytes."""
        field = self.group.field
        q, r = (
            field(int.from_bytes(data[i : i + 16], "little") % 2 ** field.p.bit_length()) for i in (0, 16)
        )
        return next((point for point in self.above(q, r) if self.compress(point) == data), None)

    def invalid(self) -> dict[str, bytes]:
        """Pairs (q, r) without a divisor, and valid ones that are not written canonically."""
        group, field = self.group, self.group.field

        def norm_is_square(r: int) -> bool:
            f0, f1 = group.residues((field(1), field(r)))
            return (f0 * f0 - f0 * f1 + r * f1 * f1).sqrt() is not None

        empty = [r for r in range(40) if not any(self.above(field(1), field(r)))]
        invalid = {
            "no norm": self._bytes(1, next(r for r in empty if not norm_is_square(r))),
            "on the twist": self._bytes(1, next(filter(norm_is_square, empty))),
            "all ones": b"\xff" * self.size,
        }
        with_zero_q = next(point for r in count(1) for point in self.above(field(0), field(r)))
        valid = int.from_bytes(self.compress(with_zero_q) or b"", "little")
        invalid["q = p"] = self._bytes(field.p, 0, valid)
        order_two = int.from_bytes(self.compress(group.two_torsion[-1]) or b"", "little")
        for name, bit in zip(("norm", "sign"), self._bits, strict=True):
            invalid[f"order 2 with the {name} bit set"] = self._bytes(0, 0, order_two | bit)
        if self.size == 33:
            invalid["a padding bit set"] = self._bytes(0, 0, valid | 2**256)
        return invalid
