"""Edwards curves, and curves of prime order with j = 0."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Any

from curvebench_scripts.derive.decomposition import Decomposition, babai
from curvebench_scripts.derive.endomorphisms import (
    EdwardsInvertingGls,
    EdwardsSqrtMinusTwo,
    Endomorphism,
    Scaling,
)
from curvebench_scripts.derive.lattice import reduced_kernel
from curvebench_scripts.families.family import Family
from curvebench_scripts.formulas import edwards, weierstrass
from curvebench_scripts.kernel.formula import Kernel
from curvebench_scripts.model.curves import curve_config, parse_element
from curvebench_scripts.model.elliptic import Edwards, EllipticCurve, Weierstrass
from curvebench_scripts.model.field import Fq
from curvebench_scripts.model.group import Group, Point
from curvebench_scripts.protocols.elliptic import EllipticProtocols
from curvebench_scripts.tree.parameters import pair
from curvebench_scripts.tree.sources import Files, Sources, shared, vector


def eigenvalues(group: Group, maps: Sequence[Endomorphism]) -> list[int]:
    """Those of 1, the first map, the second map and both, as far as there are maps."""
    values = [1]
    for endomorphism in maps:
        eigenvalue = endomorphism.eigenvalue(group)
        values += [value * eigenvalue % group.order for value in values]
    return values


def reduced_decomposition(group: Group, maps: Sequence[Endomorphism]) -> Decomposition:
    """Babai's rounding on a basis from LLL."""
    values = eigenvalues(group, maps)
    return babai(group.order, values, reduced_kernel(group.order, values))


@dataclass(frozen=True)
class EllipticFamily(Family):
    """A curve with no, one or two endomorphisms."""

    group: EllipticCurve
    maps: Sequence[Endomorphism] = ()

    def _map_kernels(self, formula_of: Callable[[Endomorphism], Callable[..., Any]]) -> list[Kernel]:
        names = ("first_map", "second_map")
        return [Kernel(formula_of(m), rename=name) for name, m in zip(names, self.maps, strict=False)]

    def protocols(self, builds: Mapping[str, Sources]) -> EllipticProtocols:
        """Key exchange and signatures on these builds."""
        values = self.decomposition.eigenvalues
        return EllipticProtocols(
            self.name, self.group, builds, values, self.comb_entry, self.special_points()
        )

    def protocol_files(self, builds: Mapping[str, Sources]) -> Files:
        """Those that the curve's `protocols` names."""
        protocols = self.protocols(builds)
        makers = {"dh": protocols.dh_files, "sign": protocols.sign_files}
        wanted = curve_config(self.name).get("protocols", [])
        return {path: content for name in wanted for path, content in makers[name]().items()}

    def vectors(self) -> Iterator[dict[str, object]]:
        """Also a coordinate that only the twist has, and a valid point whose small coordinate is not reduced."""
        yield from super().vectors()
        curve, field = self.group, self.group.field
        small = [field(n, field.degree - 1) for n in range(2, 64)]
        on_twist = next(value for value in small if not curve.lift(value))
        chosen, point = next((value, point) for value in small if (point := curve.lift(value)))
        unreduced = (int.from_bytes(bytes(chosen), "little") + field.p).to_bytes(
            field.element_bytes, "little"
        )
        for name, substitute in {
            "on the twist": bytes(on_twist),
            "small coordinate plus p": unreduced,
        }.items():
            data = b"".join(substitute if value == chosen else bytes(value) for value in point)
            n = bytes(range(32))
            yield vector(
                f"invalid: {name}", "crypto_scalarmult", (n, data), curve.scalarmult(n, data), len(data)
            )


def edwards_comb_entry(curve: Edwards, point: Point) -> Iterable[Fq]:
    """A point as the record `CombEntry`."""
    x, y = point
    return (*(((y + x) / 2, (y - x) / 2) if curve.a == -1 else point), curve.d * x * y)


def edwards_comb_kernels(formulas: edwards.EdwardsFormulas) -> list[Kernel]:
    """What the comb needs."""
    loop = [
        Kernel(formula, hot=True, in_place=True) for formula in (formulas.point_double, formulas.comb_add)
    ]
    return [*loop, Kernel(formulas.comb_start)]


def _edwards_map(endomorphism: Endomorphism) -> Callable[[edwards.Point], edwards.Point]:
    match endomorphism:
        case Scaling(conjugates=True) if endomorphism.cy == 1:
            return edwards.gls_map(pair(endomorphism.cx))
        case EdwardsInvertingGls():
            return edwards.inverting_gls_map(pair(endomorphism.cx))
        case EdwardsSqrtMinusTwo():
            return edwards.degree_two_map(*map(pair, endomorphism.constants))
    message = f"formulas/edwards.py has no formula for {endomorphism}"
    raise ValueError(message)


