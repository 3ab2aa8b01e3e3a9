"""Key exchange and signatures on the builds of an elliptic curve."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from curvebench_scripts.kernel.portable import words_initializer
from curvebench_scripts.model.compression import SignedCoordinate
from curvebench_scripts.model.curves import curve_config
from curvebench_scripts.model.elliptic import Edwards, EllipticCurve, Weierstrass
from curvebench_scripts.model.field import Fq
from curvebench_scripts.model.group import Point
from curvebench_scripts.model.protocols import Schnorr
from curvebench_scripts.protocols.dh import compressed_vectors, dh_files
from curvebench_scripts.protocols.roots import with_roots
from curvebench_scripts.protocols.sign import BaseTables, formats_header, schnorr_vectors, sign_files
from curvebench_scripts.tree.parameters import Macros, braces, fe_initializer, kernel_field
from curvebench_scripts.tree.sources import Files, Sources, shared

BASE_TABLE_BITS = 8  # 256 entries in all. Twice as many would save 1% of a verification.


def arith_folder(curve: EllipticCurve) -> str:
    """Where in arith/ the code for its shape is."""
    return "edwards" if isinstance(curve, Edwards) else "weierstrass"


def coefficient_macros(curve: EllipticCurve) -> Macros:
    """What decompression reads."""
    if isinstance(curve, Edwards):
        return {"CURVE_A": fe_initializer(curve.a), "CURVE_D": fe_initializer(curve.d)}
    assert isinstance(curve, Weierstrass)
    return {"CURVE_B": fe_initializer(curve.b)}


@dataclass(frozen=True)
class EllipticProtocols:
    """`builds` supply group.h and multiply.h along maps with these `eigenvalues`; `points` are hard but valid keys."""

    name: str
    curve: EllipticCurve
    builds: Mapping[str, Sources]
    eigenvalues: Sequence[int]
    comb_entry: Callable[[Point], Iterable[Fq]]
    points: Mapping[str, Point]
    clamps: bool = False
    faster_verification: Mapping[str, Sources] = field(default_factory=dict)  # By the name of the build.

    @cached_property
    def scheme(self) -> Schnorr:
        """The model."""
        return Schnorr(SignedCoordinate(self.curve), self.clamps)

    @property
    def tables(self) -> BaseTables:
        """Slices as long as the other scalars of a verification. Edwards curves halve theirs, up to 4 parts."""
        count = min(4, len(self.eigenvalues) * (2 if isinstance(self.curve, Edwards) else 1))
        return BaseTables(self.curve, count, BASE_TABLE_BITS + 3 - count.bit_length())

    def _shared(self, *names: str) -> Sources:
        return shared(*(f"{arith_folder(self.curve)}/{name}" for name in names))

    @property
    def _macros(self) -> Macros:
        macros, order = coefficient_macros(self.curve) | self.tables.macros, self.curve.order
        if isinstance(self.curve, Edwards) and len(self.eigenvalues) == 2:
            assert (self.eigenvalues[1] ** 2 + 1) % order == 0, "arith/halve_gaussian.h needs a GLS map"
            signed = (braces(words_initializer(n, 4) for n in (e, order - e)) for e in self.eigenvalues)
            macros["SIGNED_EIGENVALUES"] = braces(signed)
        return macros

    @cached_property
    def compressing(self) -> dict[str, Sources]:
        """The builds with compress.h."""
        formats = formats_header(self.scheme, self._macros)
        code = formats | self._shared("compress.c", "decompress.h")
        rooted = with_roots(kernel_field(self.curve.field), self.builds)
        return {name: build | code for name, build in rooted.items()}

    @cached_property
    def verifying(self) -> dict[str, Sources]:
        """The builds with verify.h too."""
        code = self._shared("verify.c", "odd_multiples.h", "terms.h")
        code |= self.tables.header(self.comb_entry)
        return {
            name: build | code | self.faster_verification.get(name, Sources())
            for name, build in self.compressing.items()
        }

    def dh_files(self) -> Files:
        """crypto_dh/NAME."""
        encoding, config = self.scheme.encoding, curve_config(self.name)
        vectors = compressed_vectors(encoding, self.points)
        return dh_files(
            self.name, config, self.compressing, vectors, exchange="compressed", key_bytes=encoding.size
        )

    def sign_files(self) -> Files:
        """crypto_sign/NAME."""
        vectors, size = schnorr_vectors(self.scheme, self.points), self.scheme.encoding.size
        return sign_files(self.name, curve_config(self.name), self.verifying, vectors, key_bytes=size)
