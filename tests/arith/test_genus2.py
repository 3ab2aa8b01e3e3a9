"""Every build of jac1271, glv128c and kummer against Cantor's algorithm on GMP."""

import ctypes
import json
from functools import cache
from importlib import import_module
from random import Random

import pytest
from native import call_for_bytes, compile_directory, compile_sources, own_implementations

from curvebench_scripts.derive.special_divisors import preimage, short_divisor
from curvebench_scripts.families.surface import Surface
from curvebench_scripts.model.jacobian import jacobian
from curvebench_scripts.model.kummer import SCALAR_BITS, encode_ratios, kummer
from curvebench_scripts.paths import ROOT
from curvebench_scripts.tree.sources import c_source

JACOBIANS = ["jac1271", "glv128c"]
FULL = pytest.mark.full


def builds(*names):
    """The quick tests take one build of each kind."""
    paths = (path for name in names for path in own_implementations(f"crypto_scalarmult/{name}"))
    return [
        pytest.param(path, marks=FULL if path.endswith(("-ref", "adx", "adx-hybrid", "1k", "256k")) else ())
        for path in paths
    ]


@cache
def family(name):
    return import_module(f"curvebench_scripts.variants.{name}").family()


def little(scalar):
    return scalar.to_bytes(32, "little")


@pytest.mark.parametrize("path", builds(*JACOBIANS, "kummer"))
def test_vectors(path):
    library = compile_directory(path)
    for entry in json.loads((ROOT / path).with_name("vectors.json").read_text()):
        output, inputs = bytes.fromhex(entry["output"]), map(bytes.fromhex, entry["inputs"])
        expected = None if entry["returns"] else output
        assert call_for_bytes(library[entry["function"]], len(output), *inputs) == expected, entry["name"]
        assert expected is None or not entry["name"].startswith("invalid")


@cache
def random_cases(name, count):
    """(n, P, [hn]P, [n]G). Most points are earlier results, whose known logarithm makes the model quick."""
    group, rng = jacobian(name), Random(f"{name} {count}")
    found, logarithm, point = [], 1, group.encode(group.generator)
    for index in range(count):
        scalar = rng.getrandbits(rng.choice([256] * 6 + [rng.randint(1, 256)])) or 1
        n = little(scalar)
        if index % 20 == 0:
            anywhere = group.encode(group.random_point(rng))
            found.append((n, anywhere, group.scalarmult(n, anywhere), group.scalarmult_base(n)))
            continue
        logarithm = logarithm * scalar * group.clearing % group.order
        found.append((n, point, group.encode(group.multiply_base(logarithm)), group.scalarmult_base(n)))
        point = found[-1][2]
    return found


@pytest.mark.parametrize("count", [30, pytest.param(300, marks=FULL)])
@pytest.mark.parametrize("path", builds(*JACOBIANS))
def test_random_inputs(path, count):
    library = compile_directory(path)
    for n, point, product, base_product in random_cases(path.split("/")[1], count):
        assert call_for_bytes(library.crypto_scalarmult, 64, n, point) == product
        assert call_for_bytes(library.crypto_scalarmult_base, 64, n) == base_product


@cache
def small_multiples(name):
    """(n, P, [hn]P) for n near 0 and near r, on the special points and on D/a for a divisor D of degree 1.

    With those the table, the accumulator, the other rung or the result has degree 1 for some of these n.
    """
    group, found = jacobian(name), []
    built = (preimage(group, a * group.clearing, short_divisor(group)) for a in (5, 16, 33))
    for point in (group.generator, *family(name).special_points().values(), *built):
        step, multiple = group.multiply(group.clearing, point), ()
        for n in range(36):
            signed = {n: multiple, group.order + n: multiple, group.order - n: group.negate(multiple)}
            found += [
                (little(k), group.encode(point), group.encode(signed[k])) for k in signed if n < 3 or k == n
            ]
            multiple = group.add(multiple, step)
    return found


