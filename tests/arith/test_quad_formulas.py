"""Each four-lane formula gives the very coordinates of the scalar formula, whatever its operands."""

from importlib import import_module

import pytest
from quads import Bench
from test_kernels import expected

from curvebench_scripts.families.lanes import COMB_TEETH
from curvebench_scripts.formulas import weierstrass
from curvebench_scripts.formulas.montgomery import MontgomeryFormulas
from curvebench_scripts.kernel.formula import Kernel
from curvebench_scripts.variants import curve25519, glv256b

TRIALS = 25


def scalar(bench, formula, *arguments):
    """The scalar formula on lists of the model's elements, and flags."""
    field = bench.radix.field
    parts = [a if isinstance(a, int) else [p for x in a for p in x.parts[: field.degree]] for a in arguments]
    result = expected(Kernel(formula), field, parts)
    return [bench.model(*result[i : i + field.degree]) for i in range(0, len(result), field.degree)]


def as_point(bench, x, y, z, t):
    return [x, y, z, t, bench.model(1)]


def extended(x, y, z, e, h):
    return [x, y, z, e * h]


def negated_if(flag, x, y, z, t):
    return [-x, y, z, -t] if flag else [x, y, z, t]


@pytest.fixture(scope="module", params=["curve25519", "gls1271", "ted1271gls", "ted127glv4"])
def curve(request):
    variant = import_module(f"curvebench_scripts.variants.{request.param}")
    family = variant.edwards_family() if variant is curve25519 else variant.family()
    return family, Bench(variant.quad_backend())


def check_ladder(bench):
    step = MontgomeryFormulas(486662).ladder_step
    for _ in range(TRIALS):
        rungs, difference, word = bench.draw(), bench.draw(), bench.rng.getrandbits(64)
        a, b, c, d = rungs.lanes
        state = [(a + b) / 2, (a - b) / 2, (c + d) / 2, (c - d) / 2]
        for position in (63, 62):
            state = scalar(bench, step, state, [difference.lanes[2]], word >> position & 1)
        x2, z2, x3, z3 = state
        result = bench.run("ladder_steps", rungs.doubles, difference.doubles, (word,) * 4, 2)
        assert bench.elements(result) == [x2 + z2, x2 - z2, x3 + z3, x3 - z3]


def check_rounds(family, bench):
    formulas = family.formulas
    for _ in range(TRIALS):
        points, start, word = (
            [bench.draw() for _ in range(8)],
            bench.rng.randrange(8),
            bench.rng.getrandbits(64),
        )
        entries = [scalar(bench, formulas.entry_from_point, as_point(bench, *p.lanes)) for p in points]
        table = [bench.run("quad_entry", bench.blank(), p.doubles) for p in points]
        total = as_point(bench, *points[start].lanes)
        for digit in (word >> 60, word >> 56 & 15):
            for _ in range(family.window_bits):
                total = scalar(bench, formulas.point_double, total)
            total = as_point(bench, *negated_if(digit >> 3, *extended(*total)))
            total = scalar(bench, formulas.point_add, total, entries[digit & 7], 0)
        result = bench.run(
            "quad_start", bench.blank(), [x for p in points for x in p.doubles], (start << 61,) * 4
        )
        result = bench.run("quad_rounds", result, [x for entry in table for x in entry], (word,) * 4, 2)
        assert bench.elements(result) == [*total[:3], total[1]]


def test_group_law(curve):
    family, bench = curve
    formulas = family.formulas
    for negate in (0, 1) * TRIALS:
        p, q = bench.draw(), bench.draw()
        point, entry = (
            as_point(bench, *p.lanes),
            scalar(bench, formulas.entry_from_point, as_point(bench, *q.lanes)),
        )
        result = bench.run(
            "quad_add", bench.blank(), p.doubles, bench.run("quad_entry", bench.blank(), q.doubles)
        )
        assert bench.elements(result) == extended(*scalar(bench, formulas.point_add, point, entry, 0))
        result = bench.run("quad_double", bench.blank(), p.doubles)
        assert bench.elements(result) == extended(*scalar(bench, formulas.point_double, point))
        result = bench.run("quad_negate", bench.blank(), p.doubles, (negate << 63,) * 4)
        assert bench.elements(result) == negated_if(negate, *p.lanes)


def test_variable_base(curve):
    family, bench = curve
    if family.name == "curve25519":
        check_ladder(bench)
    else:
        check_rounds(family, bench)


def comb_turn(bench, members, coordinates):
    """Random operands of a turn of the comb: (point, entry, sign) by lane, and the results of both kernels."""
    size, count = len(bench.blank()), 2 ** (COMB_TEETH - 1)

    def points(doubles):
        columns = (bench.elements(doubles[i : i + size]) for i in range(0, coordinates * size, size))
        return list(map(list, zip(*columns, strict=True)))

    rows = [[bench.draw() for _ in range(count // 4)] for _ in range(members)]
    table = [x for row in rows for i in range(0, size, 4) for quad in row for x in quad.doubles[i : i + 4]]
    signs, indices = ([bench.rng.randrange(limit) for _ in range(4)] for limit in (2, count))
    entries = [[row[index // 4].lanes[index % 4] for row in rows] for index in indices]
    words = tuple(
        sign << 63 | i // 4 * 2**65 // count | i % 4 * (2**33 + 2) + 2**32
        for sign, i in zip(signs, indices, strict=True)
    )
    p = [x for _ in range(coordinates) for x in bench.draw().doubles]
    starts = points(bench.run("four_comb_start", bench.blank(coordinates), table, words))
    sums = points(bench.run("four_comb_add", bench.blank(coordinates), p, table, words))
    return zip(points(p), entries, signs, starts, sums, strict=True)


def test_edwards_comb(curve):
    family, bench = curve
    for point, entry, sign, start, total in (lane for _ in range(TRIALS) for lane in comb_turn(bench, 3, 4)):
        assert start == extended(*scalar(bench, family.formulas.comb_start, entry, 0))
        signed = as_point(bench, *negated_if(sign, *point))
        assert total == extended(*scalar(bench, family.formulas.comb_add, signed, entry, 0))


def test_weierstrass_comb():
    bench = Bench(glv256b.quad_backend())
    for (x, y, z), entry, sign, start, total in (
        lane for _ in range(TRIALS) for lane in comb_turn(bench, 2, 3)
    ):
        assert start == scalar(bench, weierstrass.point_start, entry, 0)
        assert total == scalar(bench, weierstrass.point_add, [x, -y if sign else y, z], entry, 0)
