"""Galbraith, Lin and Scott's Edwards curve: 2 dimensions."""

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.derive.endomorphisms import (
    edwards_gls_map,
)
from curvebench_scripts.families.elliptic import (
    reduced_decomposition,
)
from curvebench_scripts.families.lanes import EdwardsQuadFamily
from curvebench_scripts.families.methods import vartime_method, verification_methods
from curvebench_scripts.model.curves import edwards_curve, twisting_element
from curvebench_scripts.protocols.inverted import inverted_dh_files
from curvebench_scripts.tree.quads import QuadBackend
from curvebench_scripts.tree.sources import Files


def family() -> EdwardsQuadFamily:
    """The curve and its method."""
    curve = edwards_curve("gls1271")
    maps = [edwards_gls_map(twisting_element("gls1271"))]
    decomposition = reduced_decomposition(curve, maps)
    return EdwardsQuadFamily("gls1271", curve, decomposition, 2, Comb(curve, teeth=6, spacing=6), maps)


def quad_backend() -> QuadBackend:
    """The four-lane kernels."""
    return family().quad_backend


def files() -> Files:
    """Its directories, with the methods of its paper."""
    curve = family()
    methods = {
        "vartime-sliding": vartime_method(curve, ()),
        "vartime-glv-jsf": vartime_method(curve, curve.maps, "joint_sparse"),
        "vartime-glv-int": vartime_method(curve, curve.maps),
    }
    return curve.files(methods) | inverted_dh_files(curve) | verification_methods(curve)
