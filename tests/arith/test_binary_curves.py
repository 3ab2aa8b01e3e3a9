"""Every build of the binary curves, against the model on random inputs. Their vectors.json hold the hard ones."""

from functools import cache
from importlib import import_module
from random import Random

import pytest
from native import call_for_bytes, compile_directory, compile_sources, own_implementations

from curvebench_scripts.model.binary import SlopeBit
from curvebench_scripts.model.protocols import shared_secret
from curvebench_scripts.paths import ROOT
from curvebench_scripts.tree.sources import Sources, c_source

PRIMITIVES = ["bgls254", "frob128", "frobq4k97c1", "frobq8k73cm3", "frobq16k47c7", "frobq32k43c5"]
QUICK = ("bgls254/amd64-vpclmul", "frob128/amd64-vpclmul", "k47c7/amd64-pclmul", "k73cm3/vartime-block")
BUILDS = [path for name in PRIMITIVES for path in own_implementations(f"crypto_scalarmult/{name}")]
RUNS = [(path, 30) for path in BUILDS if path.endswith(QUICK)]
RUNS += [pytest.param(path, 200, marks=pytest.mark.full) for path in BUILDS]


@cache
def family(name):
    return import_module(f"curvebench_scripts.variants.{name}").family()


@cache
def cases(name, count):
    """(n, P, [hn]P, [n]G). Most points are earlier results, whose known logarithm makes the model quick."""
    curve, size, rng = family(name).curve, family(name).scalar_bytes, Random(f"{name} {count}")
    found, logarithm, point = [], 1, curve.encode(curve.generator)
    for index in range(count):
        scalar = rng.getrandbits(rng.choice([8 * size] * 6 + [rng.randint(1, 8 * size)])) or 1
        n = scalar.to_bytes(size, "little")
        if index % 15 == 0:
            anywhere = curve.encode(curve.random_point(rng))
            found.append((n, anywhere, curve.scalarmult(n, anywhere), curve.scalarmult_base(n)))
            continue
        logarithm = logarithm * scalar * curve.clearing % curve.order
        product = curve.encode(curve.multiply_base(logarithm))
        found.append((n, point, product, curve.scalarmult_base(n)))
        point = product
    return found


@pytest.mark.parametrize(("path", "count"), RUNS)
def test_random_inputs(path, count):
    library = compile_directory(path)
    for n, point, product, base_product in cases(path.split("/")[1], count):
        assert call_for_bytes(library.crypto_scalarmult, len(point), n, point) == product
        assert call_for_bytes(library.crypto_scalarmult_base, len(point), n) == base_product


def test_gls254_accepts_the_same_strings_as_the_model():
    library, curve, rng = (
        compile_directory("crypto_scalarmult/bgls254/amd64-vpclmul"),
        family("bgls254").curve,
        Random(0),
    )
    strings = [bytes(curve.field.random(rng)) for _ in range(200)]
    accepted = [data for data in strings if curve.decode(data)]
    assert 60 < len(accepted) < 140
    for data in strings:
        product = call_for_bytes(library.crypto_scalarmult, 32, (1).to_bytes(32, "little"), data)
        assert product == (data if data in accepted else None)


def test_frob128_exchanges_with_any_key_as_the_model_does():
    files = (ROOT / "crypto_dh/frob128/ref").glob("*.[ch]")
    glue = [
        "#define crypto_dh_BYTES 35",
        "#define crypto_dh_PUBLICKEYBYTES 35",
        "#define crypto_dh_SECRETKEYBYTES 34",
    ]
    sources = Sources({file.name: file for file in files}) | c_source("crypto_dh.h", glue)
    library = compile_sources(sources | c_source("random.c", ["void randombytes(void) {}"]))
    encoding, rng = SlopeBit(family("frob128").curve), Random(0)
    keys = [
        ((rng.getrandbits(278) | i % 2 << 279).to_bytes(35, "little"), rng.randbytes(34)) for i in range(16)
    ]
    secrets = [shared_secret(encoding, pk, sk) for pk, sk in keys]
    assert None in secrets
    assert any(secrets)
    assert [call_for_bytes(library.crypto_dh, 35, pk, sk) for pk, sk in keys] == secrets
