"""The variable-time methods that the papers compare, on the assembly of `amd64-adx`."""

from collections.abc import Sequence
from dataclasses import replace

from curvebench_scripts.derive.endomorphisms import Endomorphism
from curvebench_scripts.families.elliptic import EdwardsFamily, EllipticFamily, reduced_decomposition
from curvebench_scripts.protocols.elliptic import arith_folder
from curvebench_scripts.protocols.sign import sign_directory
from curvebench_scripts.tree.backends import cold_kernels
from curvebench_scripts.tree.parameters import parameters_header
from curvebench_scripts.tree.sources import ARITH, Files, Sources, shared


def _along(family: EllipticFamily, maps: Sequence[Endomorphism], **macros: int) -> Sources:
    """What changes in a build when the scalar is split along other maps."""
    if maps != family.maps:
        family = replace(family, maps=maps, decomposition=reduced_decomposition(family.group, maps))
    rounding = shared(rounding=f"rounding/{family.decomposition.rounding}.h")
    return parameters_header(family.macros | macros) | cold_kernels(family.field, family.kernels) | rounding


def vartime_method(
    family: EllipticFamily, maps: Sequence[Endomorphism], method: str = "interleaved"
) -> Sources:
    """group.h with a method of arith/methods for the variable base. The fixed base keeps its comb."""
    loop = Sources({"multiply.c": ARITH / f"methods/{method}.c"})
    headers = shared("methods/interleaved.h", f"{arith_folder(family.group)}/odd_multiples.h")
    return family.builds["amd64-adx"] | _along(family, maps) | loop | headers


def verification_methods(family: EdwardsFamily) -> Files:
    """crypto_sign with Galbraith, Lin and Scott's interleaved verification, with the endomorphism and without."""
    protocols = family.protocols({"amd64-adx": family.builds["amd64-adx"]})
    code, size = protocols.verifying["amd64-adx"], protocols.scheme.encoding.size
    with_map, without = (code | _along(family, maps, VERIFIES_WHOLE_SCALAR=1) for maps in (family.maps, ()))
    builds = {"vartime-glv-int": with_map, "vartime-int": without}
    return {
        path: content
        for name, sources in builds.items()
        for path, content in sign_directory(family.name, name, sources, size).items()
    }
