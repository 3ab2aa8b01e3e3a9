"""A variant's four-lane kernels as sources of `amd64-avx2`, each with the schedule that was tuned for it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.vector.backend import CPU_FEATURES, QuadKernel, compile_kernel, declarations
from curvebench_scripts.kernel.vector.limbs import Radix
from curvebench_scripts.machine.assembly import assembly_file
from curvebench_scripts.machine.code import Constants
from curvebench_scripts.machine.cpu import load_cpu
from curvebench_scripts.machine.interleave import Tuning
from curvebench_scripts.model.field import Fq
from curvebench_scripts.paths import ROOT
from curvebench_scripts.tree.backends import TUNED_FOR
from curvebench_scripts.tree.sources import Sources, c_source


@dataclass(frozen=True)
class QuadBackend:
    """What a module of variants/ returns from `quad_backend()`."""

    name: str
    field: PrimeField
    kernels: Sequence[QuadKernel]

    @property
    def tunings_path(self) -> Path:
        """Where `tune` keeps the scheduler's weights."""
        return ROOT / "configs" / "cpus" / TUNED_FOR / f"{self.name}.json"

    def tunings(self) -> dict[str, Tuning]:
        """By the name of the kernel. One that was never tuned gets the defaults."""
        path = self.tunings_path
        table = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        return {kernel.name: Tuning(**table.get(kernel.name, {})) for kernel in self.kernels}

    def sources(self, stem: str = "quad_kernels") -> Sources:
        """STEM.h and STEM.S, to go with the mulx back end."""
        field, constants, cpu, tunings = self.field, Constants(), load_cpu(TUNED_FOR), self.tunings()
        functions = [compile_kernel(k, field, cpu, constants, tunings[k.name]) for k in self.kernels]
        heading = [
            f"// Needs {' and '.join(CPU_FEATURES)}; scheduled for {cpu.name}. p = 2^{field.bits} - {field.c}.",
            "// Operands and results are carried, as quad.h says. Every rounding mode gives the same elements.",
        ]
        header = c_source(f"{stem}.h", ['#include "quad.h"', "", *declarations(self.kernels)])
        assembly = c_source(f"{stem}.S", [*heading, assembly_file(functions, constants)])
        return header | assembly | Sources(features=frozenset(CPU_FEATURES))


def shared_tables(name: str, field: PrimeField, tables: Sequence[Sequence[Iterable[Fq]]]) -> Sources:
    """NAME.h, in which NAME[i] is table i as a `SharedTable`."""
    radix = Radix(field)

    def limbs(entry: Iterable[Fq]) -> list[str]:
        digits = (
            digit
            for element in entry
            for part in element.parts[: field.degree]
            for digit in radix.digits(part)
        )
        return [f"{digit.numerator:#x}p-{digit.denominator.bit_length() - 1}" for digit in digits]

    rows = [[",".join(limb) + "," for limb in zip(*map(limbs, table), strict=True)] for table in tables]
    shape = f"[{len(rows)}][{len(rows[0]) * len(tables[0])}]"
    lines = (line for table in rows for line in ("{", *table, "},"))
    return c_source(f"{name}.h", [f"static const _Alignas(64) double {name}{shape} = {{", *lines, "};"])
