"""The carry-less kernels and the shared C of the binary fields, against the model on hard operands."""

import ctypes
import operator
from functools import cache
from importlib import import_module
from itertools import product
from random import Random
from types import SimpleNamespace

import pytest
from native import call_kernel, compile_sources

from curvebench_scripts.formulas.binary import Entry, Point
from curvebench_scripts.kernel.binary.layout import Layout
from curvebench_scripts.kernel.formula import Flag, Kernel, members
from curvebench_scripts.model.binary_field import binary_field
from curvebench_scripts.model.curves import curve_config
from curvebench_scripts.model.frobenius import FrobeniusRing
from curvebench_scripts.tree import carryless
from curvebench_scripts.tree.parameters import parameters_header
from curvebench_scripts.tree.sources import c_source, shared

MODULI = sorted({tuple(c["field"]["exponents"]) for c in curve_config("mueller")["curves"].values()})
OPERATIONS = {
    "add": operator.add,
    "mul": operator.mul,
    "sqr": lambda a: a * a,
    "conj": lambda a: a.conjugate(),
}


def hard_words(rng, count):
    """Any words at all, padding included: full, empty, sparse or uniform."""
    uniform = rng.random() < 0.3
    choices = [0, 1, 2**63, 2**63 - 1, 2**64 - 1, 2**64 - 1, 1 << rng.randrange(64)]
    return sum((rng.getrandbits(64) if uniform else rng.choice(choices)) << 64 * i for i in range(count))


def elements(field, parts):
    layout, chunks = carryless.layout_of(field), zip(*[iter(parts)] * field.degree, strict=True)
    numbers = (sum(part << 128 * layout.registers * i for i, part in enumerate(chunk)) for chunk in chunks)
    return [field(*layout.from_memory(number)) for number in numbers]


def evaluate(kernel, field, arguments):
    named, values = dict(zip(kernel.parameters, arguments, strict=True)), {}
    for step in kernel.steps:
        operands = [values[operand] for operand in step.operands]
        if step.operation == "input":
            name, member = step.source
            values[step] = elements(field, named[name])[members(kernel.parameters[name]).index(member)]
        elif step.operation == "constant":
            values[step] = field(*step.value)
        elif step.operation in {"select", "lane"}:
            values[step] = operands[1 - named[step.flag.name] if step.flag else step.value[0]]
        else:
            values[step] = OPERATIONS[step.operation](*operands)
    return [values[result] for result in kernel.outputs.values()]


def check_kernels(sources, field, kernels, turns):
    library, rng = compile_sources(sources, [kernel.name for kernel in kernels]), Random(field.bits)
    shape = SimpleNamespace(words=2 * carryless.layout_of(field).registers, degree=field.degree)
    for kernel, turn in product(kernels, range(turns)):
        kinds = list(kernel.parameters.values())
        arguments = [
            turn // 2 % 2
            if kind is Flag
            else [hard_words(rng, shape.words) for _ in range(field.degree * len(members(kind)))]
            for kind in kinds
        ]
        aliased = 0 if turn % 2 and kinds[0] is kernel.result else None
        found = elements(field, call_kernel(library, kernel, shape, arguments, aliased=aliased))
        assert found == evaluate(kernel, field, arguments), kernel.name


@cache
def family(name):
    return import_module(f"curvebench_scripts.variants.{name}").family()


@pytest.mark.parametrize("build", ["ref", "amd64-pclmul", "amd64-vpclmul"])
@pytest.mark.parametrize("name", ["bgls254", "frob128"])
def test_every_kernel_on_any_words(name, build):
    group = family(name)
    kernels = [*carryless.FIELD_KERNELS, *group.kernels, *(group.wide_kernels if "vpclmul" in build else [])]
    check_kernels(group.arithmetic[build], group.curve.field, kernels, 60)


@pytest.mark.parametrize("build", ["xmm", pytest.param("ref", marks=pytest.mark.full)])
@pytest.mark.parametrize("exponents", MODULI, ids=str)
def test_the_modulus_is_a_parameter(exponents, build):
    field = binary_field(list(exponents))
    layout = carryless.layout_of(field)
    backend = carryless.CarrylessBackend("untuned", layout, [], "xmm")
    sources = carryless.portable_backend(layout, []) if build == "ref" else backend.sources()
    sources |= parameters_header(carryless.field_macros(field)) | carryless.leaps_header(field, ())
    check_kernels(sources, field, carryless.FIELD_KERNELS, 200)


def test_a_modulus_that_folds_onto_its_own_top_is_refused():
    with pytest.raises(ValueError, match="gap of one word"):
        Layout((233, 200, 0))


@pytest.mark.parametrize("name", ["bgls254", "frob128"])
def test_inversion_and_encoding_of_any_words(name):
    group, rng = family(name), Random(name)
    field, size = group.curve.field, group.layout.element_bytes
    code = "void inverse(uint8_t *out, const fe *a) { fe b; fe_invert(&b, a); fe_encode(out, &b); }"
    library = compile_sources(group.arithmetic["ref"] | c_source("probe.c", ['#include "field.h"', code]))
    for number in [0, 1, *(hard_words(rng, size // 8) for _ in range(100))]:
        element, output = (
            field(*group.layout.from_memory(number)),
            ctypes.create_string_buffer(field.element_bytes),
        )
        library.inverse(output, number.to_bytes(size, "little"))
        assert output.raw == bytes(1 / element if element else element)


DIGIT_PROBE = """#include "expand_vartime.h"
void decompose(sub_scalars *out, const uint64_t k[SCALAR_WORDS]) {
    *out = (sub_scalars){{{k[0]}, {k[1]}}, {k[2], k[3]}};
}
int digits_of(int8_t *digits, const uint64_t *k) { return expand_vartime(digits, k); }"""


@pytest.mark.parametrize(("q", "trace", "cycling"), [(4, 3, (-2, 1)), (8, 5, (-4, 1))])
def test_the_digit_loop_ends_where_the_obvious_exit_test_cycles(q, trace, cycling):
    s1, s2 = cycling
    for _ in range(100):  # The step alone never reaches 0.
        carry = ((s1 + q // 2 - 1) % q - q // 2 + 1 - s1) // q
        s1, s2 = s2 - trace * carry, carry
    assert (s1, s2) != (0, 0)

    macros = family("frobq4k97c1").macros | {"RADIX": q, "TRACE": trace}
    headers = shared("binary/expand.h", "binary/expand_vartime.h") | parameters_header(macros)
    library, digits = compile_sources(headers | c_source("probe.c", [DIGIT_PROBE])), (ctypes.c_int8 * 128)()
    for s1, s2 in [cycling, *product(range(-20, 21), repeat=2)]:
        length = library.digits_of(digits, (ctypes.c_uint64 * 4)(abs(s1), abs(s2), s1 < 0, s2 < 0))
        assert digits[:length] == FrobeniusRing(q, trace).expand(s1, s2)


def test_the_two_lane_column_is_the_frobenius_map_and_two_additions():
    group, rng = family("frob128"), Random(0)

    def plain(p: Point, q: Entry, r: Entry, negate_q: Flag, negate_r: Flag) -> Point:
        add = group.formulas.point_add
        return add(add(group.formulas.frobenius(4)(p), q, negate_q), r, negate_r)

    for flags in product(range(2), repeat=2):
        arguments = [*([rng.getrandbits(320) for _ in range(4)] for _ in range(3)), *flags]
        paired, expected = (
            evaluate(k, group.curve.field, arguments) for k in (*group.wide_kernels, Kernel(plain))
        )
        assert paired == expected
