"""What a hash keeps callers from steering: recoding, short fractions, square roots and chosen equations."""

import ctypes
from functools import cache
from importlib import import_module
from itertools import product
from random import Random

import pytest
from adapters import build, directories
from native import compile_sources, hard_part

from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.model.compression import SignedCoordinate
from curvebench_scripts.model.curves import edwards_curve, elliptic_curve
from curvebench_scripts.model.field import Field
from curvebench_scripts.model.mumford import CompressedDivisor
from curvebench_scripts.protocols.roots import with_roots
from curvebench_scripts.tree import parameters
from curvebench_scripts.tree.backends import scalar_backends
from curvebench_scripts.tree.sources import Sources, c_source
from curvebench_scripts.variants import ted1271gls

MODULUS = 2**61 - 1
# The integers modulo MODULUS as a group, with the table of 1 at each multiple of `span`.
TOY_GROUP = f"""
#include "word.h"
typedef uint64_t point, entry, comb_entry;
static void point_double(point *p) {{ *p = 2 * *p % {MODULUS}; }}
static void point_add(point *p, const entry *q, uint64_t negate) {{
    *p = (*p + (negate ? {MODULUS} - *q : *q)) % {MODULUS};
}}
static void point_start(point *p, const entry *q, uint64_t negate) {{ *p = 0; point_add(p, q, negate); }}
#define comb_add point_add
#define comb_start point_start
"""
TOY_CALLS = """
#include "halve.h"
#include "wnaf.h"
int multiple(point *out, const uint64_t *k, int negate, int width, const entry *tables, int span) {
    addition_plan plan;
    plan_start(&plan);
    plan_folded_wnaf_vartime(&plan, k, 4, negate, width, tables, ENTRY, span);
    interleave_vartime(out, &plan);
    return plan.length <= span ? plan.count : -1;
}
void halve(fraction *out, const uint64_t *c) { *out = halve_vartime(c); }
"""


def words(number):
    return number.to_bytes(32, "little")


def runs(rng, bits):
    """Long runs of zeros and of ones."""
    return sum(rng.choice([1, -1]) << rng.randrange(bits) for _ in range(rng.randrange(12))) % 2**bits


@pytest.fixture(scope="module")
def toy():
    header = parameters.parameters_header(parameters.group_macros(edwards_curve("curve25519")))
    return compile_sources(header | c_source("curve.h", [TOY_GROUP]) | Sources({"calls.c": TOY_CALLS}))


@pytest.mark.parametrize(("width", "span"), [(2, 257), (5, 257), (8, 65), (9, 129), (16, 257)])
def test_wnaf_sums_to_the_scalar(toy, width, span):
    rng = Random(width)
    entries = [
        (odd << shift) % MODULUS for shift in range(0, 257, span) for odd in range(1, 2 ** (width - 1), 2)
    ]
    tables = (ctypes.c_uint64 * len(entries))(*entries)
    for k in (0, 1, 2**256 - 1, *(rng.choice([runs(rng, 256), rng.getrandbits(256)]) for _ in range(1000))):
        total, negate = ctypes.c_uint64(), rng.getrandbits(1)
        assert (
            0 <= toy.multiple(ctypes.byref(total), words(k), negate, width, tables, span) <= 256 // width + 1
        )
        assert total.value == (-k if negate else k) % MODULUS


