"""A Kummer surface with its Jacobian: what the primitives of genus 2 share."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import gcd, lcm

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.derive.theta import Matrix, ThetaModel, theta_model
from curvebench_scripts.formulas import jacobian as formulas
from curvebench_scripts.formulas.jacobian_quad import JacobianCombQuadFormulas
from curvebench_scripts.formulas.kummer import LadderFormulas, Row, ThetaMaps, theta_cofactors
from curvebench_scripts.formulas.kummer_quad import QuadLadderFormulas
from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.formula import Kernel
from curvebench_scripts.kernel.vector.backend import QuadKernel
from curvebench_scripts.model.curves import curve_config
from curvebench_scripts.model.group import Point
from curvebench_scripts.model.jacobian import Jacobian, jacobian
from curvebench_scripts.tree import parameters
from curvebench_scripts.tree.quads import QuadBackend, shared_tables
from curvebench_scripts.tree.sources import Sources, shared


def _row(elements: Point) -> Row:
    return tuple(parameters.pair(element)[0] for element in elements)


def _rows(matrix: Matrix) -> tuple[Row, ...]:
    return tuple(map(_row, matrix))


def _integer_reciprocals(row: Row) -> Row:
    reciprocals = [lcm(*row) // entry for entry in row]
    return tuple(entry // gcd(*reciprocals) for entry in reciprocals)


@dataclass(frozen=True)
class Surface:
    """The Jacobian of configs/curves/NAME.toml, its comb, and the ladder on its Kummer surface."""

    name: str

    @property
    def group(self) -> Jacobian:
        """The model."""
        return jacobian(self.name)

    @property
    def field(self) -> PrimeField:
        """The field of the kernels."""
        return parameters.kernel_field(self.group.field)

    @property
    def comb(self) -> Comb:
        """The fixed-base method."""
        return Comb(self.group, teeth=6, spacing=2)

    @property
    def quad_comb(self) -> Comb:
        """The same in four lanes, which take a pass each."""
        return Comb(self.group, teeth=5, spacing=4)

    @property
    def exceptional_scalars(self) -> dict[str, int]:
        """Those on which one of the combs adds a point to itself, by name."""
        combs = {
            "comb": self.comb.exceptional_scalars(),
            "comb in lanes": self.quad_comb.exceptional_scalars(in_lanes=True),
        }
        return {f"{name} doubles, {i}": n for name, found in combs.items() for i, n in enumerate(found)}

    @property
    def _small_identity(self) -> Row:
        return tuple(curve_config(self.name).get("theta_identity", ()))

    @property
    def theta(self) -> ThetaModel:
        """The maps between the Jacobian and the surface."""
        return theta_model(self.group, self._small_identity)

    @property
    def ladder(self) -> LadderFormulas:
        """With small integers for weights, on a surface that has them."""
        if not self._small_identity:
            return LadderFormulas(_row(self.theta.surface.weights), _row(self.theta.surface.dual_weights))
        a, b, c, d = self._small_identity
        dual = (a + b + c + d, a + b - c - d, a - b + c - d, a - b - c + d)
        return LadderFormulas(_integer_reciprocals(self._small_identity), _integer_reciprocals(dual))

    @property
    def curve(self) -> formulas.JacobianFormulas:
        """The formulas that read the curve's constants."""
        return formulas.JacobianFormulas(*self.group.coefficients, (self.field.p + 1) // 2)

    @property
    def maps(self) -> ThetaMaps:
        """The formulas between the Jacobian and the surface."""
        return ThetaMaps(
            self.curve, *map(_rows, (self.theta.to_theta, self.theta.from_theta, self.theta.shift))
        )

    @property
    def ladder_kernels(self) -> list[Kernel]:
        """What ladder.h needs."""
        return [Kernel(self.ladder.ladder_step, hot=True, in_place=True), Kernel(theta_cofactors)]

    @property
    def comb_kernels(self) -> list[Kernel]:
        """What the combs need."""
        steps = (self.curve.point_double, formulas.point_add)
        in_place = (Kernel(step, hot=True, in_place=True) for step in steps)
        plain = [Kernel(formulas.point_start), Kernel(formulas.point_denominator)]
        return [*plain, *in_place, Kernel(formulas.point_sum, hot=True)]

    @cached_property
    def quad_backend(self) -> QuadBackend:
        """The four-lane kernels: the ladder's, then the comb's."""
        steps = QuadKernel(QuadLadderFormulas(self.ladder).ladder_steps, repeats=True)
        comb = JacobianCombQuadFormulas(self.quad_comb.teeth - 1)
        return QuadBackend(
            self.name, self.field, [steps, QuadKernel(comb.four_comb_start), QuadKernel(comb.four_comb_add)]
        )

    @property
    def macros(self) -> parameters.Macros:
        """For group.h and ladder.h."""
        identity = parameters.record_initializer(self.theta.surface.identity)
        bits = (self.group.clearing * self.group.order).bit_length()
        return parameters.group_macros(self.group) | {"LADDER_BITS": bits, "THETA_IDENTITY": identity}

    @cached_property
    def comb_table(self) -> Sources:
        """comb_table.h of the scalar comb."""
        return parameters.comb_table(self.comb, tuple)

    def comb_builds(self, macros: parameters.Macros) -> dict[str, Sources]:
        """comb_multiply, and a parameters.h with these macros too, by the name of the implementation."""
        scalar = self.comb_table | shared("comb.c")
        entries, size = self.quad_comb.points(), 2 ** (self.quad_comb.teeth - 1)
        tables = [entries[start : start + size] for start in range(0, len(entries), size)]
        lanes = shared_tables("comb_table", self.field, tables) | shared("genus2/comb_quad.c")
        lanes |= replace(self.quad_backend, kernels=self.quad_backend.kernels[1:]).sources("comb_kernels")
        methods = {
            "ref": (self.comb, scalar),
            "amd64-adx": (self.comb, scalar),
            "amd64-avx2": (self.quad_comb, lanes),
        }
        return {
            name: code
            | shared("genus2/jacobian.h")
            | parameters.parameters_header(macros | parameters.comb_macros(comb))
            for name, (comb, code) in methods.items()
        }

    def ladder_builds(self, backends: Mapping[str, Sources]) -> dict[str, Sources]:
        """ladder.h on the scalar back ends and in four lanes, by the name of the implementation."""
        builds = {name: backend | shared("kummer/ladder.c") for name, backend in backends.items()}
        steps = replace(self.quad_backend, kernels=self.quad_backend.kernels[:1]).sources()
        builds["amd64-avx2"] = backends["amd64-adx"] | steps | shared("kummer/ladder_quad.c")
        return {name: build | shared("kummer/ladder.h") for name, build in builds.items()}
