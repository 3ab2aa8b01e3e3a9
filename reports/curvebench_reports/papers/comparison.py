"""Sets our figures beside a published table, and judges its claims."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from math import log

from curvebench.results import Row
from curvebench_reports.document import Document, Heading, Notes
from curvebench_reports.document import table as laid_out
from curvebench_reports.labels import marked
from curvebench_reports.papers.published import PublishedRow, PublishedTable

_SHARE_THAT_HOLDS = 0.75  # Of the claimed gain, on a logarithmic scale.


@dataclass(frozen=True)
class Ours:
    """What we found for one published row."""

    cycles: float | None = None
    threads: int = 1
    operations: Mapping[str, float] = field(default_factory=dict)
    security_bits: int | None = None
    missing: str = ""  # Why there are no cycles.


def verdict(claimed: list[float], measured: float) -> str:
    """Against the most modest of the claimed ratios."""
    modest = min(claimed, key=lambda ratio: abs(log(ratio)))
    if min(claimed) <= 1 <= max(claimed):
        return "no claim"
    share = log(measured) / log(modest)
    return "holds" if share >= _SHARE_THAT_HOLDS else "weaker" if share > 0 else "no longer holds"


def _spelled(operations: Mapping[str, float], weights: Mapping[str, float]) -> str | None:
    return " + ".join(f"{operations[unit]:.0f}{unit}" for unit in weights if operations.get(unit)) or None


def _counts(table: PublishedTable, row: PublishedRow, ours: Ours) -> Row:
    counted = row.modelled or ours.operations
    theirs, own = (
        sum(c.get(unit, 0) * weight for unit, weight in table.weights.items())
        for c in (row.operations, counted)
    )
    return {
        "their_operations": _spelled(row.operations, table.weights),
        "our_operations": _spelled(counted, table.weights),
        "operations_ratio": round(own / theirs, 3) if own and theirs else None,
    }


def _claim(row: PublishedRow, base: PublishedRow, found: Mapping[str, Ours]) -> Row:
    claimed = [own / other for own, other in zip(row.figures, base.figures, strict=False) if own and other]
    ours, baseline = found[row.label], found[base.label]
    measured = ours.cycles / baseline.cycles if ours.cycles and baseline.cycles else None
    judged = verdict(claimed, measured) if measured else None
    return {
        "against": base.label,
        "claimed_low": round(min(claimed), 3),
        "claimed_high": round(max(claimed), 3),
        "measured_ratio": measured and round(measured, 3),
        "verdict": judged if ours.threads == row.threads else f"needs {row.threads} cores",
    }


def compare(table: PublishedTable, found: Mapping[str, Ours]) -> Iterator[Row]:
    """One flat row for each published row and each row that it is compared with. `found` is by label."""
    by_label = {row.label: row for row in table.rows}
    no_claim = dict.fromkeys(("against", "claimed_low", "claimed_high", "measured_ratio", "verdict"))
    for row in table.rows:
        ours = found[row.label]
        figures = zip(table.machines, row.figures, strict=False)
        head = {
            "paper": table.paper,
            "table": table.caption,
            "method": row.label,
            "their_figures": "; ".join(f"{figure:,} on {machine}" for machine, figure in figures if figure)
            or None,
            "their_unit": table.unit,
            "implementation": row.ours or None,
            "security_bits": ours.security_bits,
            "cycles": ours.cycles and round(ours.cycles),
            "threads": ours.threads,
        }
        tail = _counts(table, row, ours) | {"note": " ".join(filter(None, (ours.missing, row.note))) or None}
        for claim in [_claim(row, by_label[label], found) for label in row.against] or [no_claim]:
            yield head | claim | tail


def _number(value: float | None, form: str) -> str:
    return format(value, form) if value else ""


def _section(table: PublishedTable, rows: list[Row]) -> Document:
    figures, claims, counts, notes = [], [], [], []
    firsts = (next(group) for _, group in groupby(rows, key=lambda row: row["method"]))
    for published, row in zip(table.rows, firsts, strict=True):
        theirs = [_number(figure, ",") for figure in published.figures or [0] * len(table.machines)]
        cores = row["threads"] if published.threads > 1 else ""
        if any(theirs) or row["cycles"]:
            figures.append(
                [
                    row["method"],
                    *theirs,
                    _number(row["cycles"], ","),
                    cores,
                    marked(row["implementation"], row),
                ]
            )
        if row["their_operations"]:
            ratio = _number(row["operations_ratio"], ".3f")
            counts.append([row["method"], row["their_operations"], row["our_operations"], ratio])
        notes += [f"{row['method']}: {row['note']}"] if row["note"] else []
    for row in (row for row in rows if row["against"]):
        claimed = " to ".join(dict.fromkeys(f"{row[end]:.2f}" for end in ("claimed_low", "claimed_high")))
        claims.append(
            [row["method"], row["against"], claimed, _number(row["measured_ratio"], ".2f"), row["verdict"]]
        )
    blocks = [
        (
            [table.unit, *table.machines, "our cycles", "our cores", "ours"],
            figures,
            range(1, len(table.machines) + 3),
        ),
        (["ratio of", "to", "claimed", "measured", "verdict"], claims, (2, 3)),
        (["operations", "theirs", "ours", "ours/theirs"], counts, (3,)),
    ]
    tables = [laid_out(headers, lines, right) for headers, lines, right in blocks if lines]
    return [Heading(table.paper, [table.caption]), *tables, Notes(notes)]


def as_document(tables: list[PublishedTable], rows: list[Row]) -> Document:
    """Each table's figures, then its claims, its operation counts and its notes."""
    heading = f"Our figures: {rows[0]['cpu']}, core cycles ({rows[0]['counter']})"
    sections = (
        _section(t, [r for r in rows if (r["paper"], r["table"]) == (t.paper, t.caption)]) for t in tables
    )
    return [Notes([heading]), *(block for section in sections for block in section)]
