"""Müller's method at 128-bit security. With trace 1, Phi^2 = Phi - 4 spans the same ring as Phi, so it is the radix."""

from curvebench_scripts.derive.comb import Comb
from curvebench_scripts.families.frobenius import FrobeniusFamily
from curvebench_scripts.model.binary import SlopeBit
from curvebench_scripts.model.curves import curve_config
from curvebench_scripts.model.frobenius import subfield_curve
from curvebench_scripts.protocols.dh import compressed_vectors, dh_files
from curvebench_scripts.tree.carryless import CarrylessBackend
from curvebench_scripts.tree.sources import Files, c_source, shared

NAME = "frob128"


def family() -> FrobeniusFamily:
    """The curve and its method."""
    curve = subfield_curve(NAME)
    comb = Comb(curve, teeth=5, spacing=6)
    return FrobeniusFamily(NAME, curve_config(NAME), curve, comb, leaps=(144, 138, 69, 34), power=2, rows=2)


def carryless_backend() -> CarrylessBackend:
    """For `tune`."""
    return family().backend()


def files() -> Files:
    """Its directories."""
    group = family()
    encoding = SlopeBit(group.curve)
    formats = c_source("formats.h", [f"#define COMPRESSED_BYTES {encoding.size}"])
    compression = shared("binary/compress.c") | formats | group.quadratic_solver()
    builds = {name: sources | compression for name, sources in group.builds.items()}
    points = {name: point for name, (point, _) in group.hard_points().items()}
    vectors = compressed_vectors(encoding, points, group.scalar_bytes)
    sizes = {"key_bytes": encoding.size, "scalar_bytes": group.scalar_bytes}
    return group.files() | dh_files(NAME, group.config, builds, vectors, exchange="compressed", **sizes)
