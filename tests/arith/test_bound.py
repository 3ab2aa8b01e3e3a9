"""The bounds of docs/performance.md, on code whose cost on Zen 3 can be worked out on paper."""

from dataclasses import replace

import pytest

from benchmarks.bound import CHAIN, lower_bound, trace
from curvebench import host
from curvebench.catalog import choose
from curvebench.config import load_config
from curvebench.pipeline import Pipeline

pytestmark = pytest.mark.skipif(not {"avx2", "fma"} <= host.cpu_features(), reason="needs AVX2 and FMA")

TURNS = 100
PRODUCTS = "; ".join(f"vmulpd %ymm8,%ymm8,%ymm{n}" for n in range(8))
# The body of a loop; its instructions; the resource that limits it; the cycles of a turn.
LOOPS = {
    "products": ("imul %rax,%rax; imul %rax,%rax", 2, CHAIN, 6),
    "carries": ("adc %rdi,%r8; adc %rdi,%r9; adc %rdi,%r10", 3, CHAIN, 3),
    "cleared": ("imul %rax,%rax; imul %rax,%rax; xor %eax,%eax", 3, "integer multiplier", 2),
    "through-memory": ("mov -16(%rsp),%rax; imul %rax,%rax; lea -8(%rsp),%r8; mov %rax,-8(%r8)", 4, CHAIN, 3),
    "next-byte": (
        "movzbl -16(%rsp),%eax; imul %rax,%rax; imul %rax,%rax; mov %al,-15(%rsp)",
        4,
        "integer multiplier",
        2,
    ),
    "vectors": (PRODUCTS, 8, "FMA pipes", 4),
    "fused-branch": (".rept 11; mov %rdi,%rax; .endr", 11, "dispatch", 2),
    "unknown": ("imul %rax,%rax; popcnt %rax,%rax; imul %rax,%rax", 3, "integer multiplier", 2),
}
ENTRY = """#include "crypto_scalarmult.h"
void loop(void);
int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) { *q = *n; return 0; }
int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
    loop();
    *q = *n * *p;
    return 0;
}
"""


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    return Pipeline(replace(load_config(), compilers=["cc -O2"]), tmp_path_factory.mktemp("cache"))


@pytest.mark.parametrize(("body", "instructions", "resource", "cycles"), LOOPS.values(), ids=LOOPS)
def test_a_loop_of_known_cost(pipeline, tmp_path, body, instructions, resource, cycles):
    directory = tmp_path / "crypto_scalarmult/loop/amd64"
    directory.mkdir(parents=True)
    (directory / "api.h").write_text("#define CRYPTO_BYTES 1\n#define CRYPTO_SCALARBYTES 1\n")
    (directory / "entry.c").write_text(ENTRY)
    (directory / "loop.s").write_text(
        f".globl loop\nloop: mov ${TURNS},%ecx\n1: {body}\ndec %ecx\njnz 1b\nret\n"
        '.section .note.GNU-stack,"",@progbits\n'
    )
    (build,) = pipeline.builder.build(choose(tmp_path))
    bound = lower_bound(trace(build, "cycles", 0, pipeline.cache), "zen3")
    assert 0 < bound.instructions - TURNS * (instructions + 2) < 30
    assert bound.unknown == TURNS * ("popcnt" in body)
    assert bound.resource == resource
    assert 0 <= bound.cycles - TURNS * cycles < 10
