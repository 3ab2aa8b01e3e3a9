"""Hu, Longa and Xu's twisted Edwards curve: 2 dimensions."""

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.derive.endomorphisms import (
    edwards_gls_map,
)
from curvebench_scripts.families.elliptic import (
    reduced_decomposition,
)
from curvebench_scripts.families.lanes import EdwardsQuadFamily
from curvebench_scripts.families.methods import vartime_method
from curvebench_scripts.model.curves import edwards_curve, twisting_element
from curvebench_scripts.tree.quads import QuadBackend
from curvebench_scripts.tree.sources import Files


def family() -> EdwardsQuadFamily:
    """The curve and its method."""
    curve = edwards_curve("ted1271gls")
    maps = [edwards_gls_map(twisting_element("ted1271gls"))]
    decomposition = reduced_decomposition(curve, maps)
    return EdwardsQuadFamily("ted1271gls", curve, decomposition, 2, Comb(curve, teeth=6, spacing=6), maps)


def quad_backend() -> QuadBackend:
    """The four-lane kernels."""
    return family().quad_backend


def files() -> Files:
    """Its directories, with the methods of its paper."""
    curve = family()
    return curve.files({"vartime-glv2": vartime_method(curve, curve.maps)})
