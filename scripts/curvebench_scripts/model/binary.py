"""Elliptic curves in characteristic 2."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count
from typing import Any

from curvebench_scripts.model.binary_field import BinaryField, binary_field
from curvebench_scripts.model.compression import Encoding
from curvebench_scripts.model.curves import curve_config, parse_element
from curvebench_scripts.model.elliptic import EllipticCurve
from curvebench_scripts.model.field import Fq
from curvebench_scripts.model.group import Point


@dataclass(frozen=True)
class BinaryCurve(EllipticCurve):
    """y^2 + x y = x^3 + a2 x^2 + a6."""

    field: BinaryField
    a2: Fq
    a6: Fq

    @cached_property
    def generator(self) -> Point:
        """[cofactor]P for the first P, lifted from the element with the bits 2, 3, ..., that this does not kill."""
        lifted = (self.lift(self.field(n)) for n in count(2))
        return next(filter(None, (self.multiply(self.cofactor, point) for point in lifted if point)))

    def contains(self, point: Point) -> bool:
        """The curve equation."""
        x, y = point
        return y * (y + x) == x**2 * (x + self.a2) + self.a6

    def lift(self, coordinate: Fq) -> Point | None:
        """From x, with the smaller y."""
        x = coordinate
        if not x:
            return x, self.field.sqrt(self.a6)
        ratio, trace = self.field.solve(x + self.a2 + self.a6 / x**2)
        return None if trace else (x, min(x * ratio, x * ratio + x, key=lambda y: y.parts[::-1]))

    def add(self, left: Point, right: Point) -> Point:
        """Chord and tangent."""
        if not left or not right:
            return left or right
        (x1, y1), (x2, y2) = left, right
        if x1 == x2 and y1 == x2 + y2:
            return self.identity
        slope = x1 + y1 / x1 if x1 == x2 else (y1 + y2) / (x1 + x2)
        x3 = slope * slope + slope + self.a2 + x1 + x2
        return x3, slope * (x1 + x3) + x3 + y1

    def negate(self, point: Point) -> Point:
        """(x, x + y)."""
        return (point[0], point[0] + point[1]) if point else point


def curve_arguments(config: dict[str, Any]) -> dict[str, Any]:
    """Those of `BinaryCurve`, from a table of configs/curves."""
    field = binary_field(**config["field"])
    coefficients = {key: parse_element(field, value) for key, value in config["coefficients"].items()}
    sizes = {"order": int(config["order"]), "cofactor": config["cofactor"], "clearing": config["clearing"]}
    return {"field": field} | sizes | coefficients


@dataclass(frozen=True)
class BinaryGls(BinaryCurve):
    """The subgroup of index 2 of a curve over F_{2^m}(u) with a2 = u, in Pornin's encoding."""

    encoded_generator: bytes

    @cached_property
    def generator(self) -> Point:
        """The conventional one."""
        point = self.decode(self.encoded_generator)
        assert point
        return point

    @property
    def point_bytes(self) -> int:
        """One element of the field."""
        return self.field.element_bytes

    def endomorphism(self, point: Point) -> Point:
        """The GLS map, whose square is -1."""
        x, y = (coordinate.conjugate() for coordinate in point)
        return x, y + self.a2 * x

    def encode(self, point: Point) -> bytes | None:
        """The square root of x + y/x + a2 + 1."""
        if not point:
            return None
        x, y = point
        return bytes(self.field.sqrt(x + y / x + self.a2 + 1))

    def decode(self, data: bytes) -> Point | None:
        """The two points with this encoding differ by the one of order 2. The double has an x of trace 1."""
        root = self.field.decode(data)
        if root is None:
            return None
        total = root**2 + root + self.a2  # Of the two x, whose product is the root of a6.
        ratio, trace = self.field.solve(self.field.sqrt(self.a6) / total**2)
        if trace:
            return None
        x = next(x for x in (total * ratio, total * ratio + total) if self.field.trace(x))
        return x, x * (root**2 + self.a2 + 1 + x)


@cache
def binary_gls_curve(name: str) -> BinaryGls:
    """The curve of configs/curves/NAME.toml."""
    config = curve_config(name)
    return BinaryGls(**curve_arguments(config), encoded_generator=bytes.fromhex(config["generator"]))


@dataclass(frozen=True)
class SlopeBit(Encoding):
    """x, with the constant coefficient of y/x in the last bit. The point with x = 0 has no encoding."""

    group: BinaryCurve

    @property
    def size(self) -> int:
        """That of x, which must leave a spare bit."""
        return self.group.field.element_bytes

    def _bytes(self, number: int, bit: int = 0) -> bytes:
        return (number | bit << 8 * self.size - 1).to_bytes(self.size, "little")

    def compress(self, point: Point) -> bytes | None:
        """None for the points of order 1 and 2."""
        return self._bytes(point[0].real, (point[1] / point[0]).real % 2) if point and point[0] else None

    def decompress(self, data: bytes) -> Point | None:
        """Whichever point over x compresses to these bytes."""
        x = self.group.field.decode(data[:-1] + bytes([data[-1] % 128]))
        point = None if x is None else self.group.lift(x)
        candidates = (point, self.group.negate(point)) if point else ()
        return next((candidate for candidate in candidates if self.compress(candidate) == data), None)

    def invalid(self) -> dict[str, bytes]:
        """x = 0, an x that only the twist has, and a valid one that is not reduced."""
        curve, field = self.group, self.group.field
        modulus = sum(1 << exponent for exponent in field.exponents)
        return {
            "x = 0": self._bytes(0),
            "x = 0, last bit set": self._bytes(0, 1),
            "on the twist": self._bytes(next(n for n in count(2) if not curve.lift(field(n)))),
            "x plus the modulus": self._bytes(curve.generator[0].real ^ modulus),
            "all ones": b"\xff" * self.size,
        }
