"""The words for a row's facts, the same in every table and plot."""

from collections.abc import Iterable
from functools import cache

from curvebench.results import Row

Column = tuple[str, int | None]  # a metric and a message length

# A 254-bit group with a few automorphisms has 123 to 127 bits, and is what "128-bit" means in practice.
_LEAST_BITS_OF_128_CLASS = 120
COUNTERS = {
    "rdpmc": "core cycles, from the hardware counter",
    "calibrated-tsc": "core cycles, from calibrated time-stamp ticks",
    "calibrated-clock": "core cycles, from a calibrated clock",
    "tsc": "time-stamp ticks, NOT core cycles",
    "clock": "nanoseconds, NOT core cycles",
}
# By a part of the name that SUPERCOP gives its counter.
_SUPERCOP_COUNTERS = {
    "pmc": "core cycles",
    "perfevent": "core cycles",
    "tsc": "time-stamp ticks, NOT core cycles",
    "": "ticks, which may not be core cycles",
}


def counter_meaning(counter: str) -> str:
    imported = next(meaning for part, meaning in _SUPERCOP_COUNTERS.items() if part in counter)
    return COUNTERS.get(counter, f"{imported}, from SUPERCOP's counter {counter}")


@cache
def unit(counter: str) -> str:
    """Figures in different units never share a table or an axis."""
    return counter_meaning(counter).partition(", from ")[0]


def machine(row: Row) -> str:
    return f"{row['host']} ({row.get('cpu') or 'CPU unknown'})"


def is_weak(row: Row) -> bool:
    return (row.get("security_bits") or _LEAST_BITS_OF_128_CLASS) < _LEAST_BITS_OF_128_CLASS


def marked(name: str, row: Row) -> str:
    """A curve below the 128-bit class carries its level wherever it is named."""
    return f"{name} ({row['security_bits']}-bit)" if is_weak(row) else name


def path(row: Row) -> str:
    return f"{row['operation']}/{row['primitive']}/{row['implementation']}"


def marked_path(row: Row) -> str:
    return marked(path(row), row)


def column_name(column: Column) -> str:
    metric, length = column
    return metric if length is None else f"{metric} {length}B"


def public_bytes(row: Row) -> int | None:
    """A public key, or the point of a scalar multiplication."""
    return row.get("outputbytes" if row["operation"] == "crypto_scalarmult" else "publickeybytes")


def compiler_labels(rows: Iterable[Row]) -> dict[str, str]:
    """The compiler and its -O flag, and any flags that tell such lines apart; nothing if there is only one."""
    lines = dict.fromkeys(row["compiler"] for row in rows)
    if len(lines) < 2:
        return dict.fromkeys(lines, "")
    alike: dict[tuple[str, ...], list[str]] = {}
    for line in lines:
        words = line.split()
        alike.setdefault((*words[:1], *(word for word in words if word.startswith("-O"))), []).append(line)
    labels: dict[str, str] = {}
    for stem, group in alike.items():
        shared = set.intersection(*(set(line.split()) for line in group))
        short = [" ".join([*stem, *(word for word in line.split() if word not in shared)]) for line in group]
        labels |= dict(zip(group, short if len(set(short)) == len(group) else group, strict=True))
    return labels
