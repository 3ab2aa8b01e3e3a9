"""Birkner, Longa and Sica's 256-bit GLV curve."""

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.derive.endomorphisms import (
    cube_root_map,
)
from curvebench_scripts.families.elliptic import (
    reduced_decomposition,
)
from curvebench_scripts.families.lanes import WeierstrassQuadFamily
from curvebench_scripts.families.methods import vartime_method
from curvebench_scripts.model.curves import weierstrass_curve
from curvebench_scripts.tree.quads import QuadBackend
from curvebench_scripts.tree.sources import Files


def family() -> WeierstrassQuadFamily:
    """The curve and its method."""
    curve = weierstrass_curve("glv256b")
    maps = [cube_root_map(curve.field)]
    decomposition = reduced_decomposition(curve, maps)
    return WeierstrassQuadFamily("glv256b", curve, decomposition, 2, Comb(curve, teeth=6, spacing=4), maps)


def quad_backend() -> QuadBackend:
    """The four-lane kernels."""
    return family().quad_backend


def files() -> Files:
    """Its directories, with the methods of its paper."""
    curve = family()
    return curve.files({"vartime-glv2": vartime_method(curve, curve.maps)})
