"""Hu, Longa and Xu's curve with j = 0: 4 dimensions from one map of order 12, with their explicit basis."""

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.derive.decomposition import babai
from curvebench_scripts.derive.endomorphisms import (
    Scaling,
    roots_of_unity,
    sextic_twist_map,
)
from curvebench_scripts.derive.lattice import hu_longa_xu_basis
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
    curve = weierstrass_curve("gls4j0p128")
    xi = roots_of_unity(curve.field.p, 3)[1]
    psi = sextic_twist_map(twisting_element("gls4j0p128"), xi**2, period=12)
    maps = [psi, psi.power(2)]
    values = eigenvalues(curve, maps)
    decomposition = babai(curve.order, values, hu_longa_xu_basis(curve.field.p, xi, curve.order, values))
    return WeierstrassQuadFamily("gls4j0p128", curve, decomposition, 1, Comb(curve, teeth=6, spacing=4), maps)


def quad_backend() -> QuadBackend:
    """The four-lane kernels."""
    return family().quad_backend


def files() -> Files:
    """Its directories, with the methods of its paper."""
    curve = family()
    psi = curve.maps[0]
    assert isinstance(psi, Scaling)
    return curve.files(
        {
            "vartime-glv2": vartime_method(curve, [psi.power(3)]),
            "vartime-glv4": vartime_method(curve, curve.maps),
        }
    )
