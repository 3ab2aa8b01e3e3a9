"""The constants and kernels of arith/root.c."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from itertools import count

from curvebench_scripts.formulas.real import REAL_KERNELS
from curvebench_scripts.kernel import portable
from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.tree.backends import assembly_kernels, c_kernels
from curvebench_scripts.tree.parameters import Macros
from curvebench_scripts.tree.sources import Sources, c_source, defines, shared


def _macros(field: PrimeField) -> Macros:
    p = field.p
    twos = ((p - 1) & (1 - p)).bit_length() - 1
    exponent = (p - 1) >> twos + 1
    tail = f"{exponent:b}".lstrip("1")
    non_square = next(n for n in count(2) if pow(n, (p - 1) // 2, p) != 1)
    unity = (0, 1) if field.degree == 2 else (pow(non_square, (p - 1) >> twos, p), 0)
    return {
        "ROOT_ONES": exponent.bit_length() - len(tail),
        "ROOT_TAIL": int(f"0{tail}", 2),
        "ROOT_TAIL_BITS": len(tail),
        "ROOT_OF_UNITY": portable.element_initializer(field, unity),
        "ROOT_CANDIDATES": 2 if field.degree == 2 else 2 ** (twos - 1),
    }


@cache
def root_code(field: PrimeField, *, assembly: bool) -> Sources:
    """All behind root.h."""
    lines = ['#include "field.h"', *defines(_macros(field)), *portable.declarations(REAL_KERNELS)]
    if assembly:
        kernels = assembly_kernels("root_kernels.S", replace(field, degree=1), REAL_KERNELS)
    else:
        kernels = c_kernels("root_kernels.c", "root_kernels.h", field, REAL_KERNELS)
    return c_source("root_kernels.h", lines) | kernels | shared("root.c")


def with_roots(field: PrimeField, builds: Mapping[str, Sources]) -> dict[str, Sources]:
    """Each build with root.h, in assembly where the build has mulx and adx already."""
    return {name: code | root_code(field, assembly="adx" in code.features) for name, code in builds.items()}
