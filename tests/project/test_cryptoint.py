"""The cryptoint headers against Python's integers, and under Valgrind with every operand secret."""

import ctypes
import itertools
import random
import subprocess
from pathlib import Path

import pytest

INCLUDE = Path(__file__).parents[2] / "harness/curvebench/support/include"
TYPES = [(sign + "int" + str(bits), bits) for sign in ("", "u") for bits in (8, 16, 32, 64)]

TESTS = {
    "zero": lambda x, n: x == 0,
    "nonzero": lambda x, n: x != 0,
    "topbit": lambda x, n: x >> (n - 1) & 1,
    "bottombit": lambda x, n: x & 1,
    "positive": lambda x, n: x > 0,
    "negative": lambda x, n: x < 0,
}
COMPARISONS = {
    "equal": lambda x, y, n: x == y,
    "unequal": lambda x, y, n: x != y,
    "smaller": lambda x, y, n: x < y,
    "leq": lambda x, y, n: x <= y,
    "bitmod": lambda x, y, n: x >> y % n & 1,
}


def reverse(x, n):
    return int.from_bytes((x % 2**n).to_bytes(n // 8, "little"), "big")


def cases(name):
    """C statements that compute r from x and y, with F for the type's prefix, and what r must be."""
    for form, scale in (("01", 1), ("mask", -1)):
        for test, f in TESTS.items():
            if name.startswith("int") or test not in {"positive", "negative"}:
                yield f"r = F{test}_{form}(x)", lambda x, y, n, f=f, scale=scale: scale * f(x, n)
        for test, f in COMPARISONS.items():
            yield f"r = F{test}_{form}(x, y)", lambda x, y, n, f=f, scale=scale: scale * f(x, y, n)
    yield "r = Fmin(x, y)", lambda x, y, n: min(x, y)
    yield "r = Fmax(x, y)", lambda x, y, n: max(x, y)
    yield "Fminmax(&x, &y); r = x", lambda x, y, n: min(x, y)
    yield "Fminmax(&x, &y); r = y", lambda x, y, n: max(x, y)
    yield "r = Fshlmod(x, y)", lambda x, y, n: x << y % n
    yield "r = Fshrmod(x, y)", lambda x, y, n: x >> y % n
    yield "r = Fshlmod(x, 67)", lambda x, y, n: x << 3
    yield "r = Fshrmod(x, 67)", lambda x, y, n: x >> 3
    yield "r = Fones_num(x)", lambda x, y, n: (x % 2**n).bit_count()
    yield "r = Fbottomzeros_num(x)", lambda x, y, n: (x & -x).bit_length() - 1 if x else n
    yield "Fstore(b, x); r = b[0]", lambda x, y, n: x & 255
    yield "Fstore(b, x); r = Fload(b)", lambda x, y, n: x
    yield "Fstore(b, x); r = Fload_bigendian(b)", lambda x, y, n: reverse(x, n)
    yield "Fstore_bigendian(b, x); r = Fload(b)", lambda x, y, n: reverse(x, n)


def source():
    text = ""
    for name, _ in TYPES:
        text += f'#include "crypto_{name}.h"\n'
        text += f"void all_{name}(uint64_t *out, uint64_t x0, uint64_t y0) {{ unsigned char b[8];\n"
        for statement, _ in cases(name):
            body = statement.replace("F", f"crypto_{name}_")
            text += f"{{ crypto_{name} x = x0, y = y0, r; (void)y; {body}; *out++ = r; }}\n"
        text += "}\n"
    return text


def compile_c(compiler, text, output, *flags):
    command = [*compiler.split(), "-Wall", "-Wextra", "-Werror", f"-I{INCLUDE}", *flags, "-", "-o", output]
    subprocess.run(command, input=text, text=True, check=True)


@pytest.mark.parametrize("compiler", ["gcc -O2 -xc", pytest.param("clang -O3 -xc", marks=pytest.mark.full)])
def test_every_function_agrees_with_python(compiler, tmp_path):
    compile_c(compiler, source(), tmp_path / "all.so", "-shared", "-fPIC")
    library, rng = ctypes.CDLL(str(tmp_path / "all.so")), random.Random(1)
    for name, bits in TYPES:
        expected = list(cases(name))
        low = -(2 ** (bits - 1)) if name.startswith("int") else 0
        edges = [0, 1, 2, bits - 1, bits, -1, -2, *(2 ** (bits - 1) + d for d in (-1, 0, 1))]
        values = [(v - low) % 2**bits + low for v in edges + [rng.getrandbits(bits) for _ in range(15)]]
        out = (ctypes.c_uint64 * len(expected))()
        for x, y in itertools.product(values, repeat=2):
            library[f"all_{name}"](out, ctypes.c_uint64(x), ctypes.c_uint64(y))
            for got, (statement, oracle) in zip(out, expected, strict=True):
                assert (got - oracle(x, y, bits)) % 2**bits == 0, (name, statement, x, y)


# A selection inside a loop is where compilers most like to turn a mask back into a branch.
SECRET_MAIN = """
#include <valgrind/memcheck.h>
uint64_t out[64], table[64];
int main(void) {
    uint64_t s[2] = {5, 9};
    VALGRIND_MAKE_MEM_UNDEFINED(s, sizeof s);
    CALLS
    for (int i = 0; i < 64; i++)
        out[i] ^= table[i] / 3 & crypto_uint64_equal_mask(i, s[0]) & crypto_int64_bitmod_mask(s[1], i);
    return 0;
}
"""


def leaks(compiler, calls, folder):
    compile_c(compiler, source() + SECRET_MAIN.replace("CALLS", calls), folder / "secret", "-gdwarf-4")
    status = subprocess.run(["valgrind", "-q", "--error-exitcode=99", folder / "secret"], check=False)
    return {0: False, 99: True}[status.returncode]


@pytest.mark.parametrize(
    "compiler",
    [
        "clang -O3 -xc",
        *(
            pytest.param(line, marks=pytest.mark.full)
            for line in ("gcc -O3 -xc", "gcc -Os -xc", "clang -Os -xc", "g++ -O -xc++")
        ),
    ],
)
def test_no_branch_or_address_depends_on_an_operand(compiler, tmp_path):
    assert not leaks(compiler, "".join(f"all_{name}(out, s[0], s[1]);" for name, _ in TYPES), tmp_path)


def test_the_leak_check_can_fail(tmp_path):
    assert leaks("gcc -O0 -xc", "out[0] = table[s[0]];", tmp_path)
