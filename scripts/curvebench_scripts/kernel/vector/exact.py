"""Floating-point instructions that provably lose nothing, under every rounding mode.

Each lane of a value is a multiple of 2^grain, of magnitude at most `bound`. A double holds it exactly if
bound <= 2^(53 + grain). Only `ProductSum` and `nearest` round, and both keep the remainder.
"""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from curvebench_scripts.machine.builder import Builder
from curvebench_scripts.machine.code import Instruction, Register

LANES = range(4)
Factor = Fraction | int
Factors = Factor | tuple[Factor, ...]  # The same for every lane, or one for each.
_ROUND_TO_NEAREST_QUIETLY = 8


class InexactError(ArithmeticError):
    """The bounds allow a formula to lose bits."""


def power(exponent: int) -> Fraction:
    """2^exponent."""
    return Fraction(2) ** exponent


def per_lane(factors: Factors) -> tuple[Factor, ...]:
    """One factor for each lane."""
    return factors if isinstance(factors, tuple) else (factors,) * 4


class Range(NamedTuple):
    """The multiples of 2^grain from -bound to bound."""

    bound: Fraction
    grain: int

    @classmethod
    def of(cls, value: Factor) -> "Range":
        """The range of a constant, whose denominator is a power of two."""
        if not value:
            return _ZERO
        lowest_bit = value.numerator & -value.numerator
        return cls(abs(Fraction(value)), lowest_bit.bit_length() - value.denominator.bit_length())

    def plus(self, other: "Range") -> "Range":
        """The range of a sum or a difference."""
        return Range(self.bound + other.bound, min(self.grain, other.grain))

    def times(self, other: "Range") -> "Range":
        """The range of a product."""
        return (
            Range(self.bound * other.bound, self.grain + other.grain) if self.bound and other.bound else _ZERO
        )

    def union(self, other: "Range") -> "Range":
        """The range of a choice."""
        return Range(max(self.bound, other.bound), min(self.grain, other.grain))

    def contains(self, other: "Range") -> bool:
        """Whether every value of `other` is one of ours."""
        return other.bound <= self.bound and other.grain >= self.grain

    @property
    def is_exact(self) -> bool:
        """Whether a double holds every value. None is near the subnormal numbers, which are slow."""
        return self.grain > -900 and self.bound <= power(53 + self.grain)


_ZERO = Range(Fraction(0), 64)


