"""The scalar back ends against GMP: the field's routines, every curve's kernels, and random formulas."""

from collections import Counter
from importlib import import_module
from random import Random
from typing import NamedTuple

import pytest
from native import call_kernel, compile_sources, hard_part

from curvebench_scripts.formulas import edwards, weierstrass
from curvebench_scripts.formulas.field import FIELD_KERNELS
from curvebench_scripts.formulas.montgomery import MontgomeryFormulas
from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.formula import Element, Flag, Kernel, constant, members, select
from curvebench_scripts.model.field import Field
from curvebench_scripts.tree.backends import adx_backend, portable_backend
from curvebench_scripts.tree.parameters import field_macros, parameters_header
from curvebench_scripts.variants import curve25519

FIELDS = [
    PrimeField(127, 1),
    PrimeField(127, 1, 2),
    PrimeField(127, 5997, 2),
    PrimeField(127, 58309, 2),
    PrimeField(128, 7689975),
    PrimeField(128, 40557, 2),
    PrimeField(255, 19),
    PrimeField(256, 189),
    PrimeField(256, 11733),
]
CURVES = ["gls1271", "ted1271gls", "ted127glv4", "ted256189", "gls4j0p127", "gls4j0p128", "glv256", "glv256b"]
BACKENDS = [portable_backend, adx_backend]
OPERATIONS = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "neg": lambda a: -a,
    "mul": lambda a, b: a * b,
    "sqr": lambda a: a * a,
    "conj": lambda a: a.conjugate(),
}


class Four(NamedTuple):
    """Any four elements."""

    a: Element
    b: Element
    c: Element
    d: Element


def random_kernel(seed, field):
    def formula(p: Four, q: Four, flag: Flag) -> Four:
        rng, known = Random(seed), [*p, *q]

        def factor(limit):
            return constant(*(rng.randint(-limit, limit) or 1 for _ in range(rng.randint(1, field.degree))))

        def expression(depth):
            if not depth:
                return rng.choice(known)
            x, y = expression(depth - 1), expression(rng.randrange(depth))
            scaled = [x * factor(limit) for limit in (2, 9, 2**24 - 1, field.p)]
            others = [x**2, -x, x.conjugate(), select(flag, x, y), factor(field.p) - x, x - x]
            return rng.choice([*[x + y, x - y, x * y] * 4, *scaled, *others])

        while len(known) < 13:
            known.append(expression(rng.randint(1, 4)))
        return Four(*known[-3:], rng.choice(known))

    return Kernel(formula, hot=True, in_place=seed % 2 == 0, rename=f"random_{seed}")


def expected(kernel, field, arguments):
    model, named = Field(field.p, field.degree), dict(zip(kernel.parameters, arguments, strict=True))
    values = {}
    for step in kernel.steps:
        operands = [values[operand] for operand in step.operands]
        if step.operation == "input":
            parameter, member = step.source
            start = field.degree * members(kernel.parameters[parameter]).index(member)
            values[step] = model(*named[parameter][start : start + field.degree])
        elif step.operation == "constant":
            values[step] = model(*step.value)
        elif step.flag:
            values[step] = operands[1 - named[step.flag.name]]
        else:
            values[step] = OPERATIONS[step.operation](*operands)
    return [part for element in kernel.outputs.values() for part in values[element].parts[: field.degree]]


def check_kernels(backend, field, declared, tested, trials):
    sources = backend(field, declared) | parameters_header(field_macros(field))
    library, rng = compile_sources(sources, [kernel.name for kernel in tested]), Random(field.c)
    for kernel in tested:
        kinds = list(kernel.parameters.values())
        for trial in range(trials):
            arguments = [
                rng.getrandbits(1)
                if kind is Flag
                else [
                    hard_part(rng, field, field.stored_bound) if trial else field.stored_bound
                    for _ in range(field.degree * len(members(kind)))
                ]
                for kind in kinds
            ]
            aliased = rng.choice([None, *(i for i, kind in enumerate(kinds) if kind is kernel.result)])
            result = call_kernel(library, kernel, field, arguments, aliased=aliased)
            assert max(result) <= field.stored_bound, (kernel.name, arguments)
            assert [x % field.p for x in result] == expected(kernel, field, arguments), (
                kernel.name,
                arguments,
            )


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("field", FIELDS, ids=str)
def test_field_routines(backend, field):
    check_kernels(backend, field, [], FIELD_KERNELS, trials=400)


@pytest.mark.parametrize("field", FIELDS, ids=str)
@pytest.mark.parametrize("seeds", [range(10), pytest.param(range(10, 70), marks=pytest.mark.full)])
def test_random_formulas_in_assembly(field, seeds):
    kernels = [random_kernel(seed, field) for seed in seeds]
    check_kernels(adx_backend, field, kernels, kernels, trials=30)


def test_random_formulas_in_c():
    field = PrimeField(128, 40557, 2)
    kernels = [random_kernel(seed, field) for seed in range(10)]
    check_kernels(portable_backend, field, kernels, kernels, trials=10)


@pytest.mark.parametrize("name", CURVES)
def test_curve_kernels_at_their_bounds(name):
    family = import_module(f"curvebench_scripts.variants.{name}").family()
    hot = [kernel for kernel in family.kernels if kernel.hot]
    check_kernels(adx_backend, family.field, hot, hot, trials=200)


def test_ladder_kernels_at_their_bounds():
    kernels = curve25519.kernels()
    check_kernels(adx_backend, PrimeField(255, 19), kernels, kernels, trials=200)


@pytest.mark.parametrize(
    ("formula", "published"),
    [
        (MontgomeryFormulas(486662).ladder_step, {"M": 5, "S": 4, "D": 1}),
        (weierstrass.point_double, {"M": 3, "S": 4}),
        (weierstrass.point_add, {"M": 8, "S": 3}),
        (edwards.EdwardsFormulas((-1, 0), (15342, 0)).point_double, {"M": 3, "S": 4}),
        (edwards.EdwardsFormulas((-1, 0), (15342, 0)).point_add, {"M": 8}),
        (edwards.EdwardsFormulas((-1, 0), (15342, 0)).comb_add, {"M": 7}),
        (edwards.EdwardsFormulas((2, 1), (84, 42)).point_add, {"M": 9, "D": 1}),
    ],
)
def test_operation_counts_are_the_published_ones(formula, published):
    counts = Kernel(formula).operation_count
    assert counts - Counter(a=counts["a"]) == published


def test_a_field_of_another_shape_is_refused():
    with pytest.raises(ValueError, match="needs 127, 128, 255 or 256 bits"):
        PrimeField(130, 5)
