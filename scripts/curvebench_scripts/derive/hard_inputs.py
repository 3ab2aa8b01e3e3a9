"""Inputs that random tests never meet, by name."""

from collections.abc import Iterable, Mapping, Sequence

from curvebench_scripts.model.group import Group, Point


def hard_scalars(
    order: int, eigenvalues: Sequence[int], extremes: Iterable[int], bits: int = 256
) -> dict[str, int]:
    """Tiny scalars, those around multiples of the order and the eigenvalues, and those with the longest parts."""
    top = (2**bits - 2) // order
    scalars = {f"n = {n}": n for n in (0, 1, 2, 3)}
    centres = {"r": order, f"{top}r": top * order} | {
        f"eigenvalue {j}": e for j, e in enumerate(eigenvalues) if j
    }
    for name, centre in centres.items():
        scalars |= {f"n = {name}{offset:+}".removesuffix("+0"): centre + offset for offset in (-1, 0, 1)}
    scalars |= {
        "n = (r+1)/2": (order + 1) // 2,
        f"n = 2^{bits - 1}": 2 ** (bits - 1),
        f"n = 2^{bits}-1": 2**bits - 1,
    }
    scalars |= {f"extreme scalar {i}": n for i, n in enumerate(extremes)}
    return {name: n for n, name in {n: name for name, n in reversed(scalars.items())}.items()}


def _raw(point: Point) -> bytes:
    return b"".join(map(bytes, point))


def hard_points(group: Group, special: Mapping[str, Point]) -> dict[str, bytes]:
    """The encodings of G, -G and the special points."""
    points = {"G": group.generator, "-G": group.negate(group.generator), **special}
    return {f"P = {name}": _raw(point) for name, point in points.items()}


def invalid_points(group: Group) -> dict[str, bytes]:
    """Encodings that are off the curve, or that would be on it if they were reduced."""
    field, size = group.field, group.field.part_bytes
    valid = _raw(group.generator)
    invalid = {"all zeros": bytes(len(valid)), "all ones": b"\xff" * len(valid)}
    for index, start in enumerate(range(0, len(valid), size)):
        part = int.from_bytes(valid[start : start + size], "little")
        changes = {
            "off by one": part ^ 1,
            "plus p": part + field.p,
            "top bit flipped": part ^ 1 << 8 * size - 1,
        }
        for name, changed in changes.items():
            if changed < 256**size:
                data = valid[:start] + changed.to_bytes(size, "little") + valid[start + size :]
                invalid[f"part {index} {name}"] = data
    return {f"invalid: {name}": data for name, data in invalid.items()}