@dataclass(frozen=True)
class EdwardsFamily(EllipticFamily):
    """The cofactor must be cleared by doublings that meet no point at infinity."""

    group: Edwards

    def __post_init__(self) -> None:
        if self.group.clearing.bit_count() != 1 or self.group.halves_of_infinity():
            message = (
                f"{self.name} needs a power of two as `clearing`, and no point whose double is at infinity"
            )
            raise ValueError(message)

    @property
    def formulas(self) -> edwards.EdwardsFormulas:
        """The group law."""
        return edwards.EdwardsFormulas(pair(self.group.a), pair(self.group.d))

    @property
    def kernels(self) -> list[Kernel]:
        """All that kernels.h declares."""
        formulas = self.formulas
        cold = (
            formulas.curve_equation,
            formulas.point_from_affine,
            formulas.entry_from_point,
            formulas.point_start,
        )
        addition = Kernel(formulas.point_add, hot=True, in_place=True)
        return [
            *(Kernel(formula) for formula in cold),
            addition,
            *edwards_comb_kernels(formulas),
            *self._map_kernels(_edwards_map),
        ]

    @property
    def group_code(self) -> Sources:
        """arith/edwards."""
        return shared("edwards/group.c", "edwards/curve.h", "edwards/result.h")

    def comb_entry(self, point: Point) -> Iterable[Fq]:
        """The record `CombEntry`."""
        return edwards_comb_entry(self.group, point)

    def special_points(self) -> dict[str, Point]:
        """Every affine point of small order, points of the other cosets, and one that G cannot be added to."""
        curve, field, rng = self.group, self.group.field, Random(self.name)
        small = filter(None, (curve.lift(field(y)) for y in (1, -1, 0)))
        points = {f"small order, y = {pair(point[1])[0]}": point for point in small}
        points["G plus the point of order 2"] = curve.add(curve.generator, (field(0), field(-1)))
        points |= {f"anywhere on the curve {i}": curve.random_point(rng) for i in range(2 * curve.cofactor)}
        partner = curve_config(self.name).get("reference", {}).get("exceptional_partner")
        if partner:
            points["exceptional partner of G"] = tuple(parse_element(field, value) for value in partner)
        return points


def _weierstrass_map(endomorphism: Endomorphism) -> Callable[[weierstrass.Point], weierstrass.Point]:
    if not isinstance(endomorphism, Scaling):
        message = f"formulas/weierstrass.py has no formula for {endomorphism}"
        raise TypeError(message)
    return weierstrass.scaling_map(
        pair(endomorphism.cx), pair(endomorphism.cy), conjugates=endomorphism.conjugates
    )


@dataclass(frozen=True)
class WeierstrassFamily(EllipticFamily):
    """y^2 = x^3 + b, of prime order."""

    group: Weierstrass

    def __post_init__(self) -> None:
        fails_rarely = self.comb.fails_rarely() and self.decomposition.fails_rarely(self.window_bits)
        if self.group.a or self.group.cofactor != 1 or not fails_rarely:
            message = (
                f"{self.name} needs a = 0, a prime order, and a comb and a basis whose additions rarely fail"
            )
            raise ValueError(message)

    @property
    def kernels(self) -> list[Kernel]:
        """All that kernels.h declares."""
        formulas = weierstrass.WeierstrassFormulas(pair(self.group.b))
        cold = (
            formulas.curve_equation,
            formulas.complete_add,
            weierstrass.point_start,
            weierstrass.point_rescale,
        )
        hot = (Kernel(f, hot=True, in_place=True) for f in (weierstrass.point_double, weierstrass.point_add))
        return [*(Kernel(formula) for formula in cold), *hot, *self._map_kernels(_weierstrass_map)]

    @property
    def group_code(self) -> Sources:
        """arith/weierstrass."""
        return shared("weierstrass/group.c", "weierstrass/curve.h")

    def comb_entry(self, point: Point) -> Iterable[Fq]:
        """The affine point."""
        return point

    def special_points(self) -> dict[str, Point]:
        """The point with the smallest real x."""
        return {"small real x": next(filter(None, (self.group.lift(self.group.field(x)) for x in count())))}

    def special_scalars(self) -> dict[str, int]:
        """Those whose last addition meets P + P. It meets P - P for the multiples of the order."""
        loop = self.decomposition.exceptional_scalars(self.window_bits)
        scalars = {f"P + P in the loop {i}": scalar for i, scalar in enumerate(loop)}
        return scalars | {f"P + P in the comb {i}": n for i, n in enumerate(self.comb.exceptional_scalars())}
