"""The Jacobian of Gaudry and Schost's curve. Its paper's method is a signed sliding window of 5 bits."""

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.derive.decomposition import babai
from curvebench_scripts.families.genus2 import Genus2Family
from curvebench_scripts.families.surface import Surface
from curvebench_scripts.tree.quads import QuadBackend
from curvebench_scripts.tree.sources import Files

SURFACE = Surface("jac1271")


def family() -> Genus2Family:
    """The group and its methods."""
    group = SURFACE.group
    whole = babai(group.order, [1], ((group.order,),))
    combs = [("comb1k", Comb(group, teeth=5, spacing=50)), ("comb256k", Comb(group, teeth=8, spacing=1))]
    return Genus2Family(SURFACE.name, group, whole, 5, SURFACE.comb, SURFACE, "window5", other_combs=combs)


def quad_backend() -> QuadBackend:
    """The four-lane kernels."""
    return SURFACE.quad_backend


def files() -> Files:
    """Its directories."""
    return family().files()
