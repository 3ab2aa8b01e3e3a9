"""The comparison curve, without an endomorphism."""

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.families.elliptic import (
    reduced_decomposition,
)
from curvebench_scripts.families.lanes import EdwardsQuadFamily
from curvebench_scripts.families.methods import vartime_method
from curvebench_scripts.model.curves import edwards_curve
from curvebench_scripts.tree.quads import QuadBackend
from curvebench_scripts.tree.sources import Files


def family() -> EdwardsQuadFamily:
    """The curve and its method."""
    curve = edwards_curve("ted256189")
    maps = ()
    decomposition = reduced_decomposition(curve, maps)
    return EdwardsQuadFamily("ted256189", curve, decomposition, 5, Comb(curve, teeth=6, spacing=4), maps)


def quad_backend() -> QuadBackend:
    """The four-lane kernels."""
    return family().quad_backend


def files() -> Files:
    """Its directories, with the methods of its paper."""
    curve = family()
    return curve.files({"vartime-sliding": vartime_method(curve, ())})
