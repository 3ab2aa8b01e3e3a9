"""Sorts measured rows into rankings in which like stands beside like."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from curvebench.results import Row

Column = tuple[str, int | None]  # a metric and a message length

CONSTANT_TIME = "constant time"
VARIABLE_TIME = "variable time, or no claim"
DISPUTED = "not ranked: the implementations disagree"
PEERS = "peers"
_MOST_LENGTHS = 12
_USUAL_LENGTHS = (59, 1536)


@dataclass
class Entry:
    """One build, with its row for each metric."""

    figures: dict[Column, Row]
    rank: int | None = None  # peers and disputed builds have none

    @property
    def row(self) -> Row:
        return next(iter(self.figures.values()))


@dataclass
class Ranking:
    host: str
    counter: str
    operation: str
    kind: str
    columns: list[Column]
    entries: list[Entry]


def _kind(row: Row) -> str:
    if row["disputed"]:
        return DISPUTED
    if row.get("peer"):
        return PEERS
    return CONSTANT_TIME if row["constant_time"] in ("pass", "unchecked") else VARIABLE_TIME


def _shown(columns: list[Column]) -> list[Column]:
    """SUPERCOP times dozens or thousands of lengths. Of so many, a table has the usual ones."""
    lengths = Counter(metric for metric, _ in columns)
    usual = [c for c in columns if lengths[c[0]] <= _MOST_LENGTHS or c[1] in _USUAL_LENGTHS]
    return usual or columns[:_MOST_LENGTHS]


def _ranked(entries: list[Entry]) -> tuple[list[Column], list[Entry]]:
    """In the order of the first metric."""
    columns = _shown(list({column: None for entry in entries for column in entry.figures}))
    ordered = sorted(
        entries, key=lambda e: e.figures[columns[0]]["cycles"] if columns[0] in e.figures else 1e30
    )
    for rank, entry in enumerate((e for e in ordered if _kind(e.row) not in (PEERS, DISPUTED)), 1):
        entry.rank = rank
    return columns, ordered


def rank(rows: Iterable[Row], all_builds: bool = False) -> list[Ranking]:
    """One ranking for each host, counter, operation and kind. Peers are reference rows in each."""
    groups: dict[tuple[str, str, str], dict[tuple[str, ...], Entry]] = {}
    for row in rows:
        if row.get("metric") and (all_builds or row["best"]):
            entries = groups.setdefault((row["host"], row["counter"], row["operation"]), {})
            entry = entries.setdefault((row["primitive"], row["implementation"], row["compiler"]), Entry({}))
            entry.figures[row["metric"], row["bytes"]] = row
    rankings = []
    for key, entries in sorted(groups.items()):
        kinds: dict[str, list[Entry]] = {kind: [] for kind in (CONSTANT_TIME, VARIABLE_TIME, PEERS, DISPUTED)}
        for entry in entries.values():
            kinds[_kind(entry.row)].append(entry)
        peers = kinds.pop(PEERS)
        for kind, members in kinds.items():
            if members:
                rankings.append(Ranking(*key, kind, *_ranked(members + ([] if kind == DISPUTED else peers))))
        if peers and not kinds[CONSTANT_TIME] and not kinds[VARIABLE_TIME]:
            rankings.append(Ranking(*key, PEERS, *_ranked(peers)))
    return rankings
