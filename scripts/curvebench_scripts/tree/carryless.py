"""A set of kernels over a binary field as the sources of `ref`, `amd64-pclmul` and `amd64-vpclmul`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from curvebench_scripts.formulas.field import fe_add, fe_mul, fe_sqr
from curvebench_scripts.kernel import portable
from curvebench_scripts.kernel.binary.backend import CPU_FEATURES, compile_kernel
from curvebench_scripts.kernel.binary.layout import Layout
from curvebench_scripts.kernel.field import to_words
from curvebench_scripts.kernel.formula import Kernel
from curvebench_scripts.machine.code import Constants, Function, RegisterKind
from curvebench_scripts.machine.cpu import DEFAULT_FAMILY, load_cpu
from curvebench_scripts.machine.interleave import Tuning
from curvebench_scripts.model.binary_field import BinaryField
from curvebench_scripts.model.field import Fq
from curvebench_scripts.tree.backends import kernels_header
from curvebench_scripts.tree.parameters import Macros, braces
from curvebench_scripts.tree.sources import Sources, c_source, shared
from curvebench_scripts.tree.tuned import TunedBackend

BUILD_NAMES: dict[RegisterKind, str] = {"xmm": "amd64-pclmul", "ymm": "amd64-vpclmul"}
FIELD_KERNELS = tuple(Kernel(formula, hot=True) for formula in (fe_add, fe_mul, fe_sqr))


def layout_of(field: BinaryField) -> Layout:
    """The model's field, as the generator describes it."""
    return Layout(field.exponents, field.degree)


def _basis(field: BinaryField) -> list[Fq]:
    """The element that each bit of an `fe` stands for."""
    layout = layout_of(field)
    return [field(*layout.from_memory(1 << bit)) for bit in range(64 * layout.words * layout.degree)]


def field_macros(field: BinaryField) -> Macros:
    """For binary/field.h and binary/linear.h."""
    words = layout_of(field).words * field.degree
    trace_bits = sum(field.trace(x) << bit for bit, x in enumerate(_basis(field)))
    return {
        "FP_BITS": field.bits,
        "FP_TERMS": braces(map(str, field.exponents[1:])),
        "FE_DEGREE": field.degree,
        "TRACE_MASK": portable.words_initializer(trace_bits, words),
    }


def _matrix(images: Sequence[int]) -> list[str]:
    """The initializer of a linear map for binary/linear.h, from the image of each bit."""
    rows = zip(*(to_words(image, len(images) // 64) for image in images), strict=True)
    lines = (row[start : start + 8] for row in rows for start in range(0, len(row), 8))
    return [",".join(map(hex, line)) + "," for line in lines]


def linear_map_header(name: str, field: BinaryField, function: Callable[[Fq], Fq]) -> Sources:
    """NAME.h, with the matrix NAME of an additive map of the field."""
    layout = layout_of(field)
    images = [layout.to_memory(function(x).parts) for x in _basis(field)]
    declaration = f"static const _Alignas(64) uint64_t {name}[] = {{"
    return c_source(f"{name}.h", ["#include <stdint.h>", declaration, *_matrix(images), "};"])


def leaps_header(field: BinaryField, leaps: Sequence[int]) -> Sources:
    """leaps.h for binary/invert.c: a matrix for each of these counts of squarings in F_{2^m}, the longest first."""
    lines = []
    for leap in leaps:
        image_of_z, images = field.frobenius(field(2), leap), [field(1) + 0]
        while len(images) < 64 * layout_of(field).words:
            images.append(images[-1] * image_of_z)
        lines += [f"{{{leap}, {{", *_matrix([image.real for image in images]), "}},"]
    table = (
        ["static const leap leaps[] = {", *lines, "};"] if leaps else ["static const leap *const leaps = 0;"]
    )
    return c_source("leaps.h", [f"#define LEAP_COUNT {len(leaps)}", *table])


def _c_kernels(layout: Layout, kernels: Iterable[Kernel]) -> Sources:
    definitions = (line for kernel in kernels for line in portable.definition(kernel, layout.initializer))
    return c_source("formulas.c", ['#include "kernels.h"', *definitions])


def _common(kernels: Sequence[Kernel]) -> Sources:
    return kernels_header(kernels) | shared("binary/field.h", "binary/linear.h", "binary/invert.c")


def portable_backend(layout: Layout, kernels: Sequence[Kernel]) -> Sources:
    """kernels.h and the field, in C alone."""
    return _common(kernels) | _c_kernels(layout, kernels) | shared("binary/field_portable.c")


@dataclass(frozen=True)
class CarrylessBackend(TunedBackend):
    """What a module of variants/ returns from `carryless_backend()`."""

    layout: Layout
    kernels: Sequence[Kernel]
    kind: RegisterKind

    @property
    def _hot(self) -> dict[str, Kernel]:
        return {kernel.name: kernel for kernel in (*FIELD_KERNELS, *self.kernels) if kernel.hot}

    @property
    def kernel_names(self) -> list[str]:
        """The field's routines and the hot kernels."""
        return list(self._hot)

    @property
    def features(self) -> frozenset[str]:
        """Those of its registers."""
        return frozenset(CPU_FEATURES[self.kind])

    def compile(self, kernel_name: str, constants: Constants, tuning: Tuning) -> Function:
        """One kernel, scheduled. One that has nothing for a second lane is faster in 128-bit registers."""
        kernel = self._hot[kernel_name]
        has_lanes = self.layout.degree == 2 or any(step.operation == "lane" for step in kernel.steps)
        kind = self.kind if has_lanes else "xmm"
        return compile_kernel(kernel, self.layout, kind, load_cpu(DEFAULT_FAMILY), constants, tuning)

    def heading(self, family: str) -> list[str]:
        """The features and the field."""
        features, modulus = CPU_FEATURES[self.kind], " + ".join(f"z^{e}" for e in self.layout.exponents)
        return [f"// Needs {', '.join(features)}; scheduled for {family}. The modulus is {modulus}."]

    def sources(self) -> Sources:
        """kernels.h and the field, with the field's routines and the hot kernels in assembly."""
        assembly = self.assembly_source("kernels.S") | Sources(features=self.features)
        cold = _c_kernels(self.layout, (kernel for kernel in self.kernels if not kernel.hot))
        return _common(self.kernels) | assembly | cold
