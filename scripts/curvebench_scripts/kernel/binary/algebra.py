"""The operations of a formula, in F_{2^m} and in its quadratic extension."""

from dataclasses import dataclass, replace

from curvebench_scripts.kernel.binary.lanes import Lanes, Part
from curvebench_scripts.kernel.formula import Pair


@dataclass(frozen=True)
class Value:
    """An element, as the parts of its `Layout`."""

    parts: tuple[Part, ...]
    common: Part | None = None  # In the extension: still to be added to both parts.
    total: Part | None = None  # In the extension: the sum of both parts, where `side_by_side` has placed it.


class Algebra:
    """F_{2^m} itself."""

    def __init__(self, lanes: Lanes) -> None:
        self.lanes = lanes

    def reduced(self, a: Value) -> Value:
        """Fit for any operation; only `add` takes other values."""
        return replace(a, parts=tuple(map(self.lanes.reduced, a.parts)))

    def add(self, a: Value, b: Value) -> Value:
        """A sum of products stays unreduced."""
        return Value(tuple(map(self.lanes.add, a.parts, b.parts)))

    def multiply(self, a: Value, b: Value) -> Value:
        """Unreduced."""
        return Value(tuple(map(self.lanes.multiply, a.parts, b.parts)))

    def square(self, a: Value) -> Value:
        """In the extension, (a u + b u^2)^2 = b^2 u + a^2 u^2."""
        return Value(tuple(map(self.lanes.square, reversed(a.parts))))

    def scale(self, a: Value, factor: Pair) -> Value:
        """Times a constant of F_{2^m}."""
        return Value(tuple(self.lanes.scale(part, factor[0]) for part in a.parts))

    def side_by_side(self, a: Value, b: Value) -> tuple[Value, Value]:
        """One in each lane."""
        left, right = self.lanes.side_by_side(*a.parts, *b.parts)
        return Value((left,)), Value((right,))


class ExtensionAlgebra(Algebra):
    """F_{2^m}(u), with the two parts of an element side by side.

    (a u + b u^2)(c u + d u^2) = (ac + m) u + (bd + m) u^2 with m = (a + b)(c + d). The product m needs only one
    lane, so two products that a formula sets side by side share the instructions for it.
    """

    def _total(self, a: Value) -> Part:
        return a.total or self.lanes.add(*a.parts)

    def _settled(self, a: Value) -> Value:
        if a.common is None:
            return a
        common = self.lanes.everywhere(a.common)
        return Value(tuple(self.lanes.add(part, common) for part in a.parts))

    def reduced(self, a: Value) -> Value:
        """With the common addend added."""
        return super().reduced(self._settled(a))

    def add(self, a: Value, b: Value) -> Value:
        """A sum of products stays unreduced."""
        if a.common and b.common:
            return replace(super().add(a, b), common=self.lanes.add(a.common, b.common))
        return super().add(self._settled(a), self._settled(b))

    def multiply(self, a: Value, b: Value) -> Value:
        """Three products in F_{2^m}."""
        totals = self._total(a), self._total(b)
        return replace(super().multiply(a, b), common=self.lanes.multiply(*totals))

    def scale(self, a: Value, factor: Pair) -> Value:
        """Times a constant of F_{2^m}, or such a constant times u or u + 1."""
        real, imaginary = factor
        if not imaginary:
            return super().scale(a, factor)
        if real not in {0, imaginary}:
            message = "write this constant factor as the sum of its two parts"
            raise ValueError(message)
        (first, second), total = a.parts, self.lanes.add(*a.parts)
        parts = (total, first) if real else (second, total)
        # The part that stays keeps its lane.
        stays_low = (first if real else second).lanes & 1
        if stays_low == bool(real):
            parts = self.lanes.side_by_side(parts[1], parts[0])[::-1]
        else:
            parts = self.lanes.side_by_side(*parts)
        return super().scale(Value(parts), (imaginary, 0))

    def side_by_side(self, a: Value, b: Value) -> tuple[Value, Value]:
        """The sums of their parts, one in each lane."""
        (a_low, a_high), (b_low, b_high) = (sorted(x.parts, key=lambda part: part.lanes) for x in (a, b))
        staying, crossing = self.lanes.side_by_side(a_low, b_high), self.lanes.side_by_side(a_high, b_low)
        a_total, b_total = map(self.lanes.add, staying, crossing)
        return replace(a, total=a_total), replace(b, total=b_total)
