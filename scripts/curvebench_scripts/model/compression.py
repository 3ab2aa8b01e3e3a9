"""Compressed elements, as keys and signatures hold them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from curvebench_scripts.model.elliptic import Edwards, EllipticCurve
from curvebench_scripts.model.group import Group, Point


@dataclass(frozen=True)
class Encoding(ABC):
    """One string of `size` bytes for each element that has an encoding."""

    group: Group

    @property
    @abstractmethod
    def size(self) -> int:
        """At least 32."""

    @abstractmethod
    def compress(self, point: Point) -> bytes | None:
        """None for an element without an encoding."""

    @abstractmethod
    def decompress(self, data: bytes) -> Point | None:
        """None unless `compress` gives these bytes."""

    @abstractmethod
    def invalid(self) -> dict[str, bytes]:
        """Strings that do not decompress, one for each reason, by name."""


@dataclass(frozen=True)
class SignedCoordinate(Encoding):
    """y on an Edwards curve and x on a Weierstrass curve, with the parity of the other in the last bit."""

    group: EllipticCurve

    @property
    def size(self) -> int:
        """One more byte than an element of the field, where that has no spare bit."""
        return self.group.field.element_bytes + (self.group.field.p.bit_length() % 8 == 0)

    def _bytes(self, number: int, *, odd: bool = False) -> bytes:
        return (number | odd << 8 * self.size - 1).to_bytes(self.size, "little")

    def compress(self, point: Point) -> bytes | None:
        """None for the point at infinity."""
        if not point:
            return None
        dropped, kept = point if isinstance(self.group, Edwards) else reversed(point)
        return self._bytes(int.from_bytes(bytes(kept), "little"), odd=dropped.is_odd)

    def decompress(self, data: bytes) -> Point | None:
        """Whichever point over the coordinate compresses to these bytes."""
        field = self.group.field
        kept = field.decode((data[:-1] + bytes([data[-1] % 128]))[: field.element_bytes])
        point = None if kept is None else self.group.lift(kept)
        candidates = (point, self.group.negate(point)) if point else ()
        return next((candidate for candidate in candidates if self.compress(candidate) == data), None)

    def invalid(self) -> dict[str, bytes]:
        """A coordinate that only the twist has, and valid ones that are not written canonically."""
        curve, field = self.group, self.group.field
        small = {n: field(n, field.degree - 1) for n in range(2, 64)}
        numbers = {n: int.from_bytes(bytes(value), "little") for n, value in small.items()}
        valid = next(numbers[n] for n, value in small.items() if curve.lift(value))
        invalid = {
            "on the twist": self._bytes(
                next(numbers[n] for n, value in small.items() if not curve.lift(value))
            ),
            "coordinate plus p": self._bytes(valid + field.p),
            "all ones": b"\xff" * self.size,
        }
        if self.size > field.element_bytes:
            invalid["a padding bit set"] = self._bytes(valid | 256**field.element_bytes)
        if isinstance(curve, Edwards):
            invalid["odd x = 0"] = self._bytes(1, odd=True)
            invalid["identity with y = p + 1"] = self._bytes(field.p + 1)
            if (at_infinity := (curve.a / curve.d).sqrt()) is not None:
                invalid["x at infinity"] = self._bytes(int.from_bytes(bytes(at_infinity), "little"))
        return invalid
