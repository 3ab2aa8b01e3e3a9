"""The AVX2 back end's fields against GMP, in every rounding mode, and the bounds that it must refuse."""

import ctypes
from itertools import product
from random import Random

import pytest
from native import hard_part
from quads import Bench

from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.vector.backend import Bits, QuadKernel
from curvebench_scripts.kernel.vector.exact import InexactError
from curvebench_scripts.kernel.vector.quad import Quad
from curvebench_scripts.kernel.vector.records import FeQuad
from curvebench_scripts.tree.quads import QuadBackend
from curvebench_scripts.tree.sources import c_source

FIELDS = [
    PrimeField(127, 1),
    PrimeField(127, 1, 2),
    PrimeField(127, 5997, 2),
    PrimeField(128, 7689975),
    PrimeField(128, 40557, 2),
    PrimeField(255, 19),
    PrimeField(256, 189),
]
WEIGHTS = (-2499, 0, 1, 833)
CONVERSIONS = """#include "quad.h"
void set(fe_quad *out, const fe *a) { lanes_gather(out, a, a + 1, a + 2, a + 3); }
void get(fe *out, const fe_quad *a, int lane) { lane_get(out, a, lane); }"""


def multiply(a: FeQuad, b: FeQuad) -> FeQuad:
    return (a * b).carry()


def square(a: FeQuad, b: FeQuad) -> FeQuad:
    return (a - b).square().carry()


def scale(a: FeQuad, b: FeQuad) -> FeQuad:
    return (-a * b * WEIGHTS).carry()


def combine(a: FeQuad, b: FeQuad) -> FeQuad:
    return (a * (2, -1, 0, 3) + b * (-1, 1, -1, 5) - a.constant(1, -1, 2**126, 3**70)).carry()


def backend(field, *formulas, repeats=False):
    return QuadBackend("test", field, [QuadKernel(formula, repeats) for formula in formulas])


@pytest.mark.parametrize("field", FIELDS, ids=str)
def test_arithmetic(field):
    oracles = {
        multiply: lambda a, b, lane: a * b,
        square: lambda a, b, lane: (a - b) * (a - b),
        scale: lambda a, b, lane: -a * b * WEIGHTS[lane],
        combine: lambda a, b, lane: (
            a * (2, -1, 0, 3)[lane] + b * (-1, 1, -1, 5)[lane] - (1, -1, 2**126, 3**70)[lane]
        ),
    }
    bench = Bench(backend(field, *oracles))
    for _, (formula, oracle) in product(range(100), oracles.items()):
        a, b = bench.draw(), bench.draw()
        result = bench.run(formula.__name__, bench.blank(), a.doubles, b.doubles)
        assert bench.elements(result) == list(map(oracle, a.lanes, b.lanes, range(4))), formula.__name__


@pytest.mark.parametrize("field", FIELDS, ids=str)
def test_conversions(field):
    bench = Bench(backend(field, multiply), c_source("conversions.c", [CONVERSIONS]))
    size, length = 8 * field.words, len(bench.blank())
    storage = (ctypes.c_double * (length + 4))()
    quad = (ctypes.c_double * length).from_buffer(storage, -ctypes.addressof(storage) % 32)
    words = ctypes.create_string_buffer(size * field.degree)
    for lane in list(range(4)) * 100:
        lanes = [
            [hard_part(bench.rng, field, 2 ** (8 * size) - 1) for _ in range(field.degree)] for _ in range(4)
        ]
        bench.library.set(quad, b"".join(part.to_bytes(size, "little") for parts in lanes for part in parts))
        assert bench.elements(list(quad)) == [bench.model(*parts) for parts in lanes]
        quad[:], elements = bench.draw()
        bench.library.get(words, quad, lane)
        assert words.raw == bytes(elements[lane])


def test_every_kind_of_shuffle():
    halves = [(2 * i, 2 * i + 1, 2 * j, 2 * j + 1) for i, j in product(range(4), repeat=2)]
    within = Random(1).sample(list(product((0, 1, 4, 5), (0, 1, 4, 5), (2, 3, 6, 7), (2, 3, 6, 7))), 60)
    anywhere = Random(2).sample(list(product(range(8), repeat=4)), 40)

    def shuffler(picks):
        def formula(a: Quad, b: Quad) -> Quad:
            return (a * (1, -1, -1, 1)).mix(b, *picks)

        formula.__name__ = "mix_" + "".join(map(str, picks))
        return formula

    formulas = {picks: shuffler(picks) for picks in halves + within + anywhere}
    bench = Bench(backend(FIELDS[0], *formulas.values()))
    for picks, formula in formulas.items():
        a, b = bench.draw(), bench.draw()
        lanes = [a.lanes[0], -a.lanes[1], -a.lanes[2], a.lanes[3], *b.lanes]
        result = bench.run(formula.__name__, bench.blank(), a.doubles, b.doubles)
        assert bench.elements(result) == [lanes[pick] for pick in picks]


def test_a_loop_that_exchanges_its_registers_and_takes_bits():
    def turn(a: FeQuad, signs: Bits) -> FeQuad:
        return a.times_i().negate_if(signs.take(), 0, 1, 2)

    def exchange(a: FeQuad) -> FeQuad:
        return type(a)(a.imaginary, a.real)

    bench = Bench(backend(FIELDS[1], turn, exchange, repeats=True))
    for turns in (1, 2, 7, 64):
        a, words, i = bench.draw(), tuple(bench.rng.getrandbits(64) for _ in range(4)), bench.model(0, 1)
        signs = [(-1) ** (word >> 64 - turns).bit_count() for word in words[:3]] + [1]
        expected = [x * i**turns * sign for x, sign in zip(a.lanes, signs, strict=True)]
        assert bench.elements(bench.run("turn", a.doubles, words, turns)) == expected
        expected = [i * x.conjugate() if turns % 2 else x for x in a.lanes]
        assert bench.elements(bench.run("exchange", a.doubles, turns)) == expected


def uncarried_result(a: Quad) -> Quad:
    return a + a


def uncarried_factors(a: Quad) -> Quad:
    return (a * a).square().square().carry()


def too_wide_a_sum(a: Quad) -> Quad:
    return (a + a * 2**11).carry()


def too_large_a_weight(a: Quad) -> Quad:
    return (a * 2**40).carry()


@pytest.mark.parametrize("formula", [uncarried_result, uncarried_factors, too_wide_a_sum, too_large_a_weight])
def test_formulas_that_could_lose_bits_are_refused(formula):
    with pytest.raises(InexactError, match=r"carry\(\)"):
        backend(FIELDS[0], formula).sources()
