"""The built-in SHA-512 and crypto_verify, against Python."""

import ctypes
import hashlib
import random
import subprocess
import tomllib
from pathlib import Path

import pytest

SUPPORT = Path(__file__).parents[2] / "harness/curvebench/support"


def load(folder, scratch):
    operation = folder.parents[1].name
    for settings in folder.glob("curvebench.toml"):
        needed = set(tomllib.loads(settings.read_text())["cpu_features"])
        if missing := needed - set(Path("/proc/cpuinfo").read_text().split()):
            pytest.skip(f"this CPU lacks {missing}")
    (scratch / f"{operation}.h").write_text(f'#include "api.h"\n#define {operation}_BYTES CRYPTO_BYTES\n')
    includes = [f"-I{path}" for path in (folder, scratch, SUPPORT / "include")]
    flags = ["-O2", "-shared", "-fPIC", "-DCRYPTO_NAMESPACE(x)=test_##x", *includes]
    subprocess.run(["cc", *flags, *folder.glob("*.[cS]"), "-o", scratch / "built.so"], check=True)
    return ctypes.CDLL(str(scratch / "built.so"))[operation]


@pytest.mark.parametrize("folder", sorted(SUPPORT.glob("crypto_hash/sha512/*/")), ids=lambda path: path.name)
def test_sha512_at_every_padding_boundary_and_in_place(folder, tmp_path):
    sha512, rng = load(folder, tmp_path), random.Random(2)
    for length in [*range(520), 4096, 100_001]:
        message = rng.randbytes(length)
        buffer = ctypes.create_string_buffer(b"." + message, length + 65)
        unaligned = ctypes.byref(buffer, 1)
        assert sha512(unaligned, unaligned, ctypes.c_ulonglong(length)) == 0
        assert buffer.raw[1:65] == hashlib.sha512(message).digest(), length


@pytest.mark.parametrize("size", [16, 32])
def test_verify_sees_every_bit_and_no_more(size, tmp_path):
    verify = load(SUPPORT / f"crypto_verify/{size}/ref", tmp_path)
    x = random.Random(3).getrandbits(8 * size + 8)
    for bit in range(8 * size + 8):
        result = verify(x.to_bytes(size + 1, "little"), (x ^ 1 << bit).to_bytes(size + 1, "little"))
        assert result == (-1 if bit < 8 * size else 0)
