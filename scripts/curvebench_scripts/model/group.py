"""What all groups share: multiples, and the bytes of crypto_scalarmult."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from curvebench_scripts.model.field import Field, Fq

Point = tuple[Fq, ...]


@dataclass(frozen=True)
class Group(ABC):
    """A group of `cofactor` * `order` points, in which [`clearing`]P always lies in the subgroup of prime `order`."""

    field: Field
    order: int
    cofactor: int
    clearing: int

    coordinate_count: ClassVar[int] = 2

    @property
    def identity(self) -> Point:
        """The neutral element; the empty tuple where it has no affine coordinates."""
        return ()

    @property
    @abstractmethod
    def generator(self) -> Point:
        """The base point G."""

    @abstractmethod
    def contains(self, point: Point) -> bool:
        """Whether the coordinates satisfy the group's equations."""

    @abstractmethod
    def add(self, left: Point, right: Point) -> Point:
        """The group law."""

    @abstractmethod
    def negate(self, point: Point) -> Point:
        """The inverse."""

    def multiply(self, scalar: int, point: Point) -> Point:
        """Double and add."""
        if scalar < 0:
            return self.multiply(-scalar, self.negate(point))
        total = self.identity
        for bit in f"{scalar:b}":
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, point)
        return total

    @cached_property
    def _base_multiples(self) -> list[list[Point]]:
        rows, power = [], self.generator
        for _ in range(0, self.order.bit_length(), 6):
            row = [self.identity]
            for _ in range(64):
                row.append(self.add(row[-1], power))
            power = row.pop()
            rows.append(row)
        return rows

    def multiply_base(self, scalar: int) -> Point:
        """[scalar]G, six bits at a time."""
        scalar, total = scalar % self.order, self.identity
        for row in self._base_multiples:
            scalar, digit = divmod(scalar, 64)
            total = self.add(total, row[digit])
        return total

    @property
    def point_bytes(self) -> int:
        """The size of an uncompressed point."""
        return self.coordinate_count * self.field.element_bytes

    def encode(self, point: Point) -> bytes | None:
        """The coordinates in order; None for the identity, and for a point that lacks some."""
        if point == self.identity or len(point) != self.coordinate_count:
            return None
        return b"".join(map(bytes, point))

    def decode(self, data: bytes) -> Point | None:
        """None unless the coordinates are canonical and in the group."""
        size = self.field.element_bytes
        decoded = [self.field.decode(data[start : start + size]) for start in range(0, len(data), size)]
        point = tuple(coordinate for coordinate in decoded if coordinate is not None)
        return point if len(point) == self.coordinate_count and self.contains(point) else None

    def scalarmult(self, scalar: bytes, data: bytes) -> bytes | None:
        """crypto_scalarmult: [clearing * n]P, or None where it must fail."""
        point = self.decode(data)
        if point is None:
            return None
        return self.encode(
            self.multiply(int.from_bytes(scalar, "little"), self.multiply(self.clearing, point))
        )

    def scalarmult_base(self, scalar: bytes) -> bytes | None:
        """crypto_scalarmult_base: [n]G, or None where it must fail."""
        return self.encode(self.multiply_base(int.from_bytes(scalar, "little")))
