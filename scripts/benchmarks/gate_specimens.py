"""Copies of a real crypto_scalarmult implementation whose code has moved, or is slower by a known time."""

import random
import re
import shutil
from pathlib import Path

# The fences keep the chain from overlapping other work, so each multiplication adds its whole latency.
_DELAYED = """\
#include "crypto_scalarmult.h"
#pragma push_macro("crypto_scalarmult")
#undef crypto_scalarmult
#define crypto_scalarmult undelayed
{original}
#pragma pop_macro("crypto_scalarmult")
int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {{
    int status = undelayed(q, n, p);
    unsigned long value = 3, count = 1 + {multiplications};
    __asm__ volatile("lfence; 1: imul %0, %0; dec %1; jnz 1b; lfence" : "+r"(value), "+r"(count) : : "memory");
    return status;
}}
"""
_FUNCTION_START = re.compile(r"^(?=\.p2align \d+\n\.globl )", re.MULTILINE)


def _move(directory: Path, chance: random.Random) -> None:
    """Pads every file, pads and reorders the assembly's functions, and changes the order of linking."""
    for path in sorted(directory.glob("*.[cS]")):
        text = path.read_text()
        if path.suffix == ".c":
            text = f'__asm__(".pushsection .text; .skip {chance.randrange(1, 2048)}; .popsection");\n{text}'
        else:
            text, functions = _FUNCTION_START.subn(
                lambda _: f".subsection {chance.randrange(1000)}\n.skip {chance.randrange(1, 512)}\n", text
            )
            if not functions:
                raise SystemExit(f"No function was found in {path.name}.")
        path.unlink()
        path.with_name(f"{chance.randrange(100):02}_{path.name}").write_text(text)


def write_specimen(original: Path, tree: Path, placement: int, multiplications: int = 0) -> None:
    """Replaces the implementation in `tree`. Equal placements give equal padding and order."""
    directory = tree.joinpath(*original.parts[-3:])
    shutil.rmtree(directory, ignore_errors=True)
    shutil.copytree(original, directory)
    adapter = directory / "scalarmult.c"
    adapter.write_text(_DELAYED.format(original=adapter.read_text(), multiplications=multiplications))
    _move(directory, random.Random(placement))
