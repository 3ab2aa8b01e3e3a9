"""The genus-2 model against outside figures, and the formulas against it on tiny fields, where rare cases abound."""

from functools import cache
from importlib import import_module
from itertools import product
from random import Random

import pytest

from curvebench_scripts.derive.theta import theta_model
from curvebench_scripts.families.surface import Surface
from curvebench_scripts.formulas import jacobian as formulas
from curvebench_scripts.formulas import jacobian_homogeneous as homogeneous
from curvebench_scripts.formulas import kummer as surface_formulas
from curvebench_scripts.kernel.formula import Kernel
from curvebench_scripts.model.curves import curve_config
from curvebench_scripts.model.field import Field
from curvebench_scripts.model.jacobian import Jacobian, jacobian
from curvebench_scripts.model.kummer import BASE, encode_ratios, kummer, proportional
from curvebench_scripts.model.mumford import CompressedDivisor

FULL = pytest.mark.full


def elements(group, numbers):
    return tuple(group.field(int(number)) for number in numbers)


@pytest.mark.parametrize("name", ["jac1271", "glv128c"])
def test_the_model_gives_the_reference_values(name):
    group, reference = jacobian(name), curve_config(name)["reference"]
    assert list(group.coefficients) == list(map(int, reference["coefficients"]))
    assert group.generator == elements(group, reference["generator"])
    for multiple in reference["multiples"]:
        assert group.multiply(int(multiple["k"]), group.generator) == elements(group, multiple["point"])
    assert group.multiply(group.clearing * group.order, group.random_point(Random(name))) == ()


def test_the_derived_eigenvalues_are_the_reference_values():
    derived = import_module("curvebench_scripts.variants.glv128c").family().decomposition.eigenvalues
    assert list(derived) == list(map(int, curve_config("glv128c")["reference"]["eigenvalues"]))


def test_the_surface_gives_the_reference_values():
    surface, reference = Surface("jac1271"), curve_config("kummer")["reference"]
    group, image = surface.group, encode_ratios(surface.theta(surface.group.generator))
    assert image == b"".join(map(bytes, elements(group, reference["generator"])))
    for multiple in reference["multiples"]:
        expected = b"".join(map(bytes, elements(group, multiple["point"])))
        assert kummer(int(multiple["k"]).to_bytes(32, "little"), image) == expected


def test_the_base_point_of_kummer_comes_from_the_twist():
    twist = Surface("kummer")
    assert list(twist.group.coefficients) == list(
        map(int, curve_config("kummer")["reference"]["coefficients"])
    )
    assert encode_ratios(twist.theta(twist.group.generator)) == BASE
    assert twist.group.multiply(twist.group.order, twist.group.generator) == ()


@pytest.mark.parametrize(
    ("formula", "count"),
    [
        (formulas.progression_advance, (25, 3, 0)),
        (formulas.point_sum, (41, 7, 0)),
        (formulas.point_add, (32, 5, 0)),
        (formulas.point_double_add, (57, 8, 0)),
        (formulas.JacobianFormulas(101, 103, 107, 109, half=0).point_double, (26, 8, 2)),
        (Surface("jac1271").curve.point_double, (26, 8, 1)),  # a3 is 1.
        (Surface("glv128c").curve.point_double, (25, 6, 0)),
        (Surface("jac1271").ladder.ladder_step, (7, 12, 12)),
    ],
    ids=["zwADD", "ADD", "mADD", "mDBLADD", "DBL", "DBL on jac1271", "DBLa2a3zero", "ladder step"],
)
def test_operation_counts_are_the_published_ones(formula, count):
    assert tuple(Kernel(formula).operation_count[unit] for unit in "MSD") == count


@pytest.mark.parametrize(
    ("formula", "count"),
    [
        (homogeneous.point_sum, (43, 3, 0)),
        (homogeneous.point_add, (34, 3, 0)),
        (homogeneous.HomogeneousFormulas(107, 109).point_double, (33, 6, 2)),
    ],
)
def test_operation_counts_in_homogeneous_coordinates_are_the_documented_ones(formula, count):
    assert tuple(Kernel(formula).operation_count[unit] for unit in "MSD") == count


