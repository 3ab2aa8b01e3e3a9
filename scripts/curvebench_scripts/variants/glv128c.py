"""The Jacobian of y^2 = x^5 + 7^10. Its paper's method is GLV in 4 dimensions, from (x, y) -> (zeta x, y)."""

from dataclasses import dataclass

from curvebench_scripts.derive.decomposition import babai
from curvebench_scripts.derive.endomorphisms import Endomorphism, roots_of_unity
from curvebench_scripts.derive.lattice import reduced_kernel
from curvebench_scripts.families.genus2 import Genus2Family
from curvebench_scripts.families.surface import Surface
from curvebench_scripts.formulas.jacobian import FifthRootMap
from curvebench_scripts.model.group import Point
from curvebench_scripts.tree.quads import QuadBackend
from curvebench_scripts.tree.sources import Files

SURFACE = Surface("glv128c")


@dataclass(frozen=True)
class _Rotation(Endomorphism):
    zeta: int

    def __call__(self, point: Point) -> Point:
        q, r, s, t = point
        return q * self.zeta, r * self.zeta**2, s * self.zeta**4, t

    def candidates(self, order: int) -> list[int]:
        return roots_of_unity(order, 5)


def family() -> Genus2Family:
    """The group and its methods."""
    group, p = SURFACE.group, SURFACE.field.p
    zeta = roots_of_unity(p, 5)[1]
    eigenvalue = _Rotation(zeta).eigenvalue(group)
    values = [pow(eigenvalue, power, group.order) for power in range(4)]
    decomposition = babai(group.order, values, reduced_kernel(group.order, values))
    rotation = FifthRootMap((zeta, zeta**2 % p, zeta**4 % p))
    return Genus2Family(SURFACE.name, group, decomposition, 5, SURFACE.comb, SURFACE, "glv4", rotation)


def quad_backend() -> QuadBackend:
    """The four-lane kernels."""
    return SURFACE.quad_backend


def files() -> Files:
    """Its directories."""
    return family().files()
