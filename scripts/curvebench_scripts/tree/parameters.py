"""The macros of parameters.h and the comb's table, as the shared C of arith/ reads them."""

from collections.abc import Callable, Iterable, Mapping
from math import ceil
from typing import SupportsBytes

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.derive.decomposition import Decomposition
from curvebench_scripts.kernel.field import WORD, PrimeField
from curvebench_scripts.kernel.formula import Pair
from curvebench_scripts.kernel.portable import element_initializer, words_initializer
from curvebench_scripts.model.field import Field, Fq
from curvebench_scripts.model.group import Group, Point
from curvebench_scripts.tree.sources import Sources, c_source, defines

Macros = dict[str, object]


def kernel_field(field: Field) -> PrimeField:
    """The model's field, as the generator describes it."""
    bits = field.p.bit_length()
    return PrimeField(bits, 2**bits - field.p, field.degree)


def pair(element: Fq) -> Pair:
    """An element of the model as a constant of a formula, with small negative parts as such."""
    real, imaginary = map(kernel_field(element.field).centred, element.parts)
    return real, imaginary


def braces(items: Iterable[str]) -> str:
    """A C initializer."""
    return "{" + ",".join(items) + "}"


def fe_initializer(element: Fq) -> str:
    """An `fe`."""
    return element_initializer(kernel_field(element.field), element.parts)


def record_initializer(elements: Iterable[Fq]) -> str:
    """A struct of field elements."""
    return braces(map(fe_initializer, elements))


def field_macros(field: PrimeField) -> Macros:
    """For field.h and invert.c."""
    inverse = hex(pow(field.c, -1, WORD))
    return {"FP_BITS": field.bits, "FP_C": field.c, "FP_C_INVERSE": f"{inverse}u", "FE_DEGREE": field.degree}


def scalar_macros(group: Group, scalar_bytes: int = 32) -> Macros:
    """The sizes of group.h, and the constants of scalar.h."""
    words = -(-scalar_bytes // 8)
    reciprocal = WORD ** (2 * words) // group.order
    return {
        "GROUP_BYTES": group.point_bytes,
        "GROUP_SCALAR_BYTES": scalar_bytes,
        "GROUP_CLEARING": group.clearing,
        "GROUP_ORDER": words_initializer(group.order, words),
        "GROUP_ORDER_RECIPROCAL": words_initializer(reciprocal, -(-reciprocal.bit_length() // 64)),
    }


def group_macros(group: Group) -> Macros:
    """The same with the generator, and the field's."""
    generator = {"GROUP_GENERATOR": record_initializer(group.generator)}
    return field_macros(kernel_field(group.field)) | scalar_macros(group) | generator


def decomposition_macros(decomposition: Decomposition, window_bits: int) -> Macros:
    """For decompose.c, recode.h and multiply.c."""
    bits, precision = max(decomposition.bounds).bit_length(), decomposition.precision_words
    windows = decomposition.window_count(window_bits)
    words = max(bits, windows * window_bits - 1) // 64 + 1
    multipliers = (ceil(multiplier * WORD**precision) for multiplier in decomposition.multipliers)
    return {
        "DIMENSION": len(decomposition.basis),
        "PART_BITS": bits,
        "PART_WORDS": words,
        "LATTICE_BASIS": braces(
            braces(words_initializer(x, words) for x in row) for row in decomposition.basis
        ),
        "ODD_ROW": decomposition.odd_row,
        "PRECISION_WORDS": precision,
        "MULTIPLIERS": braces(words_initializer(multiplier, precision + words) for multiplier in multipliers),
        "WINDOW_BITS": window_bits,
        "WINDOWS": windows,
        "LOWER_WINDOWS": words_initializer(sum(1 << window_bits * i for i in range(windows - 1)), words),
    }


def comb_macros(comb: Comb) -> Macros:
    """For comb.h."""
    return {"COMB_TEETH": comb.teeth, "COMB_SPACING": comb.spacing, "COMB_BLOCKS": comb.blocks}


def parameters_header(macros: Mapping[str, object]) -> Sources:
    """parameters.h."""
    return c_source("parameters.h", defines(macros))


def table_header(name: str, blocks: Iterable[Iterable[Iterable[SupportsBytes]]]) -> Sources:
    """NAME.h, with the words of each entry of each block as NAME[block][entry]."""

    def words(entry: Iterable[SupportsBytes]) -> str:
        data = b"".join(map(bytes, entry))
        return words_initializer(int.from_bytes(data, "little"), len(data) // 8)

    rows = [[words(entry) + "," for entry in block] for block in blocks]
    shape = f"[{len(rows)}][{len(rows[0])}][{rows[0][0].count(',')}]"
    lines = [line for block in rows for line in ("{", *block, "},")]
    declaration = f"static const _Alignas(64) uint64_t {name}{shape} = {{"
    return c_source(f"{name}.h", ["#include <stdint.h>", declaration, *lines, "};"])


def comb_table(comb: Comb, entry: Callable[[Point], Iterable[SupportsBytes]]) -> Sources:
    """comb_table.h. `entry` gives a point as the C type `comb_entry`."""
    entries, size = list(map(entry, comb.points())), 2 ** (comb.teeth - 1)
    return table_header(
        "comb_table", [entries[start : start + size] for start in range(0, len(entries), size)]
    )
