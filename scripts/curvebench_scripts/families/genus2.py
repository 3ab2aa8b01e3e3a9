"""Jacobians of genus 2: in constant time by way of the Kummer surface, and by their paper's methods."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.derive.special_divisors import special_divisors
from curvebench_scripts.families.family import Family
from curvebench_scripts.families.surface import Surface
from curvebench_scripts.formulas import jacobian as formulas
from curvebench_scripts.formulas import jacobian_homogeneous as homogeneous
from curvebench_scripts.kernel.formula import Kernel
from curvebench_scripts.model.curves import curve_config
from curvebench_scripts.model.field import Fq
from curvebench_scripts.model.group import Point
from curvebench_scripts.model.mumford import CompressedDivisor
from curvebench_scripts.model.protocols import Schnorr
from curvebench_scripts.protocols.dh import compressed_vectors, dh_files
from curvebench_scripts.protocols.roots import with_roots
from curvebench_scripts.protocols.sign import BaseTables, formats_header, schnorr_vectors, sign_files
from curvebench_scripts.tree import parameters
from curvebench_scripts.tree.backends import adx_backend, scalar_backends
from curvebench_scripts.tree.sources import Files, Sources, shared


@dataclass(frozen=True)
class Genus2Family(Family):
    """`method` names the variable-time implementations; `rotation` is the endomorphism that they use."""

    surface: Surface
    method: str
    rotation: formulas.FifthRootMap | None = None
    other_combs: Sequence[tuple[str, Comb]] = ()  # Further variable-time builds, by name.

    @property
    def _affine_kernels(self) -> list[Kernel]:
        """What curve.h and window.c need in any coordinates."""
        rotation = [Kernel(self.rotation.affine_rotate, hot=True)] if self.rotation else []
        return [Kernel(formulas.affine_square), Kernel(self.surface.curve.curve_residues), *rotation]

    @property
    def homogeneous_kernels(self) -> list[Kernel]:
        """The variable-time method in the earlier coordinates."""
        doubling = homogeneous.HomogeneousFormulas(*self.surface.group.coefficients[2:]).point_double
        return [
            Kernel(doubling, hot=True, in_place=True),
            Kernel(homogeneous.point_add, hot=True, in_place=True),
            Kernel(homogeneous.point_sum, hot=True),
            Kernel(homogeneous.point_start),
            Kernel(homogeneous.point_denominator),
            Kernel(homogeneous.point_scale_to_affine),
            *self._affine_kernels,
        ]

    @property
    def kernels(self) -> list[Kernel]:
        """One set for both methods, so that they share its files."""
        curve, maps = self.surface.curve, self.surface.maps
        plain: tuple[Callable[..., object], ...] = (
            formulas.point_scale_to_affine,
            formulas.point_gap,
            formulas.affine_negate,
            formulas.affine_invariants,
            formulas.affine_discriminant,
            curve.progression_start,
            maps.theta_from_affine,
            maps.theta_shift,
        )
        return [
            *self.surface.ladder_kernels,
            *self.surface.comb_kernels,
            Kernel(formulas.point_double_add, hot=True, in_place=True),
            Kernel(formulas.progression_advance, hot=True, in_place=True),
            Kernel(maps.point_recover, hot=True),
            Kernel(curve.affine_with_trace, in_place=True),
            *map(Kernel, plain),
            *self._affine_kernels,
        ]

    @property
    def group_code(self) -> Sources:
        """What both methods need."""
        names = ("group.c", "curve.h", "cantor.c", "cantor.h", "polynomial.h")
        return shared("affine.c", *(f"genus2/{name}" for name in names))

    @property
    def window_code(self) -> Sources:
        """All behind window.h."""
        windows = shared("genus2/window.c", "genus2/window.h", odd="genus2/odd_by_progression.h")
        return windows | shared("decompose.c", rounding="rounding/babai.h")

    def comb_entry(self, point: Point) -> Iterable[Fq]:
        """The Mumford pair."""
        return point

    def special_points(self) -> dict[str, Point]:
        """Some are built for the scalar that `vectors` pairs them with."""
        return special_divisors(self.surface.theta, pow(7, 200, self.group.order))

    def special_scalars(self) -> dict[str, int]:
        """Those that send the recovery or the comb to the complete path."""
        order = self.group.order
        inverse = pow(self.group.clearing, -1, order)
        return {"hn = 1": inverse, "hn = -1": order - inverse} | self.surface.exceptional_scalars

    @property
    def macros(self) -> parameters.Macros:
        """With those of the ladder and of cantor.c."""
        f = map(self.group.field, (*self.surface.group.coefficients, 0, 1))
        return super().macros | self.surface.macros | {"CURVE_POLYNOMIAL": parameters.record_initializer(f)}

    def _by_window(self, comb: Comb, table: Sources) -> Sources:
        code = self.group_code | self.window_code | shared("genus2/by_window.c", "genus2/jacobian.h")
        return code | parameters.parameters_header(self.macros | parameters.comb_macros(comb)) | table

    @cached_property
    def builds(self) -> dict[str, Sources]:
        """group.h in full, by the name of the implementation."""
        backends = scalar_backends(self.field, self.kernels)
        ladders, combs = self.surface.ladder_builds(backends), self.surface.comb_builds(self.macros)
        by_ladder = self.group_code | shared("genus2/by_ladder.c")
        by_window = self._by_window(self.comb, self.surface.comb_table)
        earlier = adx_backend(self.field, self.homogeneous_kernels) | shared(odd="genus2/odd_by_sums.h")
        builds = {name: by_ladder | ladders[name] | combs[name] for name in ladders} | {
            f"vartime-{self.method}": by_window | backends["amd64-adx"],
            f"vartime-{self.method}-ref": by_window | backends["ref"],
            "vartime-homogeneous": by_window | earlier,
        }
        for name, comb in self.other_combs:
            builds[f"vartime-{name}"] = (
                self._by_window(comb, parameters.comb_table(comb, tuple)) | backends["amd64-adx"]
            )
        return builds

    def protocol_files(self, builds: Mapping[str, Sources]) -> Files:
        """crypto_dh and crypto_sign. Verification interleaves if there is an endomorphism to shorten it."""
        scheme, config = Schnorr(CompressedDivisor(self.surface.group)), curve_config(self.name)
        tables, size, points = (
            BaseTables(self.group, count=4, width=8),
            scheme.encoding.size,
            self.special_points(),
        )
        compress = formats_header(scheme, tables.macros) | shared("genus2/compress.c", "genus2/decompress.h")
        compressing = {name: build | compress for name, build in with_roots(self.field, builds).items()}
        verify = shared("genus2/verify.c", combination="genus2/combination/ladder.h")
        if self.rotation:
            verify |= self.window_code | tables.header(self.comb_entry)
            verify |= shared(combination="genus2/combination/interleaved.h")
        verifying = {name: build | verify for name, build in compressing.items()}
        exchanges = compressed_vectors(scheme.encoding, points)
        dh = dh_files(self.name, config, compressing, exchanges, exchange="compressed", key_bytes=size)
        return dh | sign_files(self.name, config, verifying, schnorr_vectors(scheme, points), key_bytes=size)
