"""A variant's four-lane kernels as sources of `amd64-avx2`, each with the schedule that was tuned for it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.scalar import backend as scalar
from curvebench_scripts.kernel.vector.backend import CPU_FEATURES, QuadKernel, compile_kernel, declarations
from curvebench_scripts.kernel.vector.limbs import Radix
from curvebench_scripts.machine.code import Constants, Function
from curvebench_scripts.machine.cpu import DEFAULT_FAMILY, load_cpu
from curvebench_scripts.machine.interleave import Tuning
from curvebench_scripts.model.field import Fq
from curvebench_scripts.tree.sources import Sources, c_source
from curvebench_scripts.tree.tuned import TunedBackend


@dataclass(frozen=True)
class QuadBackend(TunedBackend):
    """What a module of variants/ returns from `quad_backend()`."""

    field: PrimeField
    kernels: Sequence[QuadKernel]

    @property
    def kernel_names(self) -> list[str]:
        """Those of all kernels."""
        return [kernel.name for kernel in self.kernels]

    @property
    def features(self) -> frozenset[str]:
        """With those of the mulx back end."""
        return frozenset(CPU_FEATURES + scalar.CPU_FEATURES)

    def compile(self, kernel_name: str, constants: Constants, tuning: Tuning) -> Function:
        """One kernel, scheduled."""
        kernel = self.kernels[self.kernel_names.index(kernel_name)]
        return compile_kernel(kernel, self.field, load_cpu(DEFAULT_FAMILY), constants, tuning)

    def heading(self, family: str) -> list[str]:
        """The features, the field and the contract."""
        field = self.field
        return [
            f"// Needs {' and '.join(CPU_FEATURES)}; scheduled for {family}. p = 2^{field.bits} - {field.c}.",
            "// Operands and results are carried, as quad.h says. Every rounding mode gives the same elements.",
        ]

    def sources(self, stem: str = "quad_kernels") -> Sources:
        """STEM.h and STEM.S, to go with the mulx back end."""
        header = c_source(f"{stem}.h", ['#include "quad.h"', "", *declarations(self.kernels)])
        return header | self.assembly_source(f"{stem}.S") | Sources(features=frozenset(CPU_FEATURES))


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
