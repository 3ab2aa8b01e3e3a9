"""Birkner, Longa and Sica's curve with j = 0: GLV and GLS combined, 4 dimensions."""

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.derive.decomposition import babai
from curvebench_scripts.derive.endomorphisms import (
    cube_root_map,
    sextic_twist_map,
)
from curvebench_scripts.derive.lattice import cornacchia_basis, reduce_basis
from curvebench_scripts.families.elliptic import (
    eigenvalues,
)
from curvebench_scripts.families.lanes import WeierstrassQuadFamily
from curvebench_scripts.families.methods import vartime_method
from curvebench_scripts.model.curves import twisting_element, weierstrass_curve
from curvebench_scripts.tree.quads import QuadBackend
from curvebench_scripts.tree.sources import Files


def family() -> WeierstrassQuadFamily:
    """The curve and its method."""
    curve = weierstrass_curve("gls4j0p127")
    maps = [cube_root_map(curve.field), sextic_twist_map(twisting_element("gls4j0p127"), 1, period=4)]
    values = eigenvalues(curve, maps)
    basis = cornacchia_basis(curve.order, values[1], values[2], trace=-1, norm=1)
    decomposition = babai(curve.order, values, reduce_basis(basis))
    return WeierstrassQuadFamily("gls4j0p127", curve, decomposition, 1, Comb(curve, teeth=6, spacing=4), maps)


def quad_backend() -> QuadBackend:
    """The four-lane kernels."""
    return family().quad_backend


def files() -> Files:
    """Its directories, with the methods of its paper."""
    curve = family()
    return curve.files(
        {"vartime-wnaf": vartime_method(curve, ()), "vartime-glv4": vartime_method(curve, curve.maps)}
    )
