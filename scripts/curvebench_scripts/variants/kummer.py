"""eBACS's `kummer`: the ladder, and for the base point also a comb in the Jacobian that it comes from."""

from collections.abc import Iterator

from curvebench_scripts.derive.hard_inputs import hard_scalars
from curvebench_scripts.derive.special_divisors import short_divisor
from curvebench_scripts.families.family import scalarmult_directories
from curvebench_scripts.families.surface import Surface
from curvebench_scripts.kernel.formula import Kernel
from curvebench_scripts.model.curves import curve_config
from curvebench_scripts.model.kummer import BASE, FIELD, SCALAR_BITS, encode_ratios, kummer
from curvebench_scripts.protocols.dh import dh_files, plain_vectors
from curvebench_scripts.tree import parameters
from curvebench_scripts.tree.backends import scalar_backends
from curvebench_scripts.tree.quads import QuadBackend
from curvebench_scripts.tree.sources import Files, Sources, primitive, shared, vector

NAME = "kummer"
TWIST = Surface(NAME)


def quad_backend() -> QuadBackend:
    """The four-lane kernels."""
    return TWIST.quad_backend


def builds() -> dict[str, Sources]:
    """group.h in full, by the name of the implementation."""
    x, *others = TWIST.theta(TWIST.group.generator)
    base = parameters.record_initializer(x / other for other in others)
    macros = TWIST.macros | {"GROUP_BYTES": len(BASE), "LADDER_BITS": SCALAR_BITS, "KUMMER_BASE": base}
    code = shared("kummer/group.c", "kummer/curve.h")

    plain = code | parameters.parameters_header(macros) | shared("kummer/base_by_ladder.c")
    ladders = TWIST.ladder_builds(scalar_backends(TWIST.field, TWIST.ladder_kernels))

    hybrid, combs = code | shared("kummer/base_by_comb.c"), TWIST.comb_builds(macros)
    kernels = [*TWIST.ladder_kernels, *TWIST.comb_kernels, Kernel(TWIST.maps.theta_from_point)]
    with_jacobian = TWIST.ladder_builds(scalar_backends(TWIST.field, kernels))
    return {name: plain | build for name, build in ladders.items()} | {
        f"{name}-hybrid": hybrid | with_jacobian[name] | combs[name] for name in ("amd64-adx", "amd64-avx2")
    }


def hard_points() -> dict[str, bytes]:
    """Points of small order, off the surface, with zeros, and not canonical. All are accepted."""
    group, p = TWIST.group, FIELD.p
    triples = {
        "all zeros": (0, 0, 0),
        "one zero": (6, 0, 1),
        "zero as p": (p, 5, 1),
        "all ones": (2**128 - 1,) * 3,
        "off the surface": (2, 3, 4),
        "largest": (p - 1, p - 1, p - 1),
    }
    points = {name: b"".join(x.to_bytes(16, "little") for x in triple) for name, triple in triples.items()}
    return points | {
        "the base, top bits set": bytes(byte | (i % 16 == 15) << 7 for i, byte in enumerate(BASE)),
        "the identity": encode_ratios(TWIST.theta.surface.identity),
        "of order 2": encode_ratios(next(filter(all, map(TWIST.theta, group.two_torsion[5:])))),
        "twice a divisor of degree 1": encode_ratios(TWIST.theta(group.multiply(2, short_divisor(group)))),
    }


def vectors() -> Iterator[dict[str, object]]:
    """The hard points, and scalars around the order and at the edge of the 251 bits that count."""
    ordinary, size = bytes(range(100, 132)), len(BASE)
    for name, data in hard_points().items():
        yield vector(f"P = {name}", "crypto_scalarmult", (ordinary, data), kummer(ordinary, data), size)
    scalars = hard_scalars(TWIST.group.order, [1], []) | {"n = 2^250": 2**250, "n = 2^251+1": 2**251 + 1}
    scalars |= TWIST.exceptional_scalars
    point = kummer(ordinary)
    for name, scalar in scalars.items():
        n = scalar.to_bytes(32, "little")
        yield vector(name, "crypto_scalarmult", (n, point), kummer(n, point), size)
        yield vector(name, "crypto_scalarmult_base", (n,), kummer(n), size)


def files() -> Files:
    """Its directories."""
    config, cases, code, size = curve_config(NAME), list(vectors()), builds(), len(BASE)
    described = primitive(f"crypto_scalarmult/{NAME}", config, cases)
    dh = dh_files(NAME, config, code, plain_vectors(cases), exchange="plain", key_bytes=size)
    return described | scalarmult_directories(NAME, code, size) | dh
