"""Stored history, by commit."""

from datetime import datetime

from curvebench.results import Row
from curvebench_reports.changes import history_page
from curvebench_reports.document import Document, Heading


def in_commit_order(rows: list[Row]) -> list[Row]:
    """By date, but a commit follows its parent whatever their dates say."""
    commits = {row["commit"]: row for row in rows}
    places: dict[str, tuple[float, int]] = {}
    for commit in commits:
        chain = []
        ancestor = commit
        while ancestor in commits and ancestor not in places:
            chain.append(commits[ancestor])
            places[ancestor], ancestor = (0, 0), commits[ancestor]["parent"]
        time, depth = places.get(ancestor, (0, 0))
        for row in reversed(chain):
            time, depth = max(time, datetime.fromisoformat(row["committed"]).timestamp()), depth + 1
            places[row["commit"]] = time, depth
    return sorted(rows, key=lambda row: places[row["commit"]])


def by_commit(rows: list[Row]) -> Document:
    hosts: dict[str, list[Row]] = {}
    for row in rows:
        hosts.setdefault(row["host"], []).append(row)
    document: Document = []
    for host, own in sorted(hosts.items()):
        commits = len({row["commit"] for row in own})
        seen: set[tuple[object, ...]] = set()
        shown = []
        for row in own:
            series = tuple(
                map(row.get, ("operation", "primitive", "implementation", "compiler", "metric", "bytes"))
            )
            if row["verdict"] != "identical" or series not in seen:
                shown.append(row)
            seen.add(series)
        note = "A commit that left a build's machine code as it was has no line."
        document += [Heading(f"{host}: {commits} commits", [note]), *history_page(shown).document()]
    return document
