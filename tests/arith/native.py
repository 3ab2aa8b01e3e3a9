"""Compile generated sources into a shared library, and call them from Python."""

import ctypes
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest

from curvebench_scripts.kernel.formula import Flag, members
from curvebench_scripts.paths import ROOT
from curvebench_scripts.tree.sources import Sources, c_source

CPU_FEATURES = set(Path("/proc/cpuinfo").read_text().split())
SUPPORT = ROOT / "harness" / "curvebench" / "support" / "include"
# What the harness would supply.
GLUE = {
    "crypto_scalarmult.h": "",
    "glue.c": "void crypto_declassify(const void *memory, unsigned long long size) {}\n",
}


def compile_sources(sources, exported=(), header="kernels.h", libraries=()):
    """The library, in which each hidden function of `exported` is an attribute too. Skips on a lesser CPU."""
    if missing := sources.features - CPU_FEATURES:
        pytest.skip(f"this CPU lacks {', '.join(sorted(missing))}")
    if exported:
        pointers = (f"void *const exported_{name} = (void *){name};" for name in exported)
        sources |= c_source("exported.c", [f'#include "{header}"', *pointers])
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (GLUE | sources.resolved()).items():
            Path(folder, name).write_text(content if isinstance(content, str) else content.read_text())
        units = [path.name for path in Path(folder).glob("*.[cS]")]
        flags = ["-O1", "-march=native", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-DCRYPTO_NAMESPACE(x)=x"]
        command = ["cc", *flags, f"-I{SUPPORT}", *units, *libraries, "-o", "native.so"]
        subprocess.run(command, cwd=folder, check=True)
        library = ctypes.CDLL(f"{folder}/native.so")
    for name in exported:
        setattr(
            library, name, ctypes.CFUNCTYPE(None)(ctypes.c_void_p.in_dll(library, f"exported_{name}").value)
        )
    return library


@cache
def compile_directory(path):
    """An implementation directory of the checkout, by its path from the root."""
    directory = ROOT / path
    settings = (directory / "curvebench.toml").read_text()
    features = frozenset(settings.split('"')[1::2])
    return compile_sources(Sources({file.name: file for file in directory.glob("*.[chS]")}, features))


def own_implementations(primitive):
    """The generated implementation directories of a primitive, such as crypto_scalarmult/glv256."""
    directories = (path.parent for path in sorted((ROOT / primitive).glob("*/parameters.h")))
    return [str(directory.relative_to(ROOT)) for directory in directories]


def call_for_bytes(function, size, *inputs):
    """The output of an eBACS function, or None if it failed, in which case it must have written zeros."""
    output = ctypes.create_string_buffer(b"\xa5" * size, size)
    status = function(output, *inputs)
    assert status == 0 or (status == -1 and output.raw == bytes(size))
    return None if status else output.raw


def call_kernel(library, kernel, field, arguments, *, aliased=None):
    """Arguments and the result are lists of parts, or 0 or 1 for a flag. The result overwrites argument `aliased`."""
    size = 8 * field.words
    values = [
        ctypes.c_uint64(argument)
        if kind is Flag
        else ctypes.create_string_buffer(b"".join(part.to_bytes(size, "little") for part in argument))
        for kind, argument in zip(kernel.parameters.values(), arguments, strict=True)
    ]
    length = size * field.degree * len(members(kernel.result))
    aliased = 0 if kernel.in_place else aliased
    result = ctypes.create_string_buffer(length) if aliased is None else values[aliased]
    getattr(library, kernel.name)(*([] if kernel.in_place else [result]), *values)
    return [int.from_bytes(result.raw[start : start + size], "little") for start in range(0, length, size)]


def hard_part(rng, field, bound):
    """A number up to `bound`: near 0, p, 2p, a power of two or the bound; sparse, dense or uniform."""
    bits = bound.bit_length()
    sparse = sum({1 << rng.randrange(bits) for _ in range(rng.randrange(5))})
    words = sum(rng.choice([0, 1, 2**63 - 1, 2**63, 2**64 - 1]) << 64 * i for i in range(field.words))
    centre = rng.choice([0, field.p, 2 * field.p, 1 << field.bits, bound, field.p // 2])
    near = centre + rng.choice([0, 0, 1, -1, 2, -2, field.c, -field.c, rng.randrange(-(2**32), 2**32)])
    value = rng.choice([near, near, near, sparse, 2**bits - 1 - sparse, words, rng.randrange(bound)])
    return min(max(value, 0), bound)
