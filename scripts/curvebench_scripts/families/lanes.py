"""`amd64-avx2` of an elliptic curve: `amd64-adx` with four-lane code in place of comb.c, and maybe more."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.families.elliptic import EdwardsFamily, EllipticFamily, WeierstrassFamily
from curvebench_scripts.formulas.edwards_comb_quad import EdwardsCombQuadFormulas
from curvebench_scripts.formulas.edwards_quad import EdwardsQuadFormulas
from curvebench_scripts.formulas.weierstrass_comb_quad import WeierstrassCombQuadFormulas
from curvebench_scripts.protocols.elliptic import EllipticProtocols
from curvebench_scripts.tree import parameters
from curvebench_scripts.tree.quads import QuadBackend, shared_tables
from curvebench_scripts.tree.sources import ARITH, Sources, shared

COMB_TEETH = 5  # The tables then fit a first-level cache of 32 KB.


@dataclass(frozen=True)
class QuadFamily(EllipticFamily):
    """A family with the comb of arith/comb_lanes.h."""

    @property
    def quad_comb(self) -> Comb:
        """Each of its passes takes a lane."""
        return Comb(self.group, COMB_TEETH, spacing=4)

    @property
    @abstractmethod
    def quad_backend(self) -> QuadBackend:
        """All four-lane kernels."""

    @property
    @abstractmethod
    def lanes_code(self) -> Sources:
        """The hand-written files that call them."""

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
        macros = parameters.parameters_header(self.macros | parameters.comb_macros(self.quad_comb))
        return builds | {"amd64-avx2": builds["amd64-adx"] | macros | self.quad_code}


@dataclass(frozen=True)
class EdwardsQuadFamily(EdwardsFamily, QuadFamily):
    """Over F_p(i) the variable base goes into lanes too, with a table of 8 entries."""

    @property
    def quad_backend(self) -> QuadBackend:
        """All four-lane kernels."""
        formulas = EdwardsQuadFormulas(self.formulas, self.window_bits)
        kernels = EdwardsCombQuadFormulas(self.formulas, COMB_TEETH - 1).kernels + formulas.group_kernels
        return QuadBackend(self.name, self.field, kernels + formulas.loop_kernels * (self.field.degree == 2))

    @property
    def lanes_code(self) -> Sources:
        """comb.c, lanes.h and maybe multiply.c."""
        names = ("comb", "multiply") if self.field.degree == 2 else ("comb",)
        return shared("edwards/lanes.h") | Sources(
            {f"{name}.c": ARITH / f"edwards/{name}_quad.c" for name in names}
        )

    def protocols(self, builds: Mapping[str, Sources]) -> EllipticProtocols:
        """`amd64-avx2` verifies in four lanes too."""
        code = shared(terms="edwards/terms_quad.h")
        return replace(super().protocols(builds), faster_verification={"amd64-avx2": code})


@dataclass(frozen=True)
class WeierstrassQuadFamily(WeierstrassFamily, QuadFamily):
    """The Jacobian formulas are too deep to fill four lanes with one point, so only the comb has them."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.quad_comb.fails_rarely():
            message = f"the additions of the four-lane comb of {self.name} fail too often"
            raise ValueError(message)

    def special_scalars(self) -> dict[str, int]:
        """With those of the four-lane comb."""
        scalars = enumerate(self.quad_comb.exceptional_scalars(in_lanes=True))
        return super().special_scalars() | {f"P + P in the comb in lanes {i}": n for i, n in scalars}

    @property
    def quad_backend(self) -> QuadBackend:
        """All four-lane kernels."""
        return QuadBackend(self.name, self.field, WeierstrassCombQuadFormulas(COMB_TEETH - 1).kernels)

    @property
    def lanes_code(self) -> Sources:
        """comb.c."""
        return Sources({"comb.c": ARITH / "weierstrass/comb_quad.c"})
