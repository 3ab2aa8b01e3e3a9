"""Curves in characteristic 2: what they share, and the binary GLS curve."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, ClassVar

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.derive.decomposition import Decomposition, babai
from curvebench_scripts.derive.hard_inputs import hard_scalars
from curvebench_scripts.derive.lattice import reduced_kernel
from curvebench_scripts.families.family import scalarmult_directories
from curvebench_scripts.formulas.binary import BinaryFormulas, block_power
from curvebench_scripts.kernel.binary.layout import Layout
from curvebench_scripts.kernel.formula import Kernel
from curvebench_scripts.machine.code import RegisterKind
from curvebench_scripts.model.binary import BinaryCurve, BinaryGls
from curvebench_scripts.model.field import sqrt_mod
from curvebench_scripts.model.group import Point
from curvebench_scripts.tree import carryless, parameters
from curvebench_scripts.tree.sources import Files, Sources, primitive, shared, vector


@dataclass(frozen=True)
class BinaryFamily(ABC):
    """A curve with the formulas of formulas/binary.py and a comb. `leaps` are those of arith/binary/invert.c."""

    name: str
    config: Mapping[str, Any]
    curve: BinaryCurve
    comb: Comb
    leaps: tuple[int, ...]

    @property
    def layout(self) -> Layout:
        """The field of the kernels."""
        return carryless.layout_of(self.curve.field)

    @property
    def scalar_bytes(self) -> int:
        """Enough for the order, and at least 32."""
        return max(32, -(-self.curve.order.bit_length() // 8))

    @property
    def register_kinds(self) -> tuple[RegisterKind, ...]:
        """Those of the assembly builds."""
        return "xmm", "ymm"

    @cached_property
    def formulas(self) -> BinaryFormulas:
        """With the curve's constants."""
        field, a, b = self.curve.field, self.curve.a2, self.curve.field.sqrt(self.curve.a6)
        return BinaryFormulas(a.parts, (a * a).parts, b.parts, field.sqrt(b).parts)

    @property
    def kernels(self) -> list[Kernel]:
        """All that kernels.h declares."""
        formulas = self.formulas
        in_place = (formulas.point_double, formulas.point_add)
        hot = [Kernel(formula, hot=True, in_place=True) for formula in in_place]
        return [*hot, Kernel(formulas.entry_from_point, hot=True), Kernel(formulas.curve_equation)]

    @property
    def wide_kernels(self) -> list[Kernel]:
        """More kernels, which pay only with two lanes."""
        return []

    @property
    def macros(self) -> parameters.Macros:
        """The contents of parameters.h."""
        constants = {"FE_ONE": (1, 0), "CURVE_A": self.formulas.a, "CURVE_B": self.formulas.b}
        return (
            carryless.field_macros(self.curve.field)
            | {name: self.layout.initializer(value) for name, value in constants.items()}
            | parameters.scalar_macros(self.curve, self.scalar_bytes)
            | parameters.comb_macros(self.comb)
        )

    @property
    @abstractmethod
    def group_code(self) -> Sources:
        """What supplies group.h, with arith/comb.c."""

    def comb_entry(self, point: Point) -> list[bytes]:
        """A point as the C type `comb_entry`."""
        (x, y), layout = point, self.layout
        coordinates = x, y + x * (x + self.curve.a2 + 1)
        return [layout.to_memory(c.parts).to_bytes(layout.element_bytes, "little") for c in coordinates]

    def quadratic_solver(self) -> Sources:
        """quadratic_root.h, which gives an f with f^2 + f = a wherever there is one."""
        field = self.curve.field
        return carryless.linear_map_header("quadratic_root", field, lambda x: field.solve(x)[0])

    def backend(self, kind: RegisterKind = "ymm") -> carryless.CarrylessBackend:
        """The assembly. Only the 256-bit code has tuned schedules."""
        if kind == "ymm":
            return carryless.CarrylessBackend(self.name, self.layout, self.kernels + self.wide_kernels, kind)
        return carryless.CarrylessBackend(f"{self.name}-{kind}", self.layout, self.kernels, kind)

    @cached_property
    def arithmetic(self) -> dict[str, Sources]:
        """curve.h and all below it, by the name of the implementation."""
        common = shared("binary/curve.h") | carryless.leaps_header(self.curve.field, self.leaps)
        common |= parameters.parameters_header(self.macros)
        backends = {carryless.BUILD_NAMES[kind]: self.backend(kind).sources() for kind in self.register_kinds}
        backends = {"ref": carryless.portable_backend(self.layout, self.kernels)} | backends
        return {name: common | code for name, code in backends.items()}

    @cached_property
    def builds(self) -> dict[str, Sources]:
        """group.h in full and in constant time, by the name of the implementation."""
        code = self.group_code | shared("decompose.c", "comb.c", rounding="rounding/babai.h")
        code |= parameters.comb_table(self.comb, self.comb_entry)
        return {name: arithmetic | code for name, arithmetic in self.arithmetic.items()}

    @abstractmethod
    def hard_scalars(self) -> dict[str, int]:
        """By name."""

    @abstractmethod
    def hard_points(self) -> dict[str, tuple[Point, int]]:
        """By name, each with the logarithm of its component in the subgroup."""

    @abstractmethod
    def invalid_points(self) -> dict[str, bytes]:
        """By name."""

    @cached_property
    def vectors(self) -> list[dict[str, object]]:
        """Hard and invalid inputs, with the model's answers."""
        return list(self._vectors())

    def _vectors(self) -> Iterator[dict[str, object]]:
        curve, size = self.curve, self.curve.point_bytes
        logarithm, ordinary = pow(3, 200, curve.order), pow(7, 200, curve.order)

        def product(name: str, scalar: int, point: Point, logarithm: int) -> dict[str, object]:
            inputs = scalar.to_bytes(self.scalar_bytes, "little"), curve.encode(point) or b""
            answer = curve.encode(curve.multiply_base(curve.clearing * scalar * logarithm))
            return vector(name, "crypto_scalarmult", inputs, answer, size)

        point = curve.multiply_base(logarithm)
        for name, scalar in self.hard_scalars().items():
            n = scalar.to_bytes(self.scalar_bytes, "little")
            yield product(name, scalar, point, logarithm)
            yield vector(name, "crypto_scalarmult_base", (n,), curve.scalarmult_base(n), size)
        generators = {"G": (curve.generator, 1), "-G": (curve.negate(curve.generator), -1)}
        for name, known in (generators | self.hard_points()).items():
            yield product(f"P = {name}", ordinary, *known)
        n = ordinary.to_bytes(self.scalar_bytes, "little")
        for name, data in self.invalid_points().items():
            yield vector(name, "crypto_scalarmult", (n, data), curve.scalarmult(n, data), size)

    def files(self, more_builds: Mapping[str, Sources] | None = None) -> Files:
        """crypto_scalarmult with all its implementations."""
        builds = self.builds | dict(more_builds or {})
        files = primitive(f"crypto_scalarmult/{self.name}", self.config, self.vectors)
        return files | scalarmult_directories(self.name, builds, self.curve.point_bytes, self.scalar_bytes)


