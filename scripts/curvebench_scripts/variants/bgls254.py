"""GLS254: the GLS method in characteristic 2."""

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.families.binary import BinaryGlsFamily
from curvebench_scripts.model.binary import binary_gls_curve
from curvebench_scripts.model.curves import curve_config
from curvebench_scripts.protocols.dh import dh_files, plain_vectors
from curvebench_scripts.tree.carryless import CarrylessBackend
from curvebench_scripts.tree.sources import Files

NAME = "bgls254"


def family() -> BinaryGlsFamily:
    """The curve and its method."""
    curve = binary_gls_curve(NAME)
    return BinaryGlsFamily(
        NAME, curve_config(NAME), curve, Comb(curve, teeth=5, spacing=3), leaps=(63, 21), inversion_block=21
    )


def carryless_backend() -> CarrylessBackend:
    """For `tune`."""
    return family().backend()


def files() -> Files:
    """Its directories."""
    group = family()
    vectors = plain_vectors(group.vectors)
    return group.files() | dh_files(NAME, group.config, group.builds, vectors, exchange="plain", key_bytes=32)
