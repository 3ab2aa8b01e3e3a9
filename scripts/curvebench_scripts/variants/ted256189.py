"""The comparison curve, without an endomorphism."""

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.families.elliptic import (
    EdwardsFamily,
    reduced_decomposition,
)
from curvebench_scripts.families.methods import vartime_method
from curvebench_scripts.model.curves import edwards_curve
from curvebench_scripts.tree.sources import Files


def family() -> EdwardsFamily:
    """The curve and its method."""
    curve = edwards_curve("ted256189")
    maps = ()
    decomposition = reduced_decomposition(curve, maps)
    return EdwardsFamily("ted256189", curve, decomposition, 5, Comb(curve, teeth=6, spacing=4), maps)


def files() -> Files:
    """Its directories, with the methods of its paper."""
    curve = family()
    return curve.files({"vartime-sliding": vartime_method(curve, ())})
