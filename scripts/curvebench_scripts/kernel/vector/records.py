"""The types that four-lane kernels read and write: quads, NamedTuples of them, and tables of those."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, get_args, get_origin, get_type_hints

from curvebench_scripts.kernel.vector.exact import Vector, pick_lanes, select
from curvebench_scripts.kernel.vector.limbs import Radix
from curvebench_scripts.kernel.vector.quad import ComplexQuad, Mask, Quad
from curvebench_scripts.machine.code import Register

Entry = TypeVar("Entry")
FeQuad = TypeVar("FeQuad", Quad, ComplexQuad)  # Whichever the field's degree calls for.


def members(kind: Any) -> dict[str, Any]:
    """The types in a record, by name."""
    return get_type_hints(get_origin(kind) or kind)


def assemble(kind: Any, radix: Radix, limbs: Iterator[Vector]) -> Any:
    """A value of this type, from its limbs in the order of memory."""
    if kind is FeQuad:
        kind = Quad if radix.field.degree == 1 else ComplexQuad
    if kind is Quad:
        return Quad(radix, tuple(next(limbs) for _ in range(radix.count)))
    return (get_origin(kind) or kind)(*(assemble(member, radix, limbs) for member in members(kind).values()))


def limbs_of(value: Any) -> list[Vector]:
    """The inverse of `assemble`."""
    if isinstance(value, Quad):
        return list(value.limbs)
    parts = (value.real, value.imaginary) if isinstance(value, ComplexQuad) else value
    return [limb for part in parts for limb in limbs_of(part)]


def limb_count(kind: Any, radix: Radix) -> int:
    """The size of a type."""
    if kind in {Quad, FeQuad}:
        return radix.count * (1 if kind is Quad else radix.field.degree)
    return sum(limb_count(member, radix) for member in members(kind).values())


def _choose(option: Callable[[int], Vector], index: Sequence[Mask], prefix: int = 0) -> Vector:
    if not index:
        return option(prefix)
    otherwise, if_set = (_choose(option, index[1:], 2 * prefix + bit) for bit in (0, 1))
    return select(index[0].register, if_set, otherwise)


@dataclass(frozen=True)
class _Stored:
    kind: Any
    radix: Radix
    read: Callable[[int, int], Vector]  # The register at an index in memory, which holds a given limb.

    def _assembled(self, limb: Callable[[int], Vector]) -> Any:
        return assemble(self.kind, self.radix, map(limb, range(limb_count(self.kind, self.radix))))


class Table(_Stored, Generic[Entry]):
    """An array of entries. A lookup reads them all."""

    def lookup(self, index: Sequence[Mask]) -> Entry:
        """The entry with this index, whose most significant bit is first."""
        size = limb_count(self.kind, self.radix)
        entry: Entry = self._assembled(lambda k: _choose(lambda i: self.read(i * size + k, k), index))
        return entry


class SharedTable(_Stored, Generic[Entry]):
    """Entries of one lane each, as doubles: limb 0 of them all, then limb 1, and so on. A lookup reads all."""

    def lookup(self, upper: Sequence[Mask], lower: Register) -> Entry:
        """An entry for each lane. If its index is 4i + j, `upper` is i, and `lower` is (2j + 1) 2^32 + 2j."""
        stride = 2 ** len(upper)
        entry: Entry = self._assembled(
            lambda k: _choose(lambda i: pick_lanes(self.read(k * stride + i, k), lower), upper)
        )
        return entry


def c_type(kind: Any) -> str:
    """The name in snake case. A table is a pointer to its first entry, or to its first double."""
    if get_origin(kind) is SharedTable:
        return "double"
    if get_origin(kind) is Table:
        return c_type(get_args(kind)[0])
    return re.sub(r"(?<!^)(?=[A-Z])", "_", kind.__name__).lower()
