"""Primitives by host."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from curvebench.results import Row
from curvebench_reports.document import Document, Notes, Table, table
from curvebench_reports.labels import Column, column_name, counter_meaning, marked, unit
from curvebench_reports.ranking import Ranking
from curvebench_reports.tables import facts, mark, mark_notes


@dataclass
class Matrix:
    """One metric of like primitives, on the hosts that count in one unit."""

    title: str
    column: Column
    unit: str
    cycles: pd.DataFrame  # primitives, fastest first, by hosts, fastest first
    rows: dict[tuple[str, str], Row]  # by primitive and host


def series_name(row: Row) -> str:
    name = marked(row["primitive"], row)
    return f"{name}, {row['implementation']} (peer)" if row.get("peer") else name


def host_names(ranked: list[Ranking]) -> dict[tuple[str, str], str]:
    """A host that has counted in two ways has a column for each."""
    pairs = dict.fromkeys((ranking.host, ranking.counter) for ranking in ranked)
    ways = Counter(host for host, _ in pairs)
    return {(host, counter): host if ways[host] == 1 else f"{host} ({counter})" for host, counter in pairs}


def _ordered(rows: dict[tuple[str, str], Row]) -> pd.DataFrame:
    """Each host's own speed is taken out first, so that a primitive gains nothing by missing a slow host."""
    figures = pd.DataFrame(
        [(*key, row["cycles"]) for key, row in rows.items()], columns=["name", "host", "n"]
    )
    cycles = figures.pivot(index="name", columns="host", values="n")
    logarithms = cycles.map(np.log)
    slowness = logarithms.sub(logarithms.mean(axis=1), axis=0).mean()
    return cycles.loc[(logarithms - slowness).mean(axis=1).sort_values().index, slowness.sort_values().index]


def matrices(ranked: list[Ranking]) -> Iterator[Matrix]:
    """`ranked` has the best build of each primitive."""
    names = host_names(ranked)
    groups: dict[tuple[str, Column, str], dict[tuple[str, str], Row]] = {}
    for ranking in sorted(ranked, key=lambda r: (r.operation, bool(r.level), r.level, r.kind)):
        for column in ranking.columns:
            groups.setdefault((ranking.title, column, unit(ranking.counter)), {}).update(
                ((series_name(entry.row), names[ranking.host, ranking.counter]), entry.figures[column])
                for entry in ranking.entries
                if column in entry.figures
            )
    return (Matrix(*key, _ordered(rows), rows) for key, rows in groups.items() if rows)


def _table(matrix: Matrix) -> Table:
    hosts = list(matrix.cycles.columns)
    lines = []
    for name in matrix.cycles.index:
        rows = [matrix.rows.get((name, host)) for host in hosts]
        bits, keys, *_ = facts(next(filter(None, rows)))
        lines.append([name, bits, keys, *(row and f"{mark(row)}{row['cycles']:,.0f}" for row in rows)])
    title = f"{matrix.title}; {column_name(matrix.column)}, in {matrix.unit}"
    return table(["primitive", "bits", "keys", *hosts], lines, range(1, 3 + len(hosts)), title, keys=3)


def by_host(ranked: list[Ranking]) -> Document:
    if not ranked:
        return []
    cpus = {ranking.host: ranking.entries[0].row.get("cpu") for ranking in ranked}
    legend = [
        (name, cpus[host], counter_meaning(counter)) for (host, counter), name in host_names(ranked).items()
    ]
    marks = mark_notes(row for ranking in ranked for row in ranking.rows)
    return [
        *map(_table, matrices(ranked)),
        table(("host", "CPU", "counter"), legend, title="Hosts"),
        Notes(["Each figure is of the primitive's best build on that host.", *marks]),
    ]
