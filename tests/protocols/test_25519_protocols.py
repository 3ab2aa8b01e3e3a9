"""X25519 and Ed25519 against the RFCs, against other libraries, and against our policy on crafted points."""

from random import Random

import pytest
from adapters import build, directories, vectors_of

from curvebench_scripts.model.compression import SignedCoordinate
from curvebench_scripts.model.curves import curve_config, edwards_curve
from curvebench_scripts.model.protocols import Schnorr
from curvebench_scripts.protocols.sign import MESSAGE, crafted_cases

DH, SIGN = directories("crypto_dh", "curve25519"), directories("crypto_sign", "ed25519")
PEERS = ["openssl", "libsodium"]


@pytest.mark.parametrize("path", SIGN)
def test_rfc_8032(path):
    for test in curve_config("curve25519")["ed25519"]["rfc8032"]:
        seed, message, signature = (bytes.fromhex(test[key]) for key in ("seed", "message", "signature"))
        pk, sk = build(path).keypair(seed)
        assert build(path).sign(message, sk) == signature + message
        assert build(path).open(signature + message, pk) == message


@pytest.mark.parametrize("peer", PEERS)
@pytest.mark.parametrize("path", DH)
def test_x25519_interoperates(path, peer):
    ours, theirs, rng = build(path), build(f"crypto_dh/curve25519/{peer}"), Random(peer)
    for _ in range(20):
        (our_pk, our_sk), (their_pk, their_sk) = (code.keypair(rng.randbytes(32)) for code in (ours, theirs))
        assert ours.dh(their_pk, our_sk) == theirs.dh(our_pk, their_sk) != bytes(32)


@pytest.mark.parametrize("peer", PEERS)
@pytest.mark.parametrize("path", SIGN)
def test_ed25519_interoperates(path, peer):
    ours, theirs, rng = build(path), build(f"crypto_sign/ed25519/{peer}"), Random(peer)
    for length in range(0, 300, 15):
        for signer, verifier in ((ours, theirs), (theirs, ours)):
            (pk, sk), message = signer.keypair(rng.randbytes(32)), rng.randbytes(length)
            signed = signer.sign(message, sk)
            assert verifier.open(signed, pk) == message
            assert verifier.sign(message, sk) == signed


@pytest.mark.parametrize("peer", PEERS)
@pytest.mark.parametrize("primitive", ["crypto_dh/curve25519", "crypto_sign/ed25519"])
def test_peers_agree_with_the_vectors(primitive, peer):
    for name, function, inputs, output in vectors_of(primitive):
        assert getattr(build(f"{primitive}/{peer}"), function)(*inputs) == output, name


@pytest.mark.parametrize("path", SIGN)
def test_policy_on_small_order_and_non_canonical_points(path):
    curve, rng = edwards_curve("curve25519"), Random(1)
    torsion = (curve.multiply(curve.order, curve.random_point(rng)) for _ in range(20))
    eighth = next(point for point in torsion if curve.multiply(4, point) != curve.identity)
    points = {f"torsion {n}": curve.multiply(n, eighth) for n in range(8)}
    cases = crafted_cases(Schnorr(SignedCoordinate(curve), clamps=True), points)
    assert len(cases) > 3 * len(points)
    for name, (signed, pk) in cases.items():
        accepted = name.startswith(("R: torsion", "A and R plus torsion", "A = G"))
        assert build(path).open(signed, pk) == (MESSAGE if accepted else None), name
