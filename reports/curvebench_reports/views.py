"""The views of `report`: which rows each holds, and how it lays them out."""

from dataclasses import dataclass, field
from functools import cached_property

from curvebench.results import Row
from curvebench_reports.baseline import ratio_gaps
from curvebench_reports.document import Document, Notes
from curvebench_reports.history import by_commit
from curvebench_reports.labels import compiler_labels
from curvebench_reports.ranking import Depth, Ranking, rank
from curvebench_reports.tables import ranking_tables, remarks

VIEWS = {
    "ranking": Depth.IMPLEMENTATION,
    "best": Depth.PRIMITIVE,
    "builds": Depth.BUILD,
    "hosts": Depth.PRIMITIVE,
    "ratio": Depth.PRIMITIVE,
    "history": Depth.BUILD,
}
PLOTS = ("ranking", "hosts", "compilers", "lengths", "keys", "history")
PICTURE_FORMATS = ("svg", "pdf", "png")


@dataclass
class Report:
    rows: list[Row]  # the latest of each host and implementation
    history: list[Row] = field(default_factory=list)  # oldest commit first
    _ranked: dict[Depth, list[Ranking]] = field(default_factory=dict)

    @cached_property
    def compilers(self) -> dict[str, str]:
        return compiler_labels(self.rows)

    def ranked(self, depth: Depth) -> list[Ranking]:
        if depth not in self._ranked:
            self._ranked[depth] = rank(self.rows, depth)
        return self._ranked[depth]

    def rows_in(self, view: str) -> list[Row]:
        """For JSON and CSV. Builds without figures are in every view."""
        if view == "history":
            return self.history
        if VIEWS[view] is not Depth.PRIMITIVE:
            return self.rows
        best = {id(row): row for ranking in self.ranked(Depth.PRIMITIVE) for row in ranking.rows}
        return [*best.values(), *(row for row in self.rows if not row.get("metric"))]

    def tables(self, view: str) -> Document:
        if view == "history":
            return by_commit(self.history)
        if view == "hosts":
            from curvebench_reports.hosts import by_host

            return by_host(self.ranked(VIEWS[view]))
        gaps = ratio_gaps(self.rows) if self.rows and "baseline" in self.rows[0] else []
        return [*ranking_tables(self.ranked(VIEWS[view]), self.compilers), Notes(gaps)]

    def document(self, view: str) -> Document:
        return [*self.tables(view), *([] if view == "history" else remarks(self.rows))]
