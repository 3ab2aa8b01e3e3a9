"""Call four-lane kernels on operands whose limbs are chosen freely."""

import ctypes
from contextlib import contextmanager
from fractions import Fraction
from random import Random
from typing import NamedTuple

from native import compile_sources

from curvebench_scripts.kernel.vector.limbs import STORED_BOUND, Radix
from curvebench_scripts.model.field import Field
from curvebench_scripts.tree.parameters import field_macros, parameters_header

ROUNDING_MODES = {"nearest": 0, "down": 0x400, "up": 0x800, "zero": 0xC00}


@contextmanager
def rounding(mode):
    libm = ctypes.CDLL("libm.so.6")
    assert libm.fesetround(mode) == 0
    try:
        yield
    finally:
        libm.fesetround(0)


class Operand(NamedTuple):
    """Doubles as they lie in memory, and the four elements that they stand for."""

    doubles: list
    lanes: list


class Bench:
    """A compiled `QuadBackend`, and seeded operands for it."""

    def __init__(self, backend, more_sources=None):
        field = backend.field
        self.radix, self.model, self.rng = Radix(field), Field(field.p, field.degree), Random(field.c)
        self.widths = [-self.radix.stored_range(k).grain for k in range(self.radix.count)]
        sources = backend.sources() | parameters_header(field_macros(field))
        names = [kernel.name for kernel in backend.kernels]
        self.library = compile_sources(sources | (more_sources or sources), names, "quad_kernels.h")

    def _hard_digits(self):
        """At the bounds, with one sign or with any; those of 0, p or 2p, or near them; sparse; or uniform."""
        rng, widths = self.rng, self.widths
        limits = [int(STORED_BOUND * 2**width) for width in widths]
        sign, small = rng.choice([1, -1]), rng.choice([0, 0, 1, -1, self.radix.field.c])
        half_p = [-(self.radix.field.c // 2) + small, *[0] * (len(widths) - 2), 2 ** (widths[-1] - 1)]
        return rng.choice(
            [
                [sign * (limit - rng.choice([0, 1, rng.getrandbits(20)])) for limit in limits],
                [rng.choice([1, -1]) * (limit - rng.randrange(3)) for limit in limits],
                [sign * (2 ** (width - 1) + rng.randint(-1, 1)) for width in widths],
                [small, *[0] * (len(widths) - 1)],
                [sign * digit for digit in half_p],
                [rng.choice([0, 1, -1]) << rng.randrange(width - 1) for width in widths],
                [rng.randint(-limit, limit) for limit in limits],
            ]
        )

    def draw(self):
        doubles = []
        for _ in range(self.model.degree):
            lanes = [self._hard_digits() for _ in range(4)]
            doubles += [lane[k] / 2**width for k, width in enumerate(self.widths) for lane in lanes]
        return Operand(doubles, self.elements(doubles))

    def part(self, limbs):
        """The integer that carried limbs stand for."""
        assert all(abs(limb) <= STORED_BOUND for limb in limbs)
        digits = [Fraction(limb) * 2**width for limb, width in zip(limbs, self.widths, strict=True)]
        assert all(digit.denominator == 1 for digit in digits)
        return sum(int(digit) << sum(self.widths[:k]) for k, digit in enumerate(digits))

    def elements(self, doubles):
        size = 4 * self.radix.count
        quads = [doubles[start : start + size] for start in range(0, self.model.degree * size, size)]
        return [self.model(*(self.part(quad[lane::4]) for quad in quads)) for lane in range(4)]

    def run(self, name, *arguments):
        """Lists of floats are quads, a tuple is `Bits`. Returns the first argument afterwards."""
        types = {list: ctypes.c_double, tuple: ctypes.c_uint64}
        values = [
            ctypes.c_uint64(a) if isinstance(a, int) else (types[type(a)] * len(a))(*a) for a in arguments
        ]
        with rounding(self.rng.choice(list(ROUNDING_MODES.values()))):
            getattr(self.library, name)(*values)
        return list(values[0])

    def blank(self, count=1):
        return [0.0] * (count * 4 * self.radix.count * self.model.degree)
