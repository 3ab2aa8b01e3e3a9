"""eBACS's crypto_dh/gls1271, which has a base point and a format of its own: see arith/exchange/inverted.h."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from curvebench_scripts.families.elliptic import EdwardsFamily
from curvebench_scripts.kernel.portable import words_initializer
from curvebench_scripts.model.curves import curve_config, parse_element
from curvebench_scripts.model.elliptic import Edwards
from curvebench_scripts.model.group import Point
from curvebench_scripts.model.protocols import big_endian, inverted_secret
from curvebench_scripts.protocols.dh import dh_files
from curvebench_scripts.protocols.elliptic import coefficient_macros
from curvebench_scripts.protocols.roots import with_roots
from curvebench_scripts.tree.sources import Files, c_source, defines, shared, vector


@dataclass(frozen=True)
class _Rebased(Edwards):
    base: Point = ()

    @property
    def generator(self) -> Point:
        return self.base


def _vectors(curve: Edwards, eigenvalue: int, lattice_row: tuple[int, ...]) -> Iterator[dict[str, object]]:
    field, p = curve.field, curve.field.p
    small = {n: field(n, 1) for n in range(2, 64)}
    lifts = {n: ((x**2 - curve.a) / (x**2 - curve.d)).sqrt() is not None for n, x in small.items()}
    valid, on_twist = (next(n for n in small if lifts[n] == wanted) for wanted in (True, False))
    keys = {
        "pk = the base point": big_endian(1 / curve.generator[0]),
        "pk = small X": big_endian(small[valid]),
        "invalid: X = 0, of order 2": bytes(32),
        "invalid: on the twist": big_endian(small[on_twist]),
        "invalid: real part plus p": ((valid + p) << 128 | 1).to_bytes(32, "big"),
        "invalid: imaginary part plus p": (valid << 128 | p + 1).to_bytes(32, "big"),
        "invalid: all ones": b"\xff" * 32,
    }
    halves = {"0": (0, 0), "1": (1, 0), "lambda": (0, 1), "all ones": (2**128 - 1,) * 2, "r": lattice_row}
    cases = {name: (pk, bytes(range(32))) for name, pk in keys.items()}
    for name, (k0, k1) in halves.items():
        cases[f"sk = {name}"] = keys["pk = the base point"], (k0 << 128 | k1).to_bytes(32, "big")
    for name, inputs in cases.items():
        yield vector(name, "crypto_dh", inputs, inverted_secret(curve, eigenvalue, *inputs), 32)


def inverted_dh_files(family: EdwardsFamily) -> Files:
    """The primitive, on the family's builds with a comb for the format's base point."""
    config, old = curve_config(family.name), family.group
    base = tuple(1 / parse_element(old.field, value) for value in config["dh_inverted_base"])
    curve = _Rebased(old.field, old.order, old.cofactor, old.clearing, old.a, old.d, base=base)
    builds = replace(family, group=curve, comb=replace(family.comb, group=curve)).builds
    eigenvalue = family.decomposition.eigenvalues[1]
    macros = coefficient_macros(curve) | {"EIGENVALUE": words_initializer(eigenvalue, 4)}
    formats = c_source("formats.h", defines(macros)) | shared(result="exchange/inverted_result.h")
    builds = {name: build | formats for name, build in with_roots(family.field, builds).items()}
    row = next(tuple(map(abs, row)) for row in family.decomposition.basis if row[0] * row[1] > 0)
    vectors = _vectors(curve, eigenvalue, row)
    return dh_files(family.name, config, builds, vectors, exchange="inverted", key_bytes=32)
