"""The model of the binary curves, against PARI/GP's answers, crrl's documentation and Müller's counts."""

from itertools import product
from random import Random

import pytest
from gmpy2 import is_prime

from curvebench_reports.papers.published import published_tables
from curvebench_scripts.derive.expansion import Expansion
from curvebench_scripts.model.binary import SlopeBit, binary_gls_curve
from curvebench_scripts.model.curves import curve_config
from curvebench_scripts.model.frobenius import FrobeniusRing, mueller_counts, subfield_config, subfield_curve

SUBFIELD_CURVES = [*curve_config("mueller")["curves"], "frob128"]


def value_of(digits, ring):
    s1, s2 = 0, 0
    for digit in reversed(digits):
        s1, s2 = digit - ring.q * s2, s1 + ring.trace * s2
    return s1, s2


def test_all_twelve_curves_are_there():
    assert len(curve_config("mueller")["curves"]) == 12


@pytest.mark.parametrize("name", SUBFIELD_CURVES)
def test_a_subfield_curve_is_as_its_reference_says(name):
    curve, reference = subfield_curve(name), subfield_config(name)["reference"]
    generator, multiple = (
        tuple(curve.field(int(n)) for n in reference[key]) for key in ("generator", "multiple")
    )
    assert is_prime(curve.order)
    assert curve.ring.point_count(curve.k) == curve.cofactor * curve.order
    assert curve.frobenius((curve.a2, curve.a6)) == (curve.a2, curve.a6)
    assert curve.contains(generator)
    assert curve.generator == generator
    assert (
        curve.evaluate(curve.ring.expand(*curve.ring.reduce(int(reference["k"]), curve.k)), generator)
        == multiple
    )
    assert Expansion(curve).decomposition.eigenvalues[1] % curve.order == int(reference["eigenvalue"])


@pytest.mark.parametrize("name", SUBFIELD_CURVES)
def test_a_reduced_expansion_is_valid_outside_the_subgroup(name):
    curve, rng = subfield_curve(name), Random(name)
    point, scalar = curve.random_point(rng), rng.getrandbits(300)
    digits = curve.ring.expand(*curve.ring.reduce(scalar, curve.k))
    assert len(digits) <= curve.k + 4
    assert curve.evaluate(digits, point) == curve.multiply(scalar, point)


@pytest.mark.parametrize("q", [4, 8, 16, 32])
def test_every_small_element_expands(q):
    """Longer elements shrink into this box. It holds the two that cycle: -2 + Phi and -4 + Phi."""
    for trace in (c for c in range(-11, 12, 2) if c * c < 4 * q):
        ring = FrobeniusRing(q, trace)
        for element in product(range(-q - 2, q + 3), repeat=2):
            digits = ring.expand(*element)
            assert value_of(digits, ring) == element
            assert max(map(abs, digits)) <= q // 2


@pytest.mark.parametrize(
    ("name", "power"), [("frob128", 2), ("q4k97c1", 1), ("q8k73cm3", 1), ("q16k47c7", 1), ("q32k43c5", 1)]
)
def test_the_proven_length_holds_at_the_corners_of_the_rounding(name, power):
    expansion = Expansion(subfield_curve(name), power)
    split = expansion.decomposition
    odd, other = split.basis[split.odd_row], split.basis[1 - split.odd_row]
    lengths = [
        len(
            expansion.ring.expand(
                *(i * a + j * b // 2 + e for a, b, e in zip(odd, other, error, strict=True))
            )
        )
        for i, j in product((1, -1), repeat=2)
        for error in product(range(-3, 4), repeat=2)
    ]
    assert expansion.length - 4 <= max(lengths) <= expansion.length


def test_gls254_is_as_crrl_documents_it():
    curve, eigenvalue = binary_gls_curve("bgls254"), int(curve_config("bgls254")["reference"]["eigenvalue"])
    assert is_prime(curve.order)
    assert curve.contains(curve.generator)
    assert curve.multiply(curve.order, curve.generator) == curve.identity
    assert curve.multiply(eigenvalue, curve.generator) == curve.endomorphism(curve.generator)
    assert curve.encode(curve.generator) == curve.encoded_generator


def test_compression_tells_a_point_from_its_negative():
    encoding = SlopeBit(subfield_curve("frob128"))
    point = encoding.group.random_point(Random(1))
    for each in (point, encoding.group.negate(point)):
        assert encoding.decompress(encoding.compress(each)) == each
    assert not any(map(encoding.decompress, encoding.invalid().values()))


def test_the_counts_beside_muellers_are_the_models_and_near_his():
    rows = [
        row for table in published_tables() if "Müller" in table.paper for row in table.rows if row.modelled
    ]
    assert len(rows) == 15
    for row in rows:
        size, method = row.label.removeprefix("2^").split(", ")
        counts = mueller_counts(
            int(size), None if method == "binary method" else int(method.removeprefix("q = "))
        )
        assert list(row.modelled.values()) == [round(count, 1) for count in counts]
        assert list(row.operations.values()) == pytest.approx(counts, rel=0.04)