@pytest.mark.parametrize("path", builds(*JACOBIANS))
def test_small_multiples_of_special_points(path):
    library = compile_directory(path)
    for n, point, product in small_multiples(path.split("/")[1]):
        assert call_for_bytes(library.crypto_scalarmult, 64, n, point) == product


PROBE = """#include "cantor.h"
#include "group.h"
#include "multiply.h"
int takes_the_complete_path(const uint64_t *k, const uint8_t *bytes) {
    affine p;
    point product;
    if (!bytes)
        comb_multiply(&product, k);
    else if (group_decode(&p, bytes) || jacobian_multiply(&product, k, &p))
        return 0;
    return (int)point_has_failed(&product);
}
void add(divisor *total, const divisor *term) {
    divisor_add_vartime(total, term);
    for (int i = 0; i < 2; i++) {
        fe_canonical(&total->u[i], &total->u[i]);
        fe_canonical(&total->v[i], &total->v[i]);
    }
}"""


@cache
def probe(name, build):
    return compile_sources(family(name).builds[build] | c_source("probe.c", [PROBE]))


@pytest.mark.parametrize("name", JACOBIANS)
def test_no_special_point_sends_the_ladder_to_the_complete_path(name):
    """That path is not constant-time. Only the scalars built for it may reach it."""
    group, rng, fails = jacobian(name), Random(name), probe(name, "ref").takes_the_complete_path
    for description, point in family(name).special_points().items():
        assert not any(fails(rng.randbytes(32), group.encode(point)) for _ in range(20)), description
    for description, scalar in family(name).special_scalars().items():
        build = probe(name, "amd64-avx2" if "in lanes" in description else "ref")
        point = None if "comb" in description else group.encode(group.generator)
        assert build.takes_the_complete_path(little(scalar), point), description


@pytest.mark.parametrize("name", JACOBIANS)
def test_cantor_in_c_on_every_kind_of_pair(name):
    group, rng = jacobian(name), Random(name)
    a, b, c = (group.random_curve_point(rng) for _ in range(3))
    singles = [(), a, group.negate(a), b, c, *group.two_torsion[:2]]
    points = {group.add(first, second) for first in singles for second in singles} | {group.multiply(3, a)}

    def divisor(point):
        half = len(point) // 2
        u, v = (b"".join(map(bytes, part[::-1])).ljust(32, b"\0") for part in (point[:half], point[half:]))
        return half.to_bytes(8, "little") + u + v

    def used(data):
        size = 16 * data[0]
        return data[8 : 8 + size], data[40 : 40 + size]

    for first in points:
        for second in points:
            total = ctypes.create_string_buffer(divisor(first))
            probe(name, "ref").add(total, divisor(second))
            assert used(total.raw) == used(divisor(group.add(first, second)))


@cache
def kummer_cases(count):
    """(n, P, [n]P, [n]base): by Cantor's algorithm on the twist, then on arbitrary bytes by the model's ladder."""
    twist, rng, found = Surface("kummer"), Random(count), []

    def image(scalar):
        return encode_ratios(twist.theta(twist.group.multiply_base(scalar)))

    for index in range(count):
        n, logarithm = rng.randbytes(32), rng.getrandbits(250)
        scalar, noise = int.from_bytes(n, "little") % 2**SCALAR_BITS, rng.randbytes(48)
        pair = (image(logarithm), image(logarithm * scalar)) if index % 4 else (noise, kummer(n, noise))
        found.append((n, *pair, image(scalar)))
    return found


@pytest.mark.parametrize("count", [16, pytest.param(160, marks=FULL)])
@pytest.mark.parametrize("path", builds("kummer"))
def test_kummer_on_random_inputs(path, count):
    library = compile_directory(path)
    for n, point, product, base_product in kummer_cases(count):
        assert call_for_bytes(library.crypto_scalarmult, 48, n, point) == product
        assert call_for_bytes(library.crypto_scalarmult_base, 48, n) == base_product
