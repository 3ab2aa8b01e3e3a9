"""Each four-lane formula gives the very coordinates of the scalar formula, whatever its operands."""

from importlib import import_module

import pytest
from quads import Bench
from test_kernels import expected

from curvebench_scripts.families.lanes import COMB_TEETH
from curvebench_scripts.formulas import weierstrass
from curvebench_scripts.formulas.montgomery import MontgomeryFormulas
from curvebench_scripts.kernel.formula import Kernel
from curvebench_scripts.tree.parameters import pair
from curvebench_scripts.variants import curve25519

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


@pytest.fixture(scope="module", params=["curve25519", "gls1271", "ted1271gls", "ted127glv4", "ted256189"])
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
            for _ in range(family.quad_window_bits):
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


@pytest.fixture(scope="module", params=["glv256b", "gls4j0p128"])
def weierstrass_curve(request):
    """Those with the largest bounds."""
    family = import_module(f"curvebench_scripts.variants.{request.param}").family()
    return family, Bench(family.quad_backend)


def test_weierstrass_comb(weierstrass_curve):
    """Where zz and zzz are no powers of one z, the formula still commutes with scaling x by zz and y by zzz."""
    _, bench = weierstrass_curve
    for (x, y, zz, zzz), entry, sign, start, total in (
        lane for _ in range(TRIALS) for lane in comb_turn(bench, 2, 4)
    ):
        assert start == [*entry, 1, 1]
        point = [x, -y if sign else y, bench.model(1)]
        *expected_xy, z = scalar(bench, weierstrass.point_add, point, [entry[0] * zz, entry[1] * zzz], 0)
        assert total == [*expected_xy, zz * z**2, zzz * z**3]


def draw_point(bench):
    """(y, x, z, y) in the lanes, and x, y, z."""
    doubles = bench.draw().doubles
    doubles[3::4] = doubles[::4]
    y, x, z, _ = bench.elements(doubles)
    return doubles, [x, y, z]


def in_lanes(x, y, z):
    return [y, x, z, y]


def doubled(b, x, y, z):
    """Renes, Costello and Batina's doubling, as they print it."""
    minus = y**2 - 9 * b * z**2
    return [2 * x * y * minus, minus * (y**2 + 3 * b * z**2) + 24 * b * y**2 * z**2, 8 * y**3 * z]


def test_weierstrass_group_law(weierstrass_curve):
    family, bench = weierstrass_curve
    add = weierstrass.WeierstrassFormulas(pair(family.group.b)).complete_add
    for _ in range(TRIALS):
        (p, point), (q, other) = draw_point(bench), draw_point(bench)
        entry = bench.run("quad_entry", bench.blank(), q)
        result = bench.run("quad_add", bench.blank(), p, entry)
        assert bench.elements(result) == in_lanes(*scalar(bench, add, point, other))
        result = bench.run("quad_double", bench.blank(), p)
        assert bench.elements(result) == in_lanes(*doubled(family.group.b, *point))
        for name, endomorphism in zip(("quad_first_map", "quad_second_map"), family.maps, strict=False):
            x, y = endomorphism(other[:2])
            z = other[2].conjugate() if endomorphism.conjugates else other[2]
            assert bench.elements(bench.run(name, bench.blank(), entry)) == [y, x, z, y + x]


def test_weierstrass_rounds(weierstrass_curve):
    family, bench = weierstrass_curve
    add = weierstrass.WeierstrassFormulas(pair(family.group.b)).complete_add
    for _ in range(TRIALS):
        points, (start, total), word = (
            [draw_point(bench) for _ in range(8)],
            draw_point(bench),
            bench.rng.getrandbits(64),
        )
        table = [x for p, _ in points for x in bench.run("quad_entry", bench.blank(), p)]
        for digit in (word >> 60, word >> 56 & 15):
            for _ in range(family.quad_window_bits):
                total = doubled(family.group.b, *total)
            x, y, z = total
            total = scalar(bench, add, [x, -y if digit >> 3 else y, z], points[digit & 7][1])
        assert bench.elements(bench.run("quad_rounds", start, table, (word,) * 4, 2)) == in_lanes(*total)