@pytest.mark.parametrize("name", ["jac1271", "glv128c", "kummer"])
def test_no_early_sum_of_a_comb_is_a_multiple_of_the_order(name):
    assert Surface(name).comb.fails_rarely()
    assert Surface(name).quad_comb.fails_rarely()


@cache
def tiny(p, roots):
    """The group, and all its divisors of degree 2 by brute force."""
    field = Field(p)
    assert sum(roots) % p == 0
    group = Jacobian(field, order=0, cofactor=1, clearing=2, roots=tuple(map(field, roots)))
    points = []
    for q, r in product(range(p), repeat=2):
        f0, f1 = (residue.parts[0] for residue in group.residues((field(q), field(r))))
        squares = (
            (s, t, 2 * s * t - s * s * q - f1, t * t - s * s * r - f0) for s, t in product(range(p), repeat=2)
        )
        points += [
            elements(group, (q, r, s, t)) for s, t, *gaps in squares if not any(gap % p for gap in gaps)
        ]
    return group, points


@pytest.fixture(autouse=True)
def _flags_are_booleans(monkeypatch, request):
    if "operation_counts" not in request.node.name:
        for module in (formulas, surface_formulas):
            monkeypatch.setattr(
                module, "select", lambda flag, if_set, otherwise: if_set if flag else otherwise
            )


def projective(point, rng):
    q, r, s, t = point
    z, w = (q.field(rng.randrange(1, q.field.p)) for _ in range(2))
    return formulas.Point(q * z**2, r * z**4, s * z**3 * w, t * z**5 * w, z, w, w**2)


def affine(point):
    """None after a failure."""
    point = formulas.Point(*point[:7])
    return (
        tuple(formulas.point_scale_to_affine(point, 1 / (point.z * point.w))) if point.z * point.w else None
    )


def scaled(point, rng):
    z = point[0].field(rng.randrange(1, point[0].field.p))
    return homogeneous.Point(*(coordinate * z for coordinate in point), z)


def unscaled(point):
    return tuple(homogeneous.point_scale_to_affine(point, 1 / point.z)) if point.z else None


def share_an_x(first, second):
    dq, dr = first[0] - second[0], first[1] - second[1]
    return not dr * (second[0] * dq - dr) - second[1] * dq * dq


CURVES = [
    (7, (0, 1, 2, 5, 6)),
    pytest.param(11, (1, 3, 4, 5, 9), marks=FULL),  # y^2 = x^5 - 1
    pytest.param(11, (0, 1, 2, 3, 5), marks=FULL),
]


@pytest.mark.parametrize(("p", "roots"), CURVES)
def test_additions_are_right_or_say_that_they_failed(p, roots):
    (group, points), rng, outcomes = tiny(p, roots), Random(p), set()
    for first, second in product(points, repeat=2):
        total, left, negate = group.add(first, second), projective(first, rng), rng.getrandbits(1)
        expected = None if len(total) < 4 or share_an_x(first, second) else total
        entry = formulas.Affine(*(group.negate(second) if negate else second))
        assert affine(formulas.point_add(left, entry, negate)) == expected
        assert affine(formulas.point_sum(left, projective(second, rng))) == expected
        assert unscaled(homogeneous.point_sum(scaled(first, rng), scaled(second, rng))) == expected
        twice = affine(formulas.point_double_add(left, entry, negate))
        assert twice is None or twice == group.add(total, first)
        outcomes.add((expected is None, twice is None))
    assert outcomes == {(True, True), (False, True), (False, False)}


