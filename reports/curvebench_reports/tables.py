"""The tables of list, check and run."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, groupby

from curvebench.results import Row
from curvebench_reports.document import Document, Heading, Notes, Table, table
from curvebench_reports.labels import (
    column_name,
    compiler_labels,
    counter_meaning,
    machine,
    marked,
    marked_path,
    public_bytes,
)
from curvebench_reports.ranking import DISPUTED, PEERS, Depth, Entry, Ranking, kind_of, rank

_MARKS = {
    "!": "the core was shared nearly all the time, so the figure may be too high",
    "?": "the run was interrupted",
    "~": "the budget ended before the interval was tight",
}
FACTS = ("bits", "keys", "sig", "code", "tables", "refused")
FACTS_NOTE = (
    "bits: security. Bytes: keys (public/secret, or point/scalar), sig, code, tables. "
    "refused: invalid inputs that it was seen to refuse"
)


def listing(rows: list[Row]) -> Document:
    claims = {"unchecked": "claimed", "unclaimed": ""}
    lines = [
        (marked_path(r), r["security_bits"], claims[r["constant_time"]], r["cpu_features"], r["reason"])
        for r in rows
    ]
    return [table(("implementation", "bits", "constant time", "needs", "skipped because"), lines, right=[1])]


def verdicts(rows: list[Row]) -> Document:
    labels = compiler_labels(rows)
    lines = []
    for row in rows:
        checks = (row["verified"], row["constant_time"]) if row["status"] == "ok" else ("", "")
        lines.append((marked_path(row), labels[row["compiler"]], row["status"], *checks, row["reason"]))
    tally = Counter(row["status"] for row in rows)
    tally["not constant-time as claimed"] = sum(row["constant_time"] == "fail" for row in rows)
    tally["disputed"] = sum(row["disputed"] for row in rows)
    summary = ", ".join(f"{number} {name}" for name, number in tally.items() if number)
    headers = ("implementation", "compiler", "status", "verified", "constant time", "reason")
    return [table(headers, lines), Notes([summary])]


def mark(row: Row) -> str:
    return "!" if row["disturbed"] else {"budget": "~", "interrupted": "?"}.get(row["stopped"], "")


def mark_notes(rows: Iterable[Row]) -> list[str]:
    marks = set(map(mark, rows))
    return [f"{sign}: {meaning}" for sign, meaning in _MARKS.items() if sign in marks]


def _spread(entry: Entry) -> str:
    """The widest half-interval of the entry's figures."""
    rows = entry.figures.values()
    widths = [(row["high"] - row["low"]) / 2 / row["cycles"] for row in rows if row["low"] is not None]
    marks = set(map(mark, rows))
    sign = next((sign for sign in _MARKS if sign in marks), "")
    return f"{sign}{max(widths):.2%}" if widths else sign


def facts(row: Row) -> list[object]:
    """The cells of FACTS. The code of a peer is in its library, whose size is not known."""
    keys = (public_bytes(row), row.get("secretkeybytes", row.get("scalarbytes")))
    sizes = (None if row.get("peer") else row.get(key) for key in ("code_bytes", "data_bytes"))
    return [
        row.get("security_bits") or "?",
        "/".join(str(size) for size in keys if size),
        row.get("outputbytes") if row["operation"] == "crypto_sign" else None,
        *(None if size is None else f"{size:,}" for size in sizes),
        row.get("vectors_refused", "?") or "none",
    ]


def ratio_of(row: Row) -> float | None:
    return row.get("baseline_ratio" if "baseline" in row else "yardstick_ratio")


def ratio_notes(rows: Iterable[Row]) -> list[str]:
    targets = {
        row["baseline"] if "baseline" in row else f"{row['yardstick']} in the same run"
        for row in rows
        if ratio_of(row)
    }
    return [f"ratio: to {target}" for target in sorted(targets)]


def _ranking(ranking: Ranking, labels: dict[str, str]) -> Table:
    headers = ["#", "primitive", "implementation", "compiler"]
    for column in ranking.columns:
        headers += [column_name(column), "ratio"]
    headers += ["±", *FACTS]
    places = count(1)
    lines = []
    for entry in ranking.entries:
        row = entry.row
        place = None if kind_of(row) in (PEERS, DISPUTED) else next(places)
        line = [place, marked(row["primitive"], row), row["implementation"], labels[row["compiler"]]]
        for column in ranking.columns:
            figure = entry.figures.get(column, {})
            ratio = ratio_of(figure)
            line += [f"{figure['cycles']:,.0f}" if figure else "", f"{ratio:.3f}" if ratio else ""]
        timing = "peer" if row.get("peer") else row["constant_time"]
        lines.append([*line, _spread(entry), *facts(row), row["verified"], timing])
    return table([*headers, "verified", "timing"], lines, [0, *range(4, len(headers))], ranking.title, keys=4)


def _heading(rows: list[Row], counter: str) -> Heading:
    row = rows[-1]
    days = sorted({row["date"][:10] for row in rows})
    notes = [f"measured {' to '.join(dict.fromkeys((days[0], days[-1])))}"]
    if commits := {row["commit"] for row in rows} - {None}:
        notes[0] += f" at commit {min(commits)[:10]}" if len(commits) == 1 else f" at {len(commits)} commits"
        notes[0] += " plus uncommitted changes" if any(row.get("dirty") for row in rows) else ""
    if len({row["compiler"] for row in rows}) == 1:
        notes[0] += f" with {row['compiler']} ({row.get('compiler_version') or 'version unknown'})"
    return Heading(f"{machine(row)}: {counter_meaning(counter)}", [*notes, *ratio_notes(rows)])


def remarks(rows: list[Row]) -> Document:
    """Failed and skipped builds, and any other with something to explain."""
    labels = compiler_labels(rows)
    several_hosts = len({row["host"] for row in rows}) > 1
    compilers: dict[tuple[str, ...], dict[str, None]] = {}
    for row in rows:
        if row["reason"]:
            timing = f"constant time: {row['constant_time']}"
            status = row["status"] if row["status"] != "ok" else "disputed" if row["disputed"] else timing
            key = (row["host"] if several_hosts else "", marked_path(row), status, row["reason"])
            compilers.setdefault(key, {})[labels[row["compiler"]]] = None
    lines = [
        (host, name, ", ".join(used) if len(used) < len(labels) else "", status, reason)
        for (host, name, status, reason), used in compilers.items()
    ]
    headers = ("host", "implementation", "compiler", "status", "reason")
    return [table(headers, lines, keys=2)] if lines else []


def _by_counter(ranked: list[Ranking]) -> Iterator[list[Ranking]]:
    return (list(group) for _, group in groupby(ranked, lambda ranking: (ranking.host, ranking.counter)))


def ranking_tables(ranked: list[Ranking], labels: dict[str, str]) -> Document:
    document: Document = []
    for group in _by_counter(ranked):
        document.append(_heading([row for ranking in group for row in ranking.rows], group[0].counter))
        document += [_ranking(ranking, labels) for ranking in group]
    marks = mark_notes(row for ranking in ranked for row in ranking.rows)
    legend = Notes(["±: half of the row's widest 95% interval", *marks, FACTS_NOTE])
    return [*document, legend] if ranked else []


def rankings(rows: list[Row], all_builds: bool = False) -> Document:
    ranked = rank(rows, Depth.BUILD if all_builds else Depth.IMPLEMENTATION)
    return [*ranking_tables(ranked, compiler_labels(rows)), *remarks(rows)]
