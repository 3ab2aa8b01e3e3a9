"""The directories and vectors of crypto_dh."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from curvebench_scripts.model.compression import Encoding
from curvebench_scripts.model.group import Point
from curvebench_scripts.model.protocols import shared_secret
from curvebench_scripts.tree.sources import Files, Sources, implementation, primitive, shared, vector

Vectors = Iterable[Mapping[str, object]]


def dh_files(
    name: str,
    config: Mapping[str, Any],
    builds: Mapping[str, Sources],
    vectors: Vectors,
    *,
    exchange: str,
    key_bytes: int,
    scalar_bytes: int = 32,
) -> Files:
    """The primitive, with the adapter on each constant-time build. `exchange` names a header of arith/exchange."""
    sizes = {"BYTES": key_bytes, "PUBLICKEYBYTES": key_bytes, "SECRETKEYBYTES": scalar_bytes}
    adapter = shared("dh.c", "exchange/raw_scalar.h", exchange=f"exchange/{exchange}.h")
    files = primitive(f"crypto_dh/{name}", config, vectors)
    for build, sources in builds.items():
        if not build.startswith("vartime-"):
            files |= implementation(f"crypto_dh/{name}/{build}", sources | adapter, sizes)
    return files


def plain_vectors(scalarmult_vectors: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, object]]:
    """For the exchange `plain`, where crypto_dh is crypto_scalarmult with its inputs the other way round."""
    for entry in scalarmult_vectors:
        if entry["function"] == "crypto_scalarmult":
            yield {**entry, "function": "crypto_dh", "inputs": entry["inputs"][::-1]}


def hard_secret_keys(order: int, size: int = 32) -> dict[str, bytes]:
    """Scalars at the edges, by name."""
    scalars = {"0": 0, "1": 1, "r-1": order - 1, "r": order, f"2^{8 * size}-1": 256**size - 1}
    return {f"sk = {name}": scalar.to_bytes(size, "little") for name, scalar in scalars.items()}


def compressed_vectors(
    encoding: Encoding, points: Mapping[str, Point], scalar_bytes: int = 32
) -> Iterator[dict[str, object]]:
    """For the exchange `compressed`: hard secret keys, then `points` and the invalid strings as public keys."""
    group, ordinary = encoding.group, pow(7, 200, encoding.group.order).to_bytes(scalar_bytes, "little")
    points = {"G": group.generator, "-G": group.negate(group.generator), **points}
    keys = {f"pk = {name}": data for name, point in points.items() if (data := encoding.compress(point))}
    keys |= {f"invalid: {name}": data for name, data in encoding.invalid().items()}
    cases = {name: (keys["pk = G"], sk) for name, sk in hard_secret_keys(group.order, scalar_bytes).items()}
    for name, inputs in (cases | {name: (pk, ordinary) for name, pk in keys.items()}).items():
        yield vector(name, "crypto_dh", inputs, shared_secret(encoding, *inputs), encoding.size)
