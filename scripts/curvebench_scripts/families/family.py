"""A group with a decomposition and a comb, and the directories that are built on it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.derive.decomposition import Decomposition
from curvebench_scripts.derive.hard_inputs import hard_points, hard_scalars, invalid_points
from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.formula import Kernel
from curvebench_scripts.model.curves import curve_config
from curvebench_scripts.model.field import Fq
from curvebench_scripts.model.group import Group, Point
from curvebench_scripts.tree import parameters
from curvebench_scripts.tree.backends import scalar_backends
from curvebench_scripts.tree.sources import Files, Sources, implementation, primitive, shared, vector


def scalarmult_directories(
    name: str, builds: Mapping[str, Sources], point_bytes: int, scalar_bytes: int = 32
) -> Files:
    """The scalarmult adapter on each build of a group."""
    sizes = {"BYTES": point_bytes, "SCALARBYTES": scalar_bytes}
    files: Files = {}
    for build, sources in builds.items():
        path, is_constant_time = f"crypto_scalarmult/{name}/{build}", not build.startswith("vartime-")
        files |= implementation(path, sources | shared("scalarmult.c"), sizes, constant_time=is_constant_time)
    return files


@dataclass(frozen=True)
class Family(ABC):
    """The group of configs/curves/NAME.toml, multiplied by arith/multiply.c and arith/comb.c."""

    name: str
    group: Group
    decomposition: Decomposition
    window_bits: int
    comb: Comb

    @property
    def field(self) -> PrimeField:
        """The field of the kernels."""
        return parameters.kernel_field(self.group.field)

    @property
    @abstractmethod
    def kernels(self) -> list[Kernel]:
        """All that kernels.h declares."""

    @property
    @abstractmethod
    def group_code(self) -> Sources:
        """The hand-written curve.h and the code behind group.h."""

    @abstractmethod
    def comb_entry(self, point: Point) -> Iterable[Fq]:
        """A point as the C type `comb_entry`."""

    def special_points(self) -> dict[str, Point]:
        """Valid points that an implementation might mishandle, by name."""
        return {}

    def special_scalars(self) -> dict[str, int]:
        """Scalars that this family's formulas might mishandle, by name."""
        return {}

    @property
    def macros(self) -> parameters.Macros:
        """The contents of parameters.h."""
        splitting = parameters.decomposition_macros(self.decomposition, self.window_bits)
        return parameters.group_macros(self.group) | splitting | parameters.comb_macros(self.comb)

    @cached_property
    def common(self) -> Sources:
        """What every back end needs."""
        table = parameters.comb_table(self.comb, self.comb_entry)
        loops = shared(
            "multiply.c", "decompose.c", "comb.c", rounding=f"rounding/{self.decomposition.rounding}.h"
        )
        return (
            parameters.parameters_header(self.macros) | table | loops | shared("affine.c") | self.group_code
        )

    @cached_property
    def builds(self) -> dict[str, Sources]:
        """group.h in full, by the name of the implementation."""
        return {name: self.common | code for name, code in scalar_backends(self.field, self.kernels).items()}

    def vectors(self) -> Iterator[dict[str, object]]:
        """Hard and invalid inputs, with the model's answers."""
        group, size = self.group, self.group.point_bytes
        extremes = curve_config(self.name).get("reference", {}).get("extreme_scalars", [])
        scalars = (
            hard_scalars(group.order, self.decomposition.eigenvalues, map(int, extremes))
            | self.special_scalars()
        )
        logarithm, ordinary = pow(3, 200, group.order), pow(7, 200, group.order).to_bytes(32, "little")
        point = b"".join(map(bytes, group.multiply_base(logarithm)))
        for name, scalar in scalars.items():
            n, product = (
                scalar.to_bytes(32, "little"),
                group.multiply_base(scalar * logarithm * group.clearing),
            )
            yield vector(name, "crypto_scalarmult", (n, point), group.encode(product), size)
            yield vector(name, "crypto_scalarmult_base", (n,), group.scalarmult_base(n), size)
        for name, data in (hard_points(group, self.special_points()) | invalid_points(group)).items():
            yield vector(name, "crypto_scalarmult", (ordinary, data), group.scalarmult(ordinary, data), size)

    def protocol_files(self, builds: Mapping[str, Sources]) -> Files:
        """crypto_dh and crypto_sign on these builds, where the group has them."""
        return {}

    def files(self, more_builds: Mapping[str, Sources] | None = None) -> Files:
        """The primitive with all its implementations."""
        builds = self.builds | dict(more_builds or {})
        files = primitive(f"crypto_scalarmult/{self.name}", curve_config(self.name), self.vectors())
        files |= scalarmult_directories(self.name, builds, self.group.point_bytes)
        return files | self.protocol_files(builds)
