"""The tables of profile."""

from collections.abc import Iterator, Sequence

from curvebench.results import Row
from curvebench_reports.document import Block, Document, Heading, Table, table
from curvebench_reports.labels import COUNTERS, compiler_labels, marked_path, path

_LEAST_SHARE = 0.002  # of a function that gets a line
_HOT_INSTRUCTIONS = 8


def _functions(rows: Sequence[Row]) -> Table:
    lines = [
        (f"{row['share']:.1%}", f"{row['share_cycles']:,.0f}", row["function"], row["library"])
        for row in rows
        if row["share"] >= _LEAST_SHARE
    ]
    if rest := [row for row in rows if row["share"] < _LEAST_SHARE]:
        share, cycles = (sum(row[key] for row in rest) for key in ("share", "share_cycles"))
        lines.append((f"{share:.1%}", f"{cycles:,.0f}", f"({len(rest)} more)", None))
    return table(("share", "cycles", "function", "library"), lines, right=[0, 1])


def _instructions(rows: Sequence[Row], whole: bool) -> Table:
    hottest = sorted((row for row in rows if row["samples"]), key=lambda row: -row["samples"])
    lines = [
        (
            f"{row['share']:.2%}" if row["samples"] else "",
            f"+{row['address'] - rows[0]['address']:#x}",
            row["instruction"],
        )
        for row in (rows if whole else hottest[:_HOT_INSTRUCTIONS])
    ]
    title = f"{rows[0]['function']}: {'all' if whole else 'the hottest of'} {len(rows)} instructions"
    return table(("share", "offset", "instruction"), lines, [0, 1], title)


def _heading(rows: Sequence[Row], compiler: str) -> Heading:
    row = rows[0]
    metric = row["metric"] if row["bytes"] is None else f"{row['metric']} {row['bytes']}B"
    samples = sum(line["samples"] for line in rows)
    counted = [
        f"{value:,} {key.replace('_', ' ')}"
        for key, value in row.items()
        if key.endswith(("_per_call", "_per_cycle"))
    ]
    name = ", ".join(filter(None, (marked_path(row), compiler, metric)))
    lines = [
        f"{name}: {row['cycles']:,.0f} {COUNTERS[row['counter']]}",
        f"{samples:,} samples of {row['event']}"
        + ("" if counted else "; no hardware counters here, so no instructions per cycle and no misses"),
        *counted,
    ]
    return Heading(lines[0], lines[1:])


def _profile(rows: Sequence[Row], compiler: str, whole_functions: bool) -> Iterator[Block]:
    functions = [row for row in rows if row["address"] is None]
    yield _heading(functions, compiler)
    yield _functions(functions)
    annotated: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        if row["address"] is not None:
            annotated.setdefault((row["function"], row["library"]), []).append(row)
    yield from (_instructions(lines, whole_functions) for lines in annotated.values())


def profiles(rows: list[Row], whole_functions: bool = False) -> Document:
    labels = compiler_labels(rows)
    groups: dict[tuple[object, ...], list[Row]] = {}
    for row in rows:
        if row["status"] == "ok":
            groups.setdefault((path(row), row["compiler"], row["metric"], row["bytes"]), []).append(row)
    parts = [
        part for own in groups.values() for part in _profile(own, labels[own[0]["compiler"]], whole_functions)
    ]
    faults = [(path(r), labels[r["compiler"]], r["status"], r["reason"]) for r in rows if r["status"] != "ok"]
    if faults:
        parts.append(table(("implementation", "compiler", "status", "reason"), faults))
    return parts
