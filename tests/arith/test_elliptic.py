"""Every build of the elliptic curves, against the model on random inputs."""

import ctypes
import itertools
from functools import cache
from importlib import import_module
from random import Random

import pytest
from native import call_for_bytes, compile_directory, compile_sources, own_implementations
from test_kernels import CURVES

from curvebench_scripts.derive.lattice import dot
from curvebench_scripts.model.curves import elliptic_curve
from curvebench_scripts.tree.sources import c_source

BUILDS = [path for name in CURVES for path in own_implementations(f"crypto_scalarmult/{name}")]
FAST_PATH = """#include "multiply.h"
int fast_path_fails(const uint64_t *k, int fixed_base) {
    static const affine generator = GROUP_GENERATOR;
    point base, product;
    point_start(&base, &generator, 0);
    fixed_base ? comb_multiply(&product, k) : multiply(&product, k, &base);
    return (int)fe_is_zero(&product.z);
}"""


@cache
def cases(name, count):
    """(n, P, [hn]P, [n]G). Most points are earlier results, whose known logarithm makes the model quick."""
    curve, rng = elliptic_curve(name), Random(f"{name} {count}")
    found, logarithm, point = [], 1, curve.encode(curve.generator)
    for index in range(count):
        scalar = rng.getrandbits(rng.choice([256] * 6 + [rng.randint(1, 256)])) or 1
        n = scalar.to_bytes(32, "little")
        if index % 50 == 0:
            anywhere = curve.encode(curve.random_point(rng))
            found.append((n, anywhere, curve.scalarmult(n, anywhere), curve.scalarmult_base(n)))
            continue
        logarithm = logarithm * scalar * curve.clearing % curve.order
        product = curve.encode(curve.multiply_base(logarithm))
        found.append((n, point, product, curve.scalarmult_base(n)))
        point = product
    return found


@cache
def doubled_entries(name):
    family = import_module(f"curvebench_scripts.variants.{name}").family()
    curve, values, reach = family.group, family.decomposition.eigenvalues, 2**family.window_bits
    columns = itertools.product(range(1 - reach, reach), repeat=len(values))
    scalars = [2 * int(dot(column, values)) % curve.order for column in columns]
    return curve, [
        (n.to_bytes(32, "little"), curve.encode(curve.multiply_base(n * curve.clearing))) for n in scalars
    ]


@pytest.mark.parametrize("count", [150, pytest.param(2000, marks=pytest.mark.full)])
@pytest.mark.parametrize("path", BUILDS)
def test_random_inputs(path, count):
    library = compile_directory(path)
    for n, point, product, base_product in cases(path.split("/")[1], count):
        assert call_for_bytes(library.crypto_scalarmult, len(point), n, point) == product
        assert call_for_bytes(library.crypto_scalarmult_base, len(point), n) == base_product


@pytest.mark.parametrize("path", BUILDS)
def test_scalars_that_are_twice_a_table_entry(path):
    """Whatever the recoding, these are the ones whose last addition can meet P + P."""
    library, (curve, answers) = compile_directory(path), doubled_entries(path.split("/")[1])
    for n, answer in answers:
        assert (
            call_for_bytes(library.crypto_scalarmult, curve.point_bytes, n, curve.encode(curve.generator))
            == answer
        )


@pytest.mark.parametrize("name", ["gls4j0p127", "gls4j0p128", "glv256", "glv256b"])
def test_the_shipped_exceptional_scalars_do_reach_the_complete_path(name):
    family = import_module(f"curvebench_scripts.variants.{name}").family()
    library = compile_sources(family.builds["ref"] | c_source("probe.c", [FAST_PATH]))

    def fails(scalar, fixed_base):
        return library.fast_path_fails(ctypes.c_char_p(scalar.to_bytes(32, "little")), fixed_base)

    for fixed_base in (False, True):
        assert fails(family.group.order, fixed_base)
        assert not fails(3**150, fixed_base)
    scalars = {k: n for k, n in family.special_scalars().items() if "lanes" not in k}
    assert scalars
    for description, scalar in scalars.items():
        assert fails(scalar, "comb" in description), description