@dataclass(frozen=True, eq=False)
class Vector:
    """Four doubles in a register."""

    code: "Code"
    register: Register
    ranges: tuple[Range, ...]

    def __post_init__(self) -> None:
        if not all(lane.is_exact for lane in self.ranges):
            message = "a limb needs more than 53 bits: carry() earlier"
            raise InexactError(message)

    def _sum(self, opcode: str, other: "Vector") -> "Vector":
        register = self.code.emit(opcode, other.register, self.register, commutes=opcode == "vaddpd")
        return Vector(self.code, register, tuple(map(Range.plus, self.ranges, other.ranges)))

    def __add__(self, other: "Vector") -> "Vector":
        return self._sum("vaddpd", other)

    def __sub__(self, other: "Vector") -> "Vector":
        return self._sum("vsubpd", other)

    def times(self, factors: Factors) -> "Vector":
        """The product with a constant."""
        factors = per_lane(factors)
        if factors == (1, 1, 1, 1):
            return self
        if factors == (2, 2, 2, 2):
            return self + self
        if all(abs(factor) == 1 for factor in factors):
            return self.flip(self.code.constants.register(*((factor < 0) << 63 for factor in factors)))
        constant = self.code.constant(factors)
        register = self.code.emit("vmulpd", constant.register, self.register, commutes=True)
        return Vector(self.code, register, tuple(map(Range.times, self.ranges, constant.ranges)))

    def plus(self, other: "Vector", factors: Factors) -> "Vector":
        """self + factors * other, in one instruction."""
        factors = per_lane(factors)
        opcodes = {(1, 1, 1, 1): "vaddpd", (-1, -1, -1, -1): "vsubpd", (-1, 1, -1, 1): "vaddsubpd"}
        for pattern, opcode in opcodes.items():
            if factors == pattern:
                return self._sum(opcode, other)
        constant = self.code.constant(factors)
        register = self.code.fused("vfmadd", other.register, constant.register, self.register)
        products = map(Range.times, other.ranges, constant.ranges)
        return Vector(self.code, register, tuple(map(Range.plus, self.ranges, products)))

    def known_multiple_of(self, grain: int) -> "Vector":
        """Record a cancellation that the ranges cannot see. The caller gives the reason."""
        ranges = tuple(Range(lane.bound, max(lane.grain, grain)) for lane in self.ranges)
        return Vector(self.code, self.register, ranges)

    def flip(self, signs: Register) -> "Vector":
        """Negate the lanes where `signs` is 2^63. The others must be 0."""
        return Vector(self.code, self.code.emit("vxorpd", signs, self.register, commutes=True), self.ranges)

    def nearest(self, factors: Factors = 1) -> tuple["Vector", "Vector"]:
        """factors * self, as an integer and a remainder of about 1/2 at most."""
        code, factors = self.code, per_lane(factors)
        if factors == (1, 1, 1, 1):
            ranges, error = self.ranges, Fraction(0)
            whole = code.emit("vroundpd", _ROUND_TO_NEAREST_QUIETLY, self.register)
            rest = code.emit("vsubpd", whole, self.register)
        else:
            constant = code.constant(factors)
            ranges = tuple(map(Range.times, self.ranges, constant.ranges))
            error = max(lane.bound for lane in ranges) * power(-52)
            estimate = code.emit("vmulpd", constant.register, self.register, commutes=True)
            whole = code.emit("vroundpd", _ROUND_TO_NEAREST_QUIETLY, estimate)
            rest = code.fused("vfmsub", self.register, constant.register, whole)
        half = Fraction(1, 2) + error
        return (
            Vector(code, whole, tuple(Range(lane.bound + half, 0) for lane in ranges)),
            Vector(code, rest, tuple(Range(half, min(lane.grain, 0)) for lane in ranges)),
        )


@dataclass(frozen=True)
class ProductSum:
    """A sum of products, as a high part that is a multiple of 2^grain, and a low part.

    A running sum that starts at 1.5 * 2^(52 + grain) keeps its exponent, so each fused multiply-add rounds it
    to a multiple of 2^grain. The step that it took is an exact difference, and a second fused multiply-add
    takes that from the product, which leaves the rounding error: less than 2^grain, and exact.
    """

    grain: int
    running: Register | None = None
    highs: tuple[Range, ...] = (_ZERO,) * 4
    low: Vector | None = None

    @property
    def _offset(self) -> Fraction:
        return 3 * power(51 + self.grain)

    def plus(self, a: Vector, b: Vector, *, negated: bool = False) -> "ProductSum":
        """With one more product, in four instructions."""
        code, grain = a.code, self.grain
        add, subtract = ("vfnmadd", "vfnmsub") if negated else ("vfmadd", "vfmsub")
        previous = self.running or code.constant(self._offset).register
        running = code.fused(add, a.register, b.register, previous)
        step = code.emit("vsubpd", previous, running)
        products = tuple(map(Range.times, a.ranges, b.ranges))
        errors = tuple(Range(power(grain), min(p.grain, grain)) if p.bound else _ZERO for p in products)
        error = Vector(code, code.fused(subtract, a.register, b.register, step), errors)
        bounds = [
            sum(lane.bound for lane in lanes) for lanes in zip(self.highs, products, errors, strict=True)
        ]
        if max(bounds) > power(51 + grain):
            message = "the factors of a product are too large: carry() them"
            raise InexactError(message)
        highs = tuple(Range(Fraction(bound), grain) for bound in bounds)
        return ProductSum(grain, running, highs, self.low + error if self.low else error)

    def split(self, scale: Factor = 1) -> tuple[Vector, Vector]:
        """The high part times `scale`, and the low part."""
        assert self.running
        assert self.low
        code = self.low.code
        offset = code.constant(self._offset * scale).register
        if scale == 1:
            high = code.emit("vsubpd", offset, self.running)
        else:
            high = code.fused("vfmsub", self.running, code.constant(scale).register, offset)
        return Vector(code, high, tuple(lane.times(Range.of(scale)) for lane in self.highs)), self.low


