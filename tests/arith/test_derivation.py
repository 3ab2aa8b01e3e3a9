"""The model and the derived constants, against values computed independently with PARI/GP."""

from dataclasses import replace
from importlib import import_module
from random import Random

import pytest
from gmpy2 import is_prime, next_prime
from test_kernels import CURVES

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.derive.decomposition import babai
from curvebench_scripts.derive.endomorphisms import Velu, edwards_gls_map, quadratic_roots
from curvebench_scripts.derive.lattice import cornacchia_basis, determinant, dot, reduced_kernel
from curvebench_scripts.model.curves import curve_config, elliptic_curve, parse_curve, parse_element
from curvebench_scripts.model.elliptic import Edwards, Weierstrass
from curvebench_scripts.model.field import Field

FAMILIES = curve_config("glv_families")["families"]


def family_of(name):
    return import_module(f"curvebench_scripts.variants.{name}").family()


def parse_point(curve, coordinates):
    return tuple(parse_element(curve.field, value) for value in coordinates)


def widest_column(basis):
    return max(sum(abs(int(x)) for x in column) for column in zip(*basis, strict=True))


@pytest.mark.parametrize("name", CURVES)
def test_generator_and_known_multiples(name):
    curve, reference = elliptic_curve(name), curve_config(name)["reference"]
    assert is_prime(curve.order)
    assert curve.generator == parse_point(curve, reference["generator"])
    cleared = curve.multiply(curve.clearing, curve.random_point(Random(1)))
    assert curve.multiply(curve.order, cleared) == curve.identity
    for known in reference["multiples"]:
        point = parse_point(curve, known["point"])
        assert (
            curve.multiply(int(known["k"]), curve.generator) == point == curve.multiply_base(int(known["k"]))
        )


@pytest.mark.parametrize("name", [name for name in CURVES if name != "ted256189"])
def test_eigenvalues_and_a_basis_as_short_as_the_reference(name):
    plan, reference = family_of(name).decomposition, curve_config(name)["reference"]
    assert list(plan.eigenvalues) == list(map(int, reference["eigenvalues"]))
    assert plan.rounding == "eisenstein" or widest_column(plan.basis) <= 1.15 * widest_column(
        reference["basis"]
    )


def test_the_closed_forms_are_the_papers():
    printed = curve_config("gls4j0p128")["reference"]["basis"]
    assert family_of("gls4j0p128").decomposition.basis == tuple(tuple(map(int, row)) for row in printed)
    a, b = map(int, curve_config("glv256")["reference"]["eisenstein"])
    assert family_of("glv256").decomposition.basis == ((a, -b), (b, a + b))


@pytest.mark.parametrize(
    "name", [name for name in CURVES if "exceptional_partner" in curve_config(name)["reference"]]
)
def test_the_exceptional_partner_defeats_the_unified_law(name):
    curve = elliptic_curve(name)
    partner = parse_point(curve, curve_config(name)["reference"]["exceptional_partner"])
    assert curve.contains(partner)
    with pytest.raises(ZeroDivisionError):
        curve.add(curve.generator, partner)


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: str(family["discriminant"]))
def test_the_endomorphism_of_each_glv_family(family):
    curve, trace, norm = parse_curve(family), family["trace"], family["norm"]
    w = curve.field(int(family["w"]))
    phi = Velu(trace, norm, w, *(c0 + c1 * w for c0, c1 in (family["x0"], family["v"], family["u"])))
    assert phi.eigenvalue(curve) == int(family["eigenvalue"])
    point = curve.random_point(Random(4))
    assert curve.add(phi(phi(point)), curve.multiply(norm, point)) == curve.multiply(trace, phi(point))


@pytest.mark.parametrize("family", FAMILIES[1:], ids=lambda family: str(family["discriminant"]))
def test_two_cornacchias_meet_their_bound(family):
    trace, norm, rng, checked = family["trace"], family["norm"], Random(5), 0
    assert family["discriminant"] != -4
    while checked < 10:
        order = int(next_prime(rng.getrandbits(rng.randint(40, 256))))
        for lam in quadratic_roots(order, trace, norm):
            for mu in quadratic_roots(order, 0, 1):
                basis = cornacchia_basis(order, lam, mu, trace, norm)
                assert all(dot(row, (1, lam, mu, lam * mu)) % order == 0 for row in basis)
                assert abs(determinant(basis)) == order
                largest = max(abs(x) for row in basis for x in row)
                assert (2 * largest) ** 4 < 103**4 * (1 + abs(trace) + norm) ** 2 * order
                checked += 1


def test_square_roots_in_small_fields():
    for field in (Field(97), Field(103), Field(19, 2)):
        elements = [field(a, b) for a in range(field.p) for b in range(field.p ** (field.degree - 1))]
        roots = {x * x: x for x in elements if not x.is_odd}
        assert [x.sqrt() for x in elements] == [roots.get(x) for x in elements]


def test_wrong_definitions_are_refused():
    curve = elliptic_curve("gls1271")
    with pytest.raises(ValueError, match="no endomorphism of this curve"):
        edwards_gls_map(curve.field(3, 1)).eigenvalue(curve)
    with pytest.raises(ValueError, match="does not span"):
        babai(curve.order, (1, 5), ((1, 0), (0, curve.order)))


def test_a_comb_that_often_fails_is_noticed():
    field = Field(2**127 - 1)
    first_pass = sum(1 << position for position in range(0, 261, 4))
    assert not Comb(Weierstrass(field, first_pass, 1, 1, field(0), field(1)), 6, 4).fails_rarely()


def test_a_basis_with_a_short_vector_is_refused():
    family, values = family_of("glv256b"), (1, 2**20)
    skewed = babai(family.group.order, values, reduced_kernel(family.group.order, values))
    with pytest.raises(ValueError, match="rarely fail"):
        replace(family, decomposition=skewed)


@pytest.mark.parametrize("p", [13, 19])
def test_halves_of_infinity_are_the_points_that_cannot_be_doubled(p):
    field, found = Field(p), 0
    units = [field(n) for n in range(1, p)]
    for curve in (Edwards(field, 0, 0, 0, a, d) for a in units[:3] for d in units if a != d):
        failing = {
            y**2 for y in units if (point := curve.lift(y)) and (curve.d * (point[0] * y) ** 2) ** 2 == 1
        }
        assert {y**2 for _, y in curve.halves_of_infinity()} == failing
        found += len(failing)
    assert found


def test_an_edwards_cofactor_that_doublings_cannot_clear_is_refused():
    family = family_of("ted256189")
    curves = (replace(family.group, d=family.group.field(d)) for d in range(2, 99))
    for curve in (replace(family.group, clearing=12), next(c for c in curves if c.halves_of_infinity())):
        with pytest.raises(ValueError, match="power of two"):
            replace(family, group=curve)