def test_halving_gives_a_fraction_that_is_right_and_nearly_always_short(toy):
    order, rng = edwards_curve("curve25519").order, Random(0)

    def bits(c):
        out = ctypes.create_string_buffer(64)
        toy.halve(out, words(c))
        top, bottom = (int.from_bytes(half, "little", signed=True) for half in (out.raw[:32], out.raw[32:]))
        assert (0 <= top < order, bottom % order != 0, top) == (True, True, bottom * c % order)
        return max(top, abs(bottom)).bit_length()

    assert max(bits(rng.randrange(order)) for _ in range(3000)) <= 128
    for _ in range(3000):
        top, bottom = (rng.getrandbits(rng.randrange(1, 200)) for _ in range(2))
        bits(
            rng.choice([top, -top, runs(rng, 252), top * pow(bottom + 1, -1, order), order // (bottom + 1)])
            % order
        )


def test_gaussian_halving_is_right_and_nearly_always_short():
    family, rng = ted1271gls.family(), Random(0)
    order, eigenvalue = family.group.order, family.decomposition.eigenvalues[1]
    code = family.protocols(family.builds).compressing["ref"].files
    needed = {name: code[name] for name in ("parameters.h", "formats.h", "decompose.c", "rounding.h")}
    call = "void halve(gaussian_fraction *out, const uint64_t *c) { *out = halve_gaussian_vartime(c); }"
    library = compile_sources(Sources(needed) | c_source("call.c", ['#include "halve_gaussian.h"', call]))

    def bits(c):
        out = ctypes.create_string_buffer(64)
        library.halve(out, words(c))
        parts = [int.from_bytes(out.raw[i : i + 16], "little", signed=True) for i in range(0, 64, 16)]
        top, bottom = ((real + imaginary * eigenvalue) % order for real, imaginary in (parts[:2], parts[2:]))
        assert (bottom != 0, top) == (True, bottom * c % order)
        return max(map(abs, parts)).bit_length()

    def short():
        return sum(rng.choice([1, -1]) * rng.getrandbits(rng.randrange(1, 127)) * e for e in (1, eigenvalue))

    assert sorted(bits(rng.randrange(order)) for _ in range(3000))[-3] <= 65
    for _ in range(3000):
        bits(rng.choice([short(), runs(rng, 252), short() * pow(short() or 1, -1, order)]) % order)


FIELDS = [(127, 1, 2), (255, 19, 1), (128, 7689975, 1)]
RARER_FIELDS = [(127, 5997, 2), (128, 40557, 2), (256, 11733, 1), (127, 1, 1)]


@pytest.mark.parametrize("backend", ["ref", pytest.param("amd64-adx", marks=pytest.mark.full)])
@pytest.mark.parametrize(
    "shape", [*FIELDS, *(pytest.param(s, marks=pytest.mark.full) for s in RARER_FIELDS)], ids=str
)
def test_inverse_roots(shape, backend):
    field, rng = PrimeField(*shape), Random(str(shape))
    model, header = Field(field.p, field.degree), parameters.parameters_header(parameters.field_macros(field))
    library = compile_sources(header | with_roots(field, scalar_backends(field, []))[backend])
    size = model.element_bytes
    for _ in range(300):
        parts = [rng.choice([0, hard_part(rng, field, field.p), rng.randrange(field.p)]) for _ in range(4)]
        elements = [model(*parts[start : start + field.degree]) for start in (0, 2)][: rng.choice([1, 2])]
        out = ctypes.create_string_buffer(2 * size)
        status = library.fe_inverse_roots_vartime(out, b"".join(map(bytes, elements)), len(elements))
        assert status == (0 if all(element.sqrt() for element in elements) else -1)
        for index, element in enumerate(() if status else elements):
            starts = range(index * size, (index + 1) * size, model.part_bytes)
            root = model(*(int.from_bytes(out.raw[i : i + model.part_bytes], "little") for i in starts))
            assert root**2 * element == 1


@cache
def chosen_equations(name):
    """(s, c, A, the right R, a wrong R). An R that has no encoding is None."""
    scalars = (0, 1, -1, 2, -2, 3, -3, 2**20 + 1, -(2**20), 2**127)
    if name in {"jac1271", "glv128c"}:
        group = import_module(f"curvebench_scripts.variants.{name}").family().group
        encoding, scalars = CompressedDivisor(group), scalars[:4]  # Cantor's algorithm is slow.
    else:
        group = elliptic_curve(name.replace("ed25519", "curve25519"))
        encoding = SignedCoordinate(group)
    scalars = [n % group.order for n in (*scalars, group.order // 2)]
    multiple = cache(lambda n: encoding.compress(group.multiply_base(n)))
    return [
        (s, c, *(multiple(n % group.order) for n in (a, s - c * a, s - c * a + 5)))
        for a, s, c in product((1, -1, 2), scalars, scalars)
    ]


@pytest.mark.parametrize("path", directories("crypto_sign"))
def test_equations_whose_sums_meet_equal_and_opposite_points(path):
    verify = build(path).library.group_verify_vartime
    for s, c, key, right, wrong in chosen_equations(path.split("/")[1]):
        assert right is None or verify(right, key, words(s), words(c)) == 0, (key, s, c)
        assert wrong is None or verify(wrong, key, words(s), words(c)) == -1, (key, s, c)
