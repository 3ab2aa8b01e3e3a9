"""The results of compare, history and bisect, for a terminal or a pull request."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from curvebench.results import Row
from curvebench_reports import text
from curvebench_reports.document import Document, Heading, Notes, Table, table
from curvebench_reports.labels import COUNTERS, compiler_labels, marked_path, path

_WORST_FIRST = (
    "broken",
    "removed",
    "slower",
    "inconclusive",
    "faster",
    "added",
    "unchanged",
    "identical",
    "baseline",
    None,
)
_REGRESSIONS = _WORST_FIRST[:3]
_NUMERIC = ("base", "head", "figure", "ratio", "interval", "drift")
_LONGEST_HEADLINE = 300
_MOST_MARKDOWN = 60_000  # GitHub refuses a comment of more than 65,536 characters


@dataclass
class Page:
    headline: str
    tables: list[tuple[str, list[dict[str, str]]]]  # a title, and the lines by column
    notes: list[str]

    def grids(self) -> list[Table]:
        grids = []
        for title, lines in self.tables:
            headers = list(lines[0]) if lines else []
            right = [n for n, header in enumerate(headers) if header in _NUMERIC]
            grid = table(headers, [list(line.values()) for line in lines], right, title)
            grids.append(replace(grid, stressed=(*_REGRESSIONS, "inconclusive")))
        return grids

    def document(self) -> Document:
        return [*self.grids(), Notes([*self.notes, self.headline])]


def _tally(rows: Iterable[Row]) -> str:
    counts = Counter(row["verdict"] for row in rows)
    return ", ".join(f"{counts[name]} {name or 'skipped'}" for name in _WORST_FIRST if counts[name])


def _headline(rows: Sequence[Row]) -> str:
    verdicts = {row["verdict"] for row in rows}
    if verdicts.intersection(_REGRESSIONS):
        return f"Regression: {_tally(rows)}"
    if "inconclusive" in verdicts:
        return f"Inconclusive: {_tally(rows)}"
    return f"{'No regression' if any(verdicts) else 'Nothing could run'}: {_tally(rows)}"


def _metric(row: Row) -> str:
    return (
        "" if not row.get("metric") else row["metric"] + ("" if row["bytes"] is None else f" {row['bytes']}B")
    )


def _figure(row: Row, key: str) -> str:
    return f"{'!' if row['disturbed'] else ''}{row[key]:,.0f}" if row.get(key) else ""


def _judgement(row: Row) -> dict[str, str]:
    is_timed = row["ratio"] is not None and row["verdict"] != "identical"
    return {
        "ratio": f"{row['ratio']:.4f}" if is_timed else "",
        "interval": f"{row['ratio_low']:.4f} to {row['ratio_high']:.4f}" if is_timed else "",
        "verdict": row["verdict"] or "skipped",
    }


def _notes(rows: Sequence[Row]) -> list[str]:
    counters = sorted({COUNTERS[row["counter"]] for row in rows if row.get("counter")})
    machine = next((f"{row['host']} ({row['cpu']})" for row in rows if row.get("cpu")), "")
    notes = [f"{machine}: {'; '.join(counters)}."] if counters else []
    if any(row["ratio"] and row["verdict"] != "identical" for row in rows):
        notes.append(f"Threshold {rows[0]['threshold']:g}%. All the intervals hold together at 99%.")
    if any(row.get("disturbed") for row in rows):
        notes.append("!: the core was shared for most of the time, so the figures may be too high.")
    if any(row["verdict"] == "inconclusive" for row in rows):
        notes.append("inconclusive: the interval reaches past the threshold. A larger --budget narrows it.")
    rewritten = {f"{r['operation']}/{r['primitive']}": r["rewritten"] for r in rows if r.get("rewritten")}
    notes += [f"{name}: {how}, so it is not held to the base's answers." for name, how in rewritten.items()]
    return notes


def comparison_page(rows: Sequence[Row]) -> Page:
    """The worst comes first. Many builds that were not timed are only counted."""
    labels = compiler_labels(rows)
    untouched = [row for row in rows if row["verdict"] in ("identical", None)]
    shown = (
        rows if len(untouched) <= 10 else [row for row in rows if row["verdict"] not in ("identical", None)]
    )
    lines = [
        {"implementation": marked_path(row), "compiler": labels[row["compiler"]], "metric": _metric(row)}
        | {"base": _figure(row, "cycles_at_base"), "head": _figure(row, "cycles")}
        | _judgement(row)
        | {"reason": row["reason"] or ""}
        for row in sorted(shown, key=lambda row: (_WORST_FIRST.index(row["verdict"]), -(row["ratio"] or 0)))
    ]
    head = rows[0]["commit"][:10] if rows[0]["commit"] else "the working tree"
    return Page(_headline(rows), [(f"From {rows[0]['base'][:10]} to {head}", lines)], _notes(rows))


def bisection_page(rows: Sequence[Row], culprits: Mapping[str, str]) -> Page:
    """`culprits` gives the subject of each commit that may be the first bad one."""
    page = comparison_page(rows)
    if len(culprits) == 1:
        ((commit, subject),) = culprits.items()
        page.headline = f"The first bad commit is {commit}: {subject}"
        if not any(row["verdict"] in _REGRESSIONS for row in rows):
            page.notes.insert(0, "Smaller steps add up here and cross the threshold: history shows them all.")
    elif culprits:
        page.headline = f"The first bad commit is one of {len(culprits)}; some could not be tested"
        page.tables.insert(0, ("Candidates", [{"commit": c, "subject": s} for c, s in culprits.items()]))
    return page


def history_page(rows: Sequence[Row]) -> Page:
    """A table for each build and metric, with a line for each commit."""
    labels = compiler_labels(rows)
    builds: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        builds.setdefault((path(row), labels[row["compiler"]]), []).append(row)
    tables = []
    for (_, compiler), own in builds.items():
        name = marked_path(own[0])
        for metric in dict.fromkeys(filter(None, map(_metric, own))) or [""]:
            lines = [
                {
                    "commit": row["commit"][:10],
                    "subject": row["subject"][:50],
                    "figure": _figure(row, "cycles"),
                }
                | _judgement(row)
                | {"drift": f"{row['drift']:.4f}" if "drift" in row else "", "reason": row["reason"] or ""}
                for row in own
                if _metric(row) in (metric, "")
            ]
            tables.append((", ".join(filter(None, (name, compiler, metric))), lines))
    notes = _notes(rows)
    if any(row["ratio"] and row["verdict"] != "identical" for row in rows):
        notes.append(
            "ratio: to the commit before. drift: to the last one that was slower or faster, else to the first."
        )
    return Page(_headline(rows), tables, notes)


def as_markdown(page: Page) -> str:
    """For a comment on a pull request: the headline comes first, and long tables are cut."""
    start, notes = text.as_markdown([Heading(page.headline[:_LONGEST_HEADLINE]), *page.grids()]), page.notes
    if len(start.encode()) > _MOST_MARKDOWN:
        start = start.encode()[:_MOST_MARKDOWN].rpartition(b"\n")[0].decode() + "\n"
        notes = ["The rest is left out. JSON has it all.", *notes]
    return f"{start}\n{text.as_markdown([Notes(notes)])}" if notes else start
