"""X25519 against RFC 7748 and the model."""

from functools import cache
from random import Random

import pytest
from native import call_for_bytes, compile_directory, hard_part, own_implementations

from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.model.x25519 import BASE, x25519

BUILDS = own_implementations("crypto_scalarmult/curve25519")
RFC_7748 = [
    (
        "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
        "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
        "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
    ),
    (
        "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
        "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
        "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
    ),
    (
        "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
        BASE.hex(),
        "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a",
    ),
]
ITERATED = {
    1: "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079",
    1000: "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51",
    1_000_000: "7c3911e0ab2586fd864497297e575e6f3bc601c0883c30df5f4dd2d24f665424",
}


def native_x25519(path):
    library = compile_directory(path)
    return lambda n, u: call_for_bytes(library.crypto_scalarmult, 32, n, u)


@pytest.mark.parametrize("path", ["model", *BUILDS])
def test_rfc_vectors(path):
    function = x25519 if path == "model" else native_x25519(path)
    for n, u, product in RFC_7748:
        assert function(bytes.fromhex(n), bytes.fromhex(u)).hex() == product


@pytest.mark.parametrize(
    ("path", "rounds"),
    [*((path, 1000) for path in BUILDS), pytest.param(BUILDS[-2], 1_000_000, marks=pytest.mark.full)],
)
def test_rfc_iteration(path, rounds):
    function, n, u = native_x25519(path), BASE, BASE
    for done in range(1, rounds + 1):
        n, u = function(n, u), n
        assert done not in ITERATED or n.hex() == ITERATED[done]


@cache
def cases():
    rng = Random(25519)
    inputs = [
        (rng.randbytes(32), hard_part(rng, PrimeField(255, 19), 2**256 - 1).to_bytes(32, "little"))
        for _ in range(80)
    ]
    return [(n, u, x25519(n, u)) for n, u in inputs]


@pytest.mark.parametrize("path", BUILDS)
def test_hard_coordinates_on_the_curve_and_its_twist(path):
    function = native_x25519(path)
    for n, u, product in cases():
        assert function(n, u) == product


@pytest.mark.parametrize("path", BUILDS)
def test_the_comb_agrees_with_the_ladder(path):
    library, ladder, rng = compile_directory(path), native_x25519(path), Random(9)
    for n in (rng.randbytes(32) for _ in range(1000)):
        assert call_for_bytes(library.crypto_scalarmult_base, 32, n) == ladder(n, BASE)
