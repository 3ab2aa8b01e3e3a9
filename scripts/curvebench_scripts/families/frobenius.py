"""Curves over small subfields, multiplied by Frobenius expansions."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count, product
from random import Random

from gmpy2 import is_prime

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.derive.expansion import Expansion
from curvebench_scripts.derive.hard_inputs import hard_scalars, invalid_points
from curvebench_scripts.families.binary import BinaryFamily
from curvebench_scripts.kernel.formula import Kernel
from curvebench_scripts.machine.code import RegisterKind
from curvebench_scripts.model.curves import curve_config
from curvebench_scripts.model.frobenius import SubfieldCurve, subfield_config, subfield_curve
from curvebench_scripts.model.group import Point
from curvebench_scripts.tree import parameters
from curvebench_scripts.tree.sources import Files, Sources, c_source, shared


@dataclass(frozen=True)
class FrobeniusFamily(BinaryFamily):
    """Multiplied by arith/binary/frobenius.c, in digits of Phi^`power` that are cut into `rows`."""

    curve: SubfieldCurve
    power: int = 1
    rows: int = 1

    @cached_property
    def expansion(self) -> Expansion:
        """Its constants and bounds."""
        return Expansion(self.curve, self.power)

    @property
    def kernels(self) -> list[Kernel]:
        """Also the Frobenius map, and affine coordinates."""
        formulas, step = self.formulas, self.formulas.frobenius(self.power * self.curve.squarings)
        hot = Kernel(step, hot=True, in_place=True), Kernel(formulas.entry_from_comb, hot=True)
        return [
            *super().kernels,
            *hot,
            Kernel(formulas.point_from_affine),
            Kernel(formulas.affine_from_point),
        ]

    @property
    def wide_kernels(self) -> list[Kernel]:
        """A whole column, where it has two digits."""
        if self.rows != 2:
            return []
        return [
            Kernel(self.formulas.frobenius_window(self.power * self.curve.squarings), hot=True, in_place=True)
        ]

    @property
    def macros(self) -> parameters.Macros:
        """Also those of arith/binary/expand.h."""
        expansion = self.expansion
        own = {"RADIX": expansion.ring.q, "TRACE": f"({expansion.ring.trace})", "DIGITS": expansion.length}
        own |= {"ROWS": self.rows, "GROUP_ELEMENT": "affine"}
        return super().macros | parameters.decomposition_macros(expansion.decomposition, 1) | own

    @property
    def encoding_code(self) -> Sources:
        """All of group.h but the two multiplications."""
        return shared("binary/subfield.c", "affine.c", "binary/expand.h", rounding="rounding/babai.h")

    @property
    def group_code(self) -> Sources:
        """In constant time."""
        return self.encoding_code | shared("binary/frobenius.c")

    def hard_scalars(self) -> dict[str, int]:
        """Also the longest expansions, and scalars around the number of points."""
        curve, bits, expansion = self.curve, 8 * self.scalar_bytes, self.expansion
        eigenvalues = [value % curve.order for value in expansion.decomposition.eigenvalues]
        scalars = hard_scalars(curve.order, eigenvalues, (), bits)
        scalars |= {f"long expansion {i}": n for i, n in enumerate(expansion.longest_scalars())}
        scalars |= {f"n = hr{offset:+}": curve.cofactor * curve.order + offset for offset in (-1, 0, 1)}
        return {name: n for name, n in scalars.items() if n < 2**bits}

    @cached_property
    def small_points(self) -> dict[str, Point]:
        """The point of order 2, one whose order is the cofactor, and one of odd order."""
        curve, odd = self.curve, self.expansion.odd_cofactor
        rng = Random(curve.order)
        small = (curve.multiply(curve.order, curve.random_point(rng)) for _ in count())
        primes = [p for p in range(2, curve.cofactor + 1) if not curve.cofactor % p and is_prime(p)]
        largest = next(p for p in small if all(curve.multiply(curve.cofactor // d, p) for d in primes))
        return {
            "order 2, x = 0": curve.multiply(curve.cofactor // 2, largest),
            f"order {curve.cofactor // odd}": curve.multiply(odd, largest),
            f"order {odd}": curve.multiply(curve.cofactor // odd, largest),
            f"order {curve.cofactor}": largest,
        }

    def hard_points(self) -> dict[str, tuple[Point, int]]:
        """Points of small order, alone and added to G."""
        curve, small = self.curve, self.small_points
        mixed = {f"G + {name}": (curve.add(curve.generator, point), 1) for name, point in small.items()}
        return {name: (point, 0) for name, point in small.items()} | mixed

    def invalid_points(self) -> dict[str, bytes]:
        """Also coordinates that the modulus would reduce to valid ones."""
        curve, size = self.curve, self.curve.field.element_bytes
        modulus, valid = sum(1 << e for e in curve.field.exponents), curve.encode(curve.generator) or b""
        unreduced = {
            f"invalid: part {i} plus the modulus": (int.from_bytes(valid, "little") ^ modulus << 8 * size * i)
            for i in range(2)
        }
        return invalid_points(curve) | {name: n.to_bytes(2 * size, "little") for name, n in unreduced.items()}


@dataclass(frozen=True)
class MuellerFamily(FrobeniusFamily):
    """One of Müller's curves, with the methods that he compared."""

    @property
    def register_kinds(self) -> tuple[RegisterKind, ...]:
        """These curves are here to compare methods, which one kind of assembly does."""
        return ("xmm",)

    def _pair_table(self) -> Sources:
        """For arith/binary/fixed_point_vartime.c."""
        curve, half = self.curve, self.curve.ring.q // 2
        digits, shift = range(-half, half + 1), (self.expansion.length + 1) // 2
        lower = {digit: curve.multiply(digit, curve.generator) for digit in digits}
        upper = {digit: curve.frobenius(lower[digit], shift) for digit in range(half + 1)}
        sums = (curve.add(upper[d1], lower[d0]) for d1, d0 in product(upper, digits) if (d1, d0) > (0, 0))
        return parameters.table_header("pair_table", [map(self.comb_entry, sums)])

    def all_files(self) -> Files:
        """With the three `vartime-` builds."""
        common = self.arithmetic["amd64-pclmul"] | self.encoding_code | self._pair_table()
        common |= shared("decompose.c", "binary/expand_vartime.h", "binary/fixed_point_vartime.c")
        builds = {"vartime-binary": common | shared("binary/double_and_add_vartime.c")}
        for name, block in {"vartime-frobenius": 1, "vartime-block": 2}.items():
            method = shared("binary/frobenius_vartime.c") | c_source("block.h", [f"#define BLOCK {block}"])
            builds[name] = common | method
        return self.files(builds)


def mueller_family(name: str) -> MuellerFamily:
    """The primitive frobNAME, on the curve NAME of configs/curves/mueller.toml."""
    curve, config = subfield_curve(name), subfield_config(name)
    description = (
        f"Müller's curve over F_{curve.ring.q}, taken over F_{{2^{curve.field.bits}}}, with Frobenius expansions."
        f" Below 128-bit security: at most {config['security_bits']} bits"
    )
    config = config | {"description": description, "designers": curve_config("mueller")["designers"]}
    return MuellerFamily(f"frob{name}", config, curve, Comb(curve, teeth=5, spacing=2), leaps=())
