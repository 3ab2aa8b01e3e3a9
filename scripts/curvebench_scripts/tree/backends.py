"""A set of kernels as the sources of `ref` and of `amd64-adx`."""

from collections.abc import Iterable, Sequence
from functools import partial

from curvebench_scripts.formulas.field import FIELD_KERNELS
from curvebench_scripts.kernel import portable
from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.formula import Kernel
from curvebench_scripts.kernel.scalar.backend import CPU_FEATURES, compile_kernel
from curvebench_scripts.machine.assembly import assembly_file
from curvebench_scripts.machine.code import Constants
from curvebench_scripts.machine.cpu import DEFAULT_FAMILY, load_cpu
from curvebench_scripts.tree.sources import Sources, c_source, shared


def c_kernels(name: str, header: str, field: PrimeField, kernels: Iterable[Kernel]) -> Sources:
    """A C file that defines the kernels, which `header` declares, by calls to the field's routines."""
    initializer = partial(portable.element_initializer, field)
    definitions = (line for kernel in kernels for line in portable.definition(kernel, initializer))
    return c_source(name, [f'#include "{header}"', *definitions])


def assembly_kernels(name: str, field: PrimeField, kernels: Iterable[Kernel]) -> Sources:
    """A .S file with each kernel inlined."""
    constants, cpu = Constants(), load_cpu(DEFAULT_FAMILY)
    functions = [compile_kernel(kernel, field, cpu, constants) for kernel in kernels]
    heading = [
        f"// Needs {' and '.join(CPU_FEATURES)}; scheduled for {cpu.name}. p = 2^{field.bits} - {field.c}.",
        f"// Each part of an operand or a result is at most {field.stored_bound:#x}.",
    ]
    return c_source(name, [*heading, assembly_file(functions, constants)]) | Sources(
        features=frozenset(CPU_FEATURES)
    )


def kernels_header(kernels: Sequence[Kernel]) -> Sources:
    """kernels.h."""
    return c_source("kernels.h", ['#include "field.h"', "", *portable.declarations(kernels)])


def portable_backend(field: PrimeField, kernels: Sequence[Kernel]) -> Sources:
    """kernels.h and the field, in C alone."""
    formulas = c_kernels("formulas.c", "kernels.h", field, kernels)
    return (
        kernels_header(kernels)
        | formulas
        | shared("field_portable.c", "invert.c", divstep="divstep/portable.h")
    )


def cold_kernels(field: PrimeField, kernels: Sequence[Kernel]) -> Sources:
    """kernels.h, and in C those kernels that are not hot."""
    return kernels_header(kernels) | c_kernels(
        "formulas.c", "kernels.h", field, (k for k in kernels if not k.hot)
    )


def adx_backend(field: PrimeField, kernels: Sequence[Kernel]) -> Sources:
    """kernels.h and the field, with the field's routines and the hot kernels in assembly."""
    assembly = assembly_kernels("kernels.S", field, [*FIELD_KERNELS, *(k for k in kernels if k.hot)])
    return assembly | cold_kernels(field, kernels) | shared("invert.c", divstep="divstep/amd64.h")


def scalar_backends(field: PrimeField, kernels: Sequence[Kernel]) -> dict[str, Sources]:
    """Both, by the name of the implementation."""
    return {"ref": portable_backend(field, kernels), "amd64-adx": adx_backend(field, kernels)}
