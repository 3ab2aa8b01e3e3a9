"""Inversion, encoding, reduction modulo the order, decomposition and recoding, against GMP."""

import ctypes
from importlib import import_module
from random import Random

import pytest
from native import compile_sources, hard_part
from test_kernels import BACKENDS, CURVES, FIELDS

from curvebench_scripts.derive.hard_inputs import hard_scalars
from curvebench_scripts.model.curves import curve_config
from curvebench_scripts.model.field import Field
from curvebench_scripts.tree.parameters import field_macros, parameters_header
from curvebench_scripts.tree.sources import c_source, shared

FIELD_PROBE = """#include "field.h"
int recode_bytes(uint8_t *bytes) { fe a; int canonical = fe_decode(&a, bytes); fe_encode(bytes, &a); return canonical; }
void invert_to_bytes(uint8_t *bytes, const fe *a) { fe b; fe_invert(&b, a); fe_encode(bytes, &b); }"""
SCALAR_PROBE = """#include "recode.h"
void reduce_wide(uint64_t *out, const uint64_t *x) { scalar_reduce(out, x, 8); }
void split(sub_scalars *parts, column *columns, const uint64_t *k) { decompose(parts, k); recode(columns, parts); }"""


def packed(parts, field):
    return b"".join(part.to_bytes(8 * field.words, "little") for part in parts)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("field", FIELDS, ids=str)
def test_inversion_and_encoding(backend, field):
    probe = c_source("probe.c", [FIELD_PROBE])
    library = compile_sources(backend(field, []) | parameters_header(field_macros(field)) | probe)
    model, rng = Field(field.p, field.degree), Random(1)
    output = ctypes.create_string_buffer(model.element_bytes)
    for _ in range(1000):
        parts = [hard_part(rng, field, field.stored_bound) for _ in range(field.degree)]
        library.invert_to_bytes(output, packed(parts, field))
        assert output.raw == bytes(1 / model(*parts) if model(*parts) else model(0)), parts

        parts = [hard_part(rng, field, 2 ** (64 * field.words) - 1) for _ in range(field.degree)]
        output.raw = packed(parts, field)
        assert library.recode_bytes(output) == (max(parts) < field.p), parts
        assert output.raw == bytes(model(*parts)), parts


@pytest.fixture(scope="module", params=CURVES)
def scalar_code(request):
    family = import_module(f"curvebench_scripts.variants.{request.param}").family()
    code = shared("decompose.c", rounding=f"rounding/{family.decomposition.rounding}.h")
    return family, compile_sources(
        code | parameters_header(family.macros) | c_source("probe.c", [SCALAR_PROBE])
    )


def test_reduction_modulo_the_order(scalar_code):
    family, library = scalar_code
    order, rng, output = family.group.order, Random(2), ctypes.create_string_buffer(32)
    multiples = [order * rng.randrange(1, 2**512 // order) for _ in range(100)]
    for x in [
        0,
        order,
        2**512 - 1,
        *multiples,
        *(m - 1 for m in multiples),
        *(m ^ m >> 9 for m in multiples),
    ]:
        library.reduce_wide(output, x.to_bytes(64, "little"))
        assert int.from_bytes(output.raw, "little") == x % order


def test_parts_are_short_and_their_digits_sum_to_the_scalar(scalar_code):
    family, library = scalar_code
    plan, width, rng = family.decomposition, family.window_bits, Random(3)
    dimension, size, windows = len(plan.basis), 8 * family.macros["PART_WORDS"], plan.window_count(width)
    extremes = map(int, curve_config(family.name)["reference"].get("extreme_scalars", []))
    hard = hard_scalars(plan.order, plan.eigenvalues, extremes).values()
    raw, columns = (
        ctypes.create_string_buffer(dimension * (size + 8)),
        ctypes.create_string_buffer(2 * windows),
    )
    for k in [*hard, *(rng.getrandbits(256) for _ in range(200))]:
        library.split(raw, columns, k.to_bytes(32, "little"))
        magnitudes = [int.from_bytes(raw[j * size : (j + 1) * size], "little") for j in range(dimension)]
        parts = [-m if raw.raw[dimension * size + 8 * j] else m for j, m in enumerate(magnitudes)]
        assert parts == plan.split(k)
        assert (
            sum(part * e for part, e in zip(parts, plan.eigenvalues, strict=True)) % plan.order
            == k % plan.order
        )
        assert all(m <= bound for m, bound in zip(magnitudes, plan.bounds, strict=True))
        digits = list(enumerate(zip(columns.raw[::2], columns.raw[1::2], strict=True)))
        for j, magnitude in enumerate(magnitudes):
            terms = (
                (-1) ** sign * ((2 * index + 1 >> width * j) % 2**width) << width * i
                for i, (index, sign) in digits
            )
            assert sum(terms) == magnitude
