"""crypto_sign/ed25519: the common adapter on the Edwards form of Curve25519."""

from collections.abc import Iterator
from dataclasses import replace

from curvebench_scripts.families.lanes import EdwardsQuadFamily
from curvebench_scripts.model.curves import curve_config
from curvebench_scripts.model.protocols import Schnorr
from curvebench_scripts.protocols.sign import (
    crafted_cases,
    open_vectors,
    plain_cases,
    sign_files,
    sign_vectors,
)
from curvebench_scripts.tree.sources import Files

CURVE = "curve25519"


def vectors(scheme: Schnorr) -> Iterator[dict[str, object]]:
    """Only cases that RFC 8032 leaves no choice in and that libraries agree on, since peers must pass them too."""
    for test in curve_config(CURVE)["ed25519"]["rfc8032"]:
        yield from sign_vectors(scheme, test["name"], *map(bytes.fromhex, (test["seed"], test["message"])))
    off_curve = {name: case for name, case in crafted_cases(scheme, {}).items() if "twist" in name}
    yield from open_vectors(scheme, plain_cases(scheme) | off_curve)


def ed25519_files(family: EdwardsQuadFamily) -> Files:
    """The primitive. With X25519's comb, the two share their table."""
    config = curve_config(CURVE)
    protocols = replace(family.protocols(family.builds), clamps=True)
    described = config | config["ed25519"]
    return sign_files("ed25519", described, protocols.verifying, vectors(protocols.scheme), key_bytes=32)
