"""The directories, tables and vectors of crypto_sign."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, repeat
from typing import Any

from curvebench_scripts.model.field import Fq
from curvebench_scripts.model.group import Group, Point
from curvebench_scripts.model.protocols import Schnorr, number
from curvebench_scripts.protocols.dh import Vectors
from curvebench_scripts.tree.parameters import Macros, table_header
from curvebench_scripts.tree.sources import (
    Files,
    Sources,
    c_source,
    defines,
    implementation,
    primitive,
    shared,
)

SEED, MESSAGE = bytes(range(32)), b"curvebench"


@dataclass(frozen=True)
class BaseTables:
    """What arith/base_table.h reads: for each of `count` slices of a scalar, a table for digits of `width` bits."""

    group: Group
    count: int
    width: int

    @property
    def span(self) -> int:
        """The positions in one slice. The top digit may lie one past the order's top bit."""
        return self.group.order.bit_length() // self.count + 1

    @property
    def macros(self) -> Macros:
        """For formats.h."""
        return {"BASE_WIDTH": self.width, "BASE_SPAN": self.span}

    def header(self, entry: Callable[[Point], Iterable[Fq]]) -> Sources:
        """base_multiples.h. `entry` gives a point as the C type `comb_entry`."""
        group, tables = self.group, []
        for index in range(self.count):
            first = group.multiply_base(1 << index * self.span)
            steps = repeat(group.add(first, first), 2 ** (self.width - 2) - 1)
            tables.append([entry(point) for point in accumulate(steps, group.add, initial=first)])
        return table_header("base_multiples", tables)


def formats_header(scheme: Schnorr, macros: Macros) -> Sources:
    """formats.h, with whatever else the group's own compression and verification read."""
    sizes = {"COMPRESSED_BYTES": scheme.encoding.size, "SECRET_IS_CLAMPED": int(scheme.clamps)}
    return c_source("formats.h", defines(sizes | macros))


def sign_directory(name: str, build: str, sources: Sources, key_bytes: int) -> Files:
    """The adapter on one build."""
    sizes = {
        "BYTES": 2 * key_bytes,
        "PUBLICKEYBYTES": key_bytes,
        "SECRETKEYBYTES": 32 + key_bytes,
        "DETERMINISTIC": 1,
    }
    path, is_constant_time = f"crypto_sign/{name}/{build}", not build.startswith("vartime-")
    return implementation(path, sources | shared("sign.c"), sizes, constant_time=is_constant_time)


def sign_files(
    name: str, config: Mapping[str, Any], builds: Mapping[str, Sources], vectors: Vectors, *, key_bytes: int
) -> Files:
    """The primitive, with the adapter on each constant-time build. The builds supply compress.h and verify.h."""
    files = primitive(f"crypto_sign/{name}", config, vectors)
    for build, sources in builds.items():
        if not build.startswith("vartime-"):
            files |= sign_directory(name, build, sources, key_bytes)
    return files


def _vector(name: str, function: str, inputs: Iterable[bytes], output: bytes | None) -> dict[str, object]:
    outcome: dict[str, object] = {"returns": -1} if output is None else {"output": output.hex(), "returns": 0}
    return {"name": name, "function": function, "inputs": [data.hex() for data in inputs], **outcome}


def open_vectors(scheme: Schnorr, cases: Mapping[str, tuple[bytes, bytes]]) -> Iterator[dict[str, object]]:
    """The model's verdict on each signed message and public key."""
    for name, inputs in cases.items():
        yield _vector(name, "crypto_sign_open", inputs, scheme.open(*inputs))


def sign_vectors(scheme: Schnorr, name: str, seed: bytes, message: bytes) -> Iterator[dict[str, object]]:
    """One message, signed and opened."""
    pk = scheme.public_key(seed)
    signed = scheme.sign(message, seed + pk)
    yield _vector(name, "crypto_sign", (message, seed + pk), signed)
    yield from open_vectors(scheme, {name: (signed, pk)})


def plain_cases(scheme: Schnorr) -> dict[str, tuple[bytes, bytes]]:
    """Signed messages and keys that every reading of the scheme refuses."""
    size, order, pk = scheme.encoding.size, scheme.group.order, scheme.public_key(SEED)
    signed = scheme.sign(MESSAGE, SEED + pk)
    response = number(signed[size : 2 * size])
    responses = {"S + r": response + order, "S = r": order, "S = 0": 0, "-S": order - response}
    cases = {
        name: (signed[:size] + value.to_bytes(size, "little") + MESSAGE, pk)
        for name, value in responses.items()
    }
    cases |= {f"{length} bytes": (signed[:length], pk) for length in (0, 2 * size - 1)}
    cases["another message"] = signed + b"\0", pk
    cases["another key"] = signed, scheme.public_key(bytes(32))
    return {f"invalid: {name}": case for name, case in cases.items()}


def crafted_cases(scheme: Schnorr, points: Mapping[str, Point]) -> dict[str, tuple[bytes, bytes]]:
    """Signatures whose equation holds but for the point or the encoding in question.

    Those of `points` that have a small order serve as A and as R, alone and added to honest ones.
    """
    group, (scalar, nonce) = scheme.group, (pow(base, 200, scheme.group.order) for base in (3, 7))

    def case(commitment: tuple[bytes, int], key: tuple[bytes, int]) -> tuple[bytes, bytes]:
        return scheme.respond(*commitment, *key, MESSAGE), key[0]

    def multiple(logarithm: int, offset: Point = group.identity) -> tuple[bytes, int]:
        return scheme.compress(group.add(group.multiply_base(logarithm), offset)), logarithm

    strange = {name: (data, 0) for name, data in scheme.encoding.invalid().items()}
    cases = {"A = G and R = -G": case(multiple(-1), multiple(1))}
    for name, point in points.items():
        if group.multiply(group.clearing, point) == group.identity:
            if data := scheme.encoding.compress(point):
                strange[name] = data, 0
            cases[f"A and R plus {name}"] = case(multiple(nonce, point), multiple(scalar, point))
    for name, element in strange.items():
        cases[f"A: {name}"] = case(multiple(nonce), element)
        cases[f"R: {name}"] = case(element, multiple(scalar))
    return cases


def schnorr_vectors(scheme: Schnorr, points: Mapping[str, Point]) -> Iterator[dict[str, object]]:
    """Honest signatures, then the plain and the crafted cases."""
    yield from sign_vectors(scheme, "empty message", SEED, b"")
    yield from sign_vectors(scheme, "short message", bytes(32), MESSAGE)
    yield from open_vectors(scheme, plain_cases(scheme) | crafted_cases(scheme, points))
