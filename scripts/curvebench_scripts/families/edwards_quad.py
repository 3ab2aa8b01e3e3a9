"""`amd64-avx2` of an Edwards curve: `amd64-adx` with four-lane code in place of comb.c and multiply.c."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.families.elliptic import EdwardsFamily
from curvebench_scripts.formulas.edwards_comb_quad import EdwardsCombQuadFormulas
from curvebench_scripts.formulas.edwards_quad import EdwardsQuadFormulas
from curvebench_scripts.protocols.elliptic import EllipticProtocols
from curvebench_scripts.tree import parameters
from curvebench_scripts.tree.quads import QuadBackend, shared_tables
from curvebench_scripts.tree.sources import ARITH, Sources, shared

COMB_TEETH = 5  # The tables then just fit a first-level cache of 32 KB.


@dataclass(frozen=True)
class EdwardsQuadFamily(EdwardsFamily):
    """The variable base goes into lanes only over F_p(i), with a table of 8 entries."""

    @property
    def quad_comb(self) -> Comb:
        """Each of its passes takes a lane."""
        return Comb(self.group, COMB_TEETH, spacing=4)

    @property
    def quad_backend(self) -> QuadBackend:
        """All four-lane kernels."""
        formulas = EdwardsQuadFormulas(self.formulas, self.window_bits)
        kernels = EdwardsCombQuadFormulas(self.formulas, COMB_TEETH - 1).kernels + formulas.group_kernels
        return QuadBackend(self.name, self.field, kernels + formulas.loop_kernels * (self.field.degree == 2))

    @cached_property
    def quad_code(self) -> Sources:
        """The kernels, lanes.h, and comb.c with its table, which needs the macros of `quad_comb`."""
        entries, size = list(map(self.comb_entry, self.quad_comb.points())), 2 ** (COMB_TEETH - 1)
        tables = [entries[start : start + size] for start in range(0, len(entries), size)]
        code = shared("edwards/lanes.h") | Sources({"comb.c": ARITH / "edwards/comb_quad.c"})
        return (
            code
            | shared_tables("comb_table", self.field, tables)
            | self.quad_backend.sources("edwards_kernels")
        )

    @cached_property
    def builds(self) -> dict[str, Sources]:
        """group.h in full, by the name of the implementation."""
        builds = super().builds
        macros = parameters.parameters_header(self.macros | parameters.comb_macros(self.quad_comb))
        code = builds["amd64-adx"] | macros | self.quad_code
        if self.field.degree == 2:
            code |= Sources({"multiply.c": ARITH / "edwards/multiply_quad.c"})
        return builds | {"amd64-avx2": code}

    def protocols(self, builds: Mapping[str, Sources]) -> EllipticProtocols:
        """`amd64-avx2` verifies in four lanes too."""
        code = shared(terms="edwards/terms_quad.h")
        return replace(super().protocols(builds), faster_verification={"amd64-avx2": code})
