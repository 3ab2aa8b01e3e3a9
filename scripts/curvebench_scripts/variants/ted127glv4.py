"""Longa and Sica's Edwards curve with a = -1: 4 dimensions."""

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.derive.decomposition import babai
from curvebench_scripts.derive.endomorphisms import (
    EdwardsInvertingGls,
    EdwardsSqrtMinusTwo,
)
from curvebench_scripts.derive.lattice import cornacchia_basis, reduce_basis
from curvebench_scripts.families.elliptic import (
    eigenvalues,
)
from curvebench_scripts.families.lanes import EdwardsQuadFamily
from curvebench_scripts.model.curves import edwards_curve
from curvebench_scripts.tree.quads import QuadBackend
from curvebench_scripts.tree.sources import Files


def family() -> EdwardsQuadFamily:
    """The curve and its method."""
    curve = edwards_curve("ted127glv4")
    sqrt2 = (curve.d + 3) / 2
    maps = [EdwardsSqrtMinusTwo(sqrt2), EdwardsInvertingGls(1 + sqrt2)]
    values = eigenvalues(curve, maps)
    basis = cornacchia_basis(curve.order, values[1], values[2], trace=0, norm=2)
    decomposition = babai(curve.order, values, reduce_basis(basis))
    return EdwardsQuadFamily("ted127glv4", curve, decomposition, 1, Comb(curve, teeth=6, spacing=6), maps)


def quad_backend() -> QuadBackend:
    """The four-lane kernels."""
    return family().quad_backend


def files() -> Files:
    """Its directories."""
    return family().files()
