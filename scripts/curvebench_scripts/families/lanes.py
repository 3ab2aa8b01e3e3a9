"""`amd64-avx2` of an elliptic curve: `amd64-adx` with four-lane code in place of its loops."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.derive.endomorphisms import Scaling
from curvebench_scripts.families.elliptic import EdwardsFamily, EllipticFamily, WeierstrassFamily
from curvebench_scripts.formulas.edwards_comb_quad import EdwardsCombQuadFormulas
from curvebench_scripts.formulas.edwards_quad import INDEX_BITS, EdwardsQuadFormulas
from curvebench_scripts.formulas.weierstrass_comb_quad import WeierstrassCombQuadFormulas
from curvebench_scripts.formulas.weierstrass_quad import WeierstrassQuadFormulas, quad_scaling_map
from curvebench_scripts.kernel.vector.backend import QuadKernel
from curvebench_scripts.model.elliptic import Edwards, Weierstrass
from curvebench_scripts.protocols.elliptic import EllipticProtocols, arith_folder
from curvebench_scripts.tree import parameters
from curvebench_scripts.tree.quads import QuadBackend, shared_tables
from curvebench_scripts.tree.sources import ARITH, Sources, shared

COMB_TEETH = 5  # The tables then fit a first-level cache of 32 KB.


@dataclass(frozen=True)
class QuadFamily(EllipticFamily):
    """A family with the loops of arith/comb_lanes.h, arith/multiply_quad.c and arith/wnaf_lanes.h."""

    has_variable_base: bool = True  # Without one, nothing calls multiply.h's `multiply`.

    @property
    def quad_window_bits(self) -> int:
        """The width that fills the table."""
        return (INDEX_BITS + 1) // len(self.decomposition.basis)

    @property
    def quad_comb(self) -> Comb:
        """Each of its passes takes a lane."""
        return Comb(self.group, COMB_TEETH, spacing=4)

    @property
    @abstractmethod
    def quad_backend(self) -> QuadBackend:
        """All four-lane kernels."""

    @property
    def lanes_code(self) -> Sources:
        """The hand-written files that call them."""
        loops = {"comb.c": ARITH / arith_folder(self.group) / "comb_quad.c"}
        loops |= {"multiply.c": ARITH / "multiply_quad.c"} if self.has_variable_base else {}
        return shared(f"{arith_folder(self.group)}/lanes.h") | Sources(loops)

    @cached_property
    def quad_code(self) -> Sources:
        """Both, and the comb's table, which needs the macros of `quad_comb`."""
        entries, size = list(map(self.comb_entry, self.quad_comb.points())), 2 ** (COMB_TEETH - 1)
        tables = [entries[start : start + size] for start in range(0, len(entries), size)]
        kernels = self.quad_backend.sources("curve_quads")
        return self.lanes_code | shared_tables("comb_table", self.field, tables) | kernels

    @cached_property
    def builds(self) -> dict[str, Sources]:
        """group.h in full, by the name of the implementation."""
        builds = super().builds
        windows = parameters.decomposition_macros(self.decomposition, self.quad_window_bits)
        macros = parameters.parameters_header(self.macros | windows | parameters.comb_macros(self.quad_comb))
        return builds | {"amd64-avx2": builds["amd64-adx"] | macros | self.quad_code}

    def protocols(self, builds: Mapping[str, Sources]) -> EllipticProtocols:
        """`amd64-avx2` verifies in four lanes too."""
        code = shared(terms=f"{arith_folder(self.group)}/terms_quad.h")
        return replace(super().protocols(builds), faster_verification={"amd64-avx2": code})


@dataclass(frozen=True)
class EdwardsQuadFamily(QuadFamily, EdwardsFamily):
    """Extended coordinates in the lanes."""

    group: Edwards

    @property
    def quad_backend(self) -> QuadBackend:
        """All four-lane kernels."""
        formulas = EdwardsQuadFormulas(self.formulas, self.quad_window_bits)
        kernels = EdwardsCombQuadFormulas(self.formulas, COMB_TEETH - 1).kernels + formulas.group_kernels
        return QuadBackend(self.name, self.field, kernels + formulas.loop_kernels * self.has_variable_base)


@dataclass(frozen=True)
class WeierstrassQuadFamily(QuadFamily, WeierstrassFamily):
    """Homogeneous coordinates in the lanes: their formulas are longer than the Jacobian ones, but less deep."""

    group: Weierstrass

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.quad_comb.fails_rarely():
            message = f"an addition in the four-lane comb of {self.name} can fail"
            raise ValueError(message)

    def special_scalars(self) -> dict[str, int]:
        """With those of the four-lane comb."""
        scalars = enumerate(self.quad_comb.exceptional_scalars(in_lanes=True))
        return super().special_scalars() | {f"P + P in the comb in lanes {i}": n for i, n in scalars}

    @property
    def quad_backend(self) -> QuadBackend:
        """All four-lane kernels."""
        kernels = WeierstrassCombQuadFormulas(COMB_TEETH - 1).kernels
        kernels += WeierstrassQuadFormulas(parameters.pair(self.group.b), self.quad_window_bits).kernels
        for name, m in zip(("quad_first_map", "quad_second_map"), self.maps, strict=False):
            assert isinstance(m, Scaling)
            formula = quad_scaling_map(parameters.pair(m.cx), parameters.pair(m.cy), conjugates=m.conjugates)
            kernels.append(QuadKernel(formula, rename=name))
        return QuadBackend(self.name, self.field, kernels)