def select(mask: Register, if_set: Vector, otherwise: Vector) -> Vector:
    """Choose in each lane by the top bit of `mask`."""
    register = if_set.code.emit("vblendvpd", mask, if_set.register, otherwise.register, from_memory=1)
    return Vector(if_set.code, register, tuple(map(Range.union, if_set.ranges, otherwise.ranges)))


def pick_lanes(a: Vector, indices: Register) -> Vector:
    """Any lanes, by secret indices of their 32-bit halves. The lanes must have the same range."""
    assert len(set(a.ranges)) == 1
    return Vector(a.code, a.code.emit("vpermps", a.register, indices), a.ranges)


def _immediate(fields: Sequence[int], width: int) -> int:
    return sum(value << width * position for position, value in enumerate(fields))


def _shuffle(code: "Code", a: Register, b: Register, picks: tuple[int, ...]) -> Register:
    if all(pick >= 4 for pick in picks):
        return _shuffle(code, b, b, tuple(pick - 4 for pick in picks))
    if picks == (0, 1, 2, 3):
        return a
    if all(pick % 4 == lane for lane, pick in enumerate(picks)):
        return code.emit("vblendpd", _immediate([pick // 4 for pick in picks], 1), b, a)
    if all(pick % 4 // 2 == lane // 2 for lane, pick in enumerate(picks)):
        within = _immediate([pick % 2 for pick in picks], 1)
        sources = [b if pick >= 4 else a for pick in picks]
        if max(picks) < 4:
            return code.emit("vpermilpd", within, a)
        if sources[:2] == sources[2:]:
            return code.emit("vshufpd", within, sources[1], sources[0])
    if all(picks[lane] % 2 == 0 and picks[lane + 1] == picks[lane] + 1 for lane in (0, 2)):
        return code.emit("vperm2f128", _immediate([picks[0] // 2, picks[2] // 2], 4), b, a)
    if max(picks) < 4:
        return code.emit("vpermpd", _immediate(picks, 2), a)
    from_a = _shuffle(code, a, a, tuple(pick if pick < 4 else lane for lane, pick in enumerate(picks)))
    from_b = _shuffle(code, b, b, tuple(pick - 4 if pick >= 4 else lane for lane, pick in enumerate(picks)))
    return _shuffle(code, from_a, from_b, tuple(lane + pick // 4 * 4 for lane, pick in enumerate(picks)))


def shuffle(a: Vector, b: Vector, picks: tuple[int, ...]) -> Vector:
    """Lanes 0 to 3 of `a` and 4 to 7 of `b`, by the cheapest instructions."""
    ranges = a.ranges + b.ranges
    return Vector(
        a.code, _shuffle(a.code, a.register, b.register, picks), tuple(ranges[pick] for pick in picks)
    )


class Code(Builder):
    """The instructions of one function, on doubles."""

    def fused(self, opcode: str, a: Register, b: Register, addend: Register) -> Register:
        """`vfmadd` is a * b + addend, and `vfmsub` a * b - addend."""
        return self._append(Instruction(opcode, (a, b, addend), (Register("ymm"),), fused=True))

    def constant(self, values: Factors) -> Vector:
        """Numbers that doubles hold exactly."""
        values = per_lane(values)
        words = struct.unpack("<4Q", struct.pack("<4d", *values))
        return Vector(self, self.constants.register(*words), tuple(map(Range.of, values)))