@dataclass(frozen=True)
class BinaryGlsFamily(BinaryFamily):
    """Multiplied by arith/multiply.c, in 2 dimensions."""

    curve: BinaryGls
    inversion_block: int
    window_bits: ClassVar[int] = 2

    @cached_property
    def decomposition(self) -> Decomposition:
        """Along the GLS map."""
        curve, root = self.curve, sqrt_mod(self.curve.order - 1, self.curve.order) or 0
        is_eigenvalue = curve.multiply_base(root) == curve.endomorphism(curve.generator)
        eigenvalues = 1, root if is_eigenvalue else curve.order - root
        return babai(curve.order, eigenvalues, reduced_kernel(curve.order, eigenvalues))

    @property
    def kernels(self) -> list[Kernel]:
        """Also a whole window, the start of an inversion, and the GLS map."""
        in_place = (self.formulas.window(self.window_bits), self.formulas.comb_add)
        hot = [Kernel(formula, hot=True, in_place=True) for formula in in_place]
        hot.append(Kernel(block_power(self.inversion_block), hot=True))
        return [*super().kernels, *hot, Kernel(self.formulas.first_map, hot=True)]

    @property
    def macros(self) -> parameters.Macros:
        """An element stays projective until it is encoded."""
        own = {"GROUP_ELEMENT": "point", "INVERSION_BLOCK": self.inversion_block}
        return super().macros | parameters.decomposition_macros(self.decomposition, self.window_bits) | own

    @property
    def group_code(self) -> Sources:
        """With the two matrices of the encoding."""
        field = self.curve.field
        roots = carryless.linear_map_header("square_root", field, field.sqrt)
        return shared("binary/gls.c", "multiply.c") | self.quadratic_solver() | roots

    def hard_scalars(self) -> dict[str, int]:
        """Also those whose last addition is a doubling."""
        split = self.decomposition
        doubling = {
            f"last addition doubles {i}": n
            for i, n in enumerate(split.exceptional_scalars(self.window_bits)[:2])
        }
        return hard_scalars(self.curve.order, split.eigenvalues, ()) | doubling

    def hard_points(self) -> dict[str, tuple[Point, int]]:
        """Only the subgroup has encodings."""
        return {"psi(G)": (self.curve.endomorphism(self.curve.generator), self.decomposition.eigenvalues[1])}

    def invalid_points(self) -> dict[str, bytes]:
        """The identity, unused bits, and an element that encodes no point."""
        curve, valid = self.curve, int.from_bytes(self.curve.encoded_generator, "little")
        modulus = sum(1 << exponent for exponent in curve.field.exponents)
        numbers = {"the identity": 0, "all ones": 2**256 - 1}
        numbers["no point"] = next(n for n in count(2) if not curve.decode(n.to_bytes(32, "little")))
        for part in range(2):
            numbers[f"part {part} top bit set"] = valid | 1 << 127 + 128 * part
            numbers[f"part {part} plus the modulus"] = valid ^ modulus << 128 * part
        return {f"invalid: {name}": number.to_bytes(32, "little") for name, number in numbers.items()}
