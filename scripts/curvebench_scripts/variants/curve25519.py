"""X25519: the Montgomery ladder, and a comb on the Edwards form for the fixed base."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.families.elliptic import edwards_comb_kernels, reduced_decomposition
from curvebench_scripts.families.family import scalarmult_directories
from curvebench_scripts.families.lanes import EdwardsQuadFamily
from curvebench_scripts.formulas.edwards import EdwardsFormulas
from curvebench_scripts.formulas.montgomery import MontgomeryFormulas
from curvebench_scripts.formulas.montgomery_quad import MontgomeryQuadFormulas
from curvebench_scripts.kernel.formula import Kernel
from curvebench_scripts.kernel.vector.backend import QuadKernel
from curvebench_scripts.model.curves import curve_config, edwards_curve
from curvebench_scripts.model.x25519 import FIELD, A, x25519
from curvebench_scripts.protocols.dh import dh_files, plain_vectors
from curvebench_scripts.protocols.ed25519 import ed25519_files
from curvebench_scripts.tree import parameters
from curvebench_scripts.tree.backends import adx_backend, scalar_backends
from curvebench_scripts.tree.quads import QuadBackend
from curvebench_scripts.tree.sources import Files, Sources, primitive, shared, vector

NAME = "curve25519"


def kernels() -> list[Kernel]:
    """The ladder's step and the comb's."""
    curve, step = edwards_curve(NAME), MontgomeryFormulas(curve_config(NAME)["montgomery_a"]).ladder_step
    formulas = EdwardsFormulas(parameters.pair(curve.a), parameters.pair(curve.d))
    return [Kernel(step, hot=True, in_place=True), *edwards_comb_kernels(formulas)]


@cache
def edwards_family() -> EdwardsQuadFamily:
    """For X25519's base point and for Ed25519."""
    curve = edwards_curve(NAME)
    return EdwardsQuadFamily(
        NAME,
        curve,
        reduced_decomposition(curve, ()),
        4,
        Comb(curve, teeth=6, spacing=4),
        has_variable_base=False,
    )


def _ladder_backend() -> QuadBackend:
    steps = MontgomeryQuadFormulas(curve_config(NAME)["montgomery_a"]).ladder_steps
    return QuadBackend(NAME, parameters.kernel_field(FIELD), [QuadKernel(steps, repeats=True)])


def quad_backend() -> QuadBackend:
    """The four-lane kernels."""
    ladder = _ladder_backend()
    return replace(ladder, kernels=[*ladder.kernels, *edwards_family().quad_backend.kernels])


def _group_code(comb: Comb) -> Sources:
    macros = parameters.group_macros(comb.group) | parameters.comb_macros(comb) | {"GROUP_BYTES": 32}
    return parameters.parameters_header(macros) | shared("x25519/group.c", "x25519/curve.h")


def builds() -> dict[str, Sources]:
    """group.h in full, by the name of the implementation."""
    family = edwards_family()
    table = parameters.comb_table(family.comb, family.comb_entry)
    common = _group_code(family.comb) | table | shared("x25519/ladder.c", "comb.c")
    scalar = {name: common | backend for name, backend in scalar_backends(family.field, kernels()).items()}
    fixed_base = _group_code(family.quad_comb) | adx_backend(family.field, family.kernels) | family.quad_code
    return scalar | {"amd64-avx2": fixed_base | _ladder_backend().sources() | shared("x25519/ladder_quad.c")}


def _low_order_coordinates() -> list[int]:
    """0, 1 and -1, and the two of order 8: a point doubles to u = 1 where (u + 1/u)^2 = 4 (u + 1/u) + 4A + 4."""
    root = (A + 2).sqrt()
    assert root
    sums = [2 + 2 * root, 2 - 2 * root]
    eighths = [(s + sign * gap) / 2 for s in sums if (gap := (s**2 - 4).sqrt()) for sign in (1, -1)]
    return [0, 1, FIELD.p - 1, *(u.parts[0] for u in eighths)]


def vectors() -> Iterator[dict[str, object]]:
    """Points of low order, on the twist and not canonical, and scalars at the edges of clamping."""
    p, order = FIELD.p, edwards_curve(NAME).order
    points = {f"low order {i}": u for i, u in enumerate(_low_order_coordinates())}
    points |= {"u = 2, on the twist": 2, "u = 9": 9, "u = p": p, "u = p+1": p + 1, "u = p+9": p + 9}
    points |= {"u = 2^255-1": 2**255 - 1, "u = 2^255+9": 2**255 + 9, "u = 2^256-1": 2**256 - 1}
    for name, u in points.items():
        inputs = bytes(range(100, 132)), u.to_bytes(32, "little")
        yield vector(name, "crypto_scalarmult", inputs, x25519(*inputs), 32)
    for name, scalar in {"0": 0, "7": 7, "8": 8, "5r-1": 5 * order - 1, "2^256-1": 2**256 - 1}.items():
        n, u_bytes = scalar.to_bytes(32, "little"), bytes(range(32))
        yield vector(f"n = {name}", "crypto_scalarmult", (n, u_bytes), x25519(n, u_bytes), 32)
        yield vector(f"n = {name}", "crypto_scalarmult_base", (n,), x25519(n), 32)


def files() -> Files:
    """Its directories."""
    config, code, cases = curve_config(NAME), builds(), list(vectors())
    scalarmult = primitive(f"crypto_scalarmult/{NAME}", config, cases) | scalarmult_directories(
        NAME, code, 32
    )
    dh = dh_files(NAME, config, code, plain_vectors(cases), exchange="plain", key_bytes=32)
    return scalarmult | dh | ed25519_files(edwards_family())
