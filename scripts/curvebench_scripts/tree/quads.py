"""A variant's four-lane kernels as sources of `amd64-avx2`, each with the schedule that was tuned for it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.vector.backend import CPU_FEATURES, QuadKernel, compile_kernel, declarations
from curvebench_scripts.machine.assembly import assembly_file
from curvebench_scripts.machine.code import Constants
from curvebench_scripts.machine.cpu import load_cpu
from curvebench_scripts.machine.interleave import Tuning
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

    def sources(self) -> Sources:
        """quad_kernels.h and quad_kernels.S, to go with the mulx back end."""
        field, constants, cpu, tunings = self.field, Constants(), load_cpu(TUNED_FOR), self.tunings()
        functions = [compile_kernel(k, field, cpu, constants, tunings[k.name]) for k in self.kernels]
        heading = [
            f"// Needs {' and '.join(CPU_FEATURES)}; scheduled for {cpu.name}. p = 2^{field.bits} - {field.c}.",
            "// Operands and results are carried, as quad.h says. Every rounding mode gives the same elements.",
        ]
        header = c_source("quad_kernels.h", ['#include "quad.h"', "", *declarations(self.kernels)])
        assembly = c_source("quad_kernels.S", [*heading, assembly_file(functions, constants)])
        return header | assembly | Sources(features=frozenset(CPU_FEATURES))