@pytest.mark.parametrize(("p", "roots"), [(7, (0, 1, 2, 5, 6)), (11, (1, 3, 4, 5, 9)), (13, (0, 1, 2, 3, 7))])
def test_doublings_are_right_and_a_failure_persists(p, roots):
    (group, points), rng, failures = tiny(p, roots), Random(p), 0
    curve = formulas.JacobianFormulas(*group.coefficients, (p + 1) // 2)
    for point in points:
        start = projective(point, rng)
        twice, thrice = (
            curve.point_double(start),
            formulas.progression_advance(curve.progression_start(start)),
        )
        assert affine(twice) in {None, group.multiply(2, point)}
        earlier = homogeneous.HomogeneousFormulas(*group.coefficients[2:]).point_double(scaled(point, rng))
        assert unscaled(earlier) == affine(twice)
        assert affine(thrice) in {None, group.multiply(3, point)}
        if affine(twice) is None:
            failures += 1
            entry = formulas.Affine(*rng.choice(points))
            later = (
                thrice,
                curve.point_double(twice),
                formulas.point_sum(start, twice),
                formulas.point_add(twice, entry, 0),
                formulas.point_double_add(twice, entry, 1),
            )
            assert {affine(result) for result in later} == {None}
    assert 0 < failures < len(points)


@pytest.mark.parametrize(("p", "roots"), [(7, (0, 1, 2, 5, 6)), (13, (0, 1, 2, 3, 7))])
def test_the_curve_equation_and_compression_know_every_divisor(p, roots):
    group, points = tiny(p, roots)
    curve, encoding = formulas.JacobianFormulas(*group.coefficients, (p + 1) // 2), CompressedDivisor(group)
    everything = (formulas.Affine(*elements(group, numbers)) for numbers in product(range(p), repeat=4))
    assert [tuple(c) for c in everything if curve.curve_residues(c) == formulas.affine_square(c)] == points
    assert {
        found for q, r in product(range(p), repeat=2) for found in encoding.above(*elements(group, (q, r)))
    } == set(points)


@pytest.mark.parametrize("stride", [10, pytest.param(1, marks=FULL)])
def test_ladder_and_recovery_on_every_point(stride):
    """The steps of arith/genus2/by_ladder.c, on every point and every even multiple of it."""
    group, points = tiny(17, (0, 1, 6, 12, 15))
    model = theta_model(group)

    def numbers(row):
        return tuple(entry.parts[0] for entry in row)

    curve = formulas.JacobianFormulas(*group.coefficients, 0)
    matrices = (tuple(map(numbers, matrix)) for matrix in (model.to_theta, model.from_theta, model.shift))
    maps = surface_formulas.ThetaMaps(curve, *matrices)
    ladder = surface_formulas.LadderFormulas(
        numbers(model.surface.weights), numbers(model.surface.dual_weights)
    )
    seen = set()
    for point in [point for point in points if point[2] or point[3]][::stride]:
        base = maps.theta_from_affine(formulas.Affine(*point))
        shifted = not all(base)
        base = maps.theta_shift(base) if shifted else base
        assert all(base)
        ratios, twice = [base.x / other for other in base[1:]], group.add(point, point)
        rungs, multiple = [(model.surface.identity, base)], ()
        while len(rungs) == 1 or multiple:  # rungs[k] holds [k]P and [k + 1]P.
            multiple = group.add(multiple, twice)
            for k in (len(rungs), len(rungs) + 1):
                step = ladder.ladder_step(sum(rungs[k // 2], ()), ratios, k % 2)
                rungs.append((step[4:], step[:4]) if k % 2 else (step[:4], step[4:]))
            image, successor = rungs[-1]
            result = maps.point_recover(
                formulas.Affine(*point), image, maps.theta_shift(successor) if shifted else successor
            )
            assert bool(result.z) == (len(multiple) == 4)
            assert not result.z or proportional(image, model(multiple))
            assert affine(result) in {None, multiple}
            seen.add((shifted, bool(result.z), affine(result) is None))
    assert seen == {(shifted, *case) for shifted in (False, True) for case in ((0, 1), (1, 1), (1, 0))}
