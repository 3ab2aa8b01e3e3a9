"""Sorts measured rows into rankings in which like stands beside like."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from math import inf

from curvebench.results import Row
from curvebench_reports.labels import Column, is_weak

CONSTANT_TIME = "constant time"
VARIABLE_TIME = "variable time, or no claim"
DISPUTED = "not ranked: the implementations disagree"
PEERS = "peers"
_STANDARD, _UNSTATED, _WEAK = _LEVELS = ("", "security level not stated", "below 128-bit security")
MOST_LENGTHS = 12
USUAL_LENGTHS = (59, 1536)


class Depth(Enum):
    """What gets a line: each primitive's best build, each implementation's best, or every build."""

    PRIMITIVE = 1
    IMPLEMENTATION = 2
    BUILD = 3


@dataclass
class Entry:
    """One build, with its row for each metric."""

    row: Row
    figures: dict[Column, Row]


@dataclass
class Ranking:
    host: str
    counter: str
    operation: str
    kind: str
    level: str
    columns: list[Column]
    entries: list[Entry]

    @property
    def title(self) -> str:
        return f"{self.operation}: {self.kind}" + (self.level and f"; {self.level}")

    @property
    def rows(self) -> Iterator[Row]:
        return (row for entry in self.entries for row in entry.figures.values())


def kind_of(row: Row) -> str:
    if row["disputed"]:
        return DISPUTED
    if row.get("peer"):
        return PEERS
    return CONSTANT_TIME if row["constant_time"] in ("pass", "unchecked") else VARIABLE_TIME


def _level(row: Row) -> str:
    return _WEAK if is_weak(row) else _STANDARD if row.get("security_bits") else _UNSTATED


def _shown(columns: list[Column]) -> list[Column]:
    """SUPERCOP times dozens or thousands of lengths. Of so many, a table has the usual ones."""
    lengths = Counter(metric for metric, _ in columns)
    usual = [c for c in columns if lengths[c[0]] <= MOST_LENGTHS or c[1] in USUAL_LENGTHS]
    return usual or columns[:MOST_LENGTHS]


def _ranked(entries: list[Entry], depth: Depth) -> tuple[list[Column], list[Entry]]:
    """In the order of the first metric, at the length that most entries have."""
    tally = Counter(column for entry in entries for column in entry.figures)
    columns = _shown(list(tally))
    first = max((column for column in columns if column[0] == columns[0][0]), key=tally.__getitem__)
    ordered = sorted(entries, key=lambda e: e.figures[first]["cycles"] if first in e.figures else inf)
    if depth is Depth.PRIMITIVE:
        best: dict[tuple[str, str | None], Entry] = {}
        for entry in ordered:
            best.setdefault((entry.row["primitive"], entry.row.get("peer")), entry)
        ordered = list(best.values())
    return [first, *(column for column in columns if column != first)], ordered


def _by_kind(entries: Iterable[Entry]) -> Iterator[tuple[str, list[Entry]]]:
    kinds: dict[str, list[Entry]] = {kind: [] for kind in (CONSTANT_TIME, VARIABLE_TIME, PEERS, DISPUTED)}
    for entry in entries:
        kinds[kind_of(entry.row)].append(entry)
    peers = kinds.pop(PEERS)
    for kind, members in kinds.items():
        if members:
            yield kind, members + ([] if kind == DISPUTED else peers)
    if peers and not kinds[CONSTANT_TIME] and not kinds[VARIABLE_TIME]:
        yield PEERS, peers


def rank(rows: Iterable[Row], depth: Depth) -> list[Ranking]:
    """One ranking for each host, counter, operation, security class and kind. Peers are reference rows in each."""
    groups: dict[tuple[str, str, str, int], dict[tuple[str, ...], Entry]] = {}
    for row in rows:
        if row.get("metric") and (depth is Depth.BUILD or row["best"]):
            place = (row["host"], row["counter"], row["operation"], _LEVELS.index(_level(row)))
            entries = groups.setdefault(place, {})
            build = (row["primitive"], row["implementation"], row["compiler"])
            if build not in entries:
                entries[build] = Entry(row, {})
            entries[build].figures[row["metric"], row["bytes"]] = row
    stated = {operation for *_, operation, level in groups if _LEVELS[level] != _UNSTATED}
    return [
        Ranking(*key, kind, _LEVELS[level] if key[2] in stated else "", *_ranked(members, depth))
        for (*_, level), key, entries in ((place, place[:3], groups[place]) for place in sorted(groups))
        for kind, members in _by_kind(entries.values())
    ]
