"""The dh and sign directories as Python objects with the methods of second_implementation.py."""

import ctypes
import json
import mmap
import re
import tomllib
from functools import cache

import pytest
from native import SUPPORT, compile_sources, own_implementations

from curvebench_scripts.paths import ROOT
from curvebench_scripts.tree.sources import Sources

LENGTH = ctypes.c_ulonglong
# What the harness would supply. `randombytes` returns whatever the test has put in `next_random`.
GLUE = {
    **dict.fromkeys(("crypto_sign.h", "crypto_hash.h"), ""),
    "crypto_dh.h": '#include "api.h"\n'
    + "".join(
        f"#define crypto_dh_{size} CRYPTO_{size}\n" for size in ("BYTES", "PUBLICKEYBYTES", "SECRETKEYBYTES")
    ),
    "crypto_hash_sha512.h": "#define crypto_hash_sha512 crypto_hash\n"
    "int crypto_hash(unsigned char *, const unsigned char *, unsigned long long);\n",
    "random.c": "#include <string.h>\nunsigned char next_random[64];\n"
    "void randombytes(unsigned char *out, unsigned long long size) { memcpy(out, next_random, size); }\n",
    **{path.name: path for path in SUPPORT.parent.glob("crypto_hash/sha512/ref/[bh]*")},
}
# One primitive for each kind of code. `make test` runs their portable builds, and `make test-full` more.
QUICK = {
    "crypto_dh": ("curve25519", "gls1271", "gls4j0p128"),
    "crypto_sign": ("ed25519", "ted1271gls", "glv256"),
}


def directories(operation, primitive="*"):
    """Parameters of a test: all our builds of one named primitive, or else the quick ones and one of each.

    The builds of a primitive share their adapter, and `curvebench check` holds them to the same bytes.
    """
    quick = {f"{operation}/{name}/ref" for name in QUICK[operation]}
    paths = []
    for folder in sorted(ROOT.glob(f"{operation}/{primitive}")):
        builds = own_implementations(folder)
        assembly = [path for path in builds if "/amd64-" in path]
        paths += [path for path in builds if primitive != "*" or path in quick or path in assembly[-1:]]
    return [pytest.param(path, marks=() if path in quick else pytest.mark.full) for path in paths]


def primitive_of(path):
    return path.rpartition("/")[0]


def vectors_of(primitive):
    """The name, function, inputs, and the output or None for a failure."""
    for entry in json.loads((ROOT / primitive / "vectors.json").read_text()):
        output = None if entry["returns"] else bytes.fromhex(entry["output"])
        yield (
            entry["name"],
            entry["function"].rpartition("_")[2],
            [*map(bytes.fromhex, entry["inputs"])],
            output,
        )


def fenced(data):
    """A copy that ends where an unreadable page begins."""
    size = -(-len(data) // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = mmap.mmap(-1, size + mmap.PAGESIZE)
    memory[size - len(data) : size] = data
    buffer = (ctypes.c_char * len(data)).from_buffer(memory, size - len(data))
    fence = ctypes.c_void_p(ctypes.addressof(buffer) + len(data))
    assert ctypes.CDLL(None).mprotect(fence, mmap.PAGESIZE, 0) == 0
    return buffer


def blank(size):
    return fenced(b"\xa5" * size)


class Build:
    """Every call has its buffers fenced, and a failure must leave only zeros."""

    def __init__(self, path):
        directory = ROOT / path
        settings = tomllib.loads((directory / "curvebench.toml").read_text())
        files = {file.name: file for file in directory.glob("*.[chS]")}
        sources = Sources(files | GLUE, frozenset(settings.get("cpu_features", ())))
        self.library = compile_sources(sources, libraries=settings.get("peer", {}).get("link", ()))
        self.operation = path.partition("/")[0]
        self.sizes = {
            name: int(size) for name, size in re.findall(r"CRYPTO_(\w+) (\d+)", files["api.h"].read_text())
        }

    def _outcome(self, status, output, length=None):
        if status == 0:
            return output.raw[: None if length is None else length.value]
        assert (status, output.raw) == (-1, bytes(len(output)))
        assert length is None or length.value == 0
        return None

    def keypair(self, random):
        ctypes.memmove(self.library.next_random, random, len(random))
        pk, sk = blank(self.sizes["PUBLICKEYBYTES"]), blank(self.sizes["SECRETKEYBYTES"])
        status = self.library[f"{self.operation}_keypair"](pk, sk)
        return self._outcome(status, pk), self._outcome(status, sk)

    def dh(self, pk, sk):
        secret = blank(self.sizes["BYTES"])
        return self._outcome(self.library.crypto_dh(secret, fenced(pk), fenced(sk)), secret)

    def sign(self, message, sk):
        signed, length = blank(len(message) + self.sizes["BYTES"]), LENGTH(1)
        arguments = fenced(message), LENGTH(len(message)), fenced(sk)
        return self._outcome(
            self.library.crypto_sign(signed, ctypes.byref(length), *arguments), signed, length
        )

    def open(self, signed, pk):
        message, length = blank(len(signed)), LENGTH(1)
        arguments = fenced(signed), LENGTH(len(signed)), fenced(pk)
        status = self.library.crypto_sign_open(message, ctypes.byref(length), *arguments)
        return self._outcome(status, message, length)


build = cache(Build)
