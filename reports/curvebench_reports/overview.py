"""The whole report, for one page: every view and plot that the results allow."""

from itertools import islice
from operator import itemgetter

from curvebench_reports.document import Document, Heading, Notes, Picture
from curvebench_reports.plots import panels
from curvebench_reports.plots.canvas import draw
from curvebench_reports.ranking import Depth
from curvebench_reports.tables import remarks
from curvebench_reports.views import Report

_BUILD = itemgetter("host", "operation", "primitive", "implementation", "compiler")
# What a browser still sorts and filters at once, and what is drawn in a few seconds.
_MOST_BUILDS = 5000
_MOST_HISTORY_ROWS = 50_000
_MOST_PANELS = 9
_MOST_MARKS = 90  # of one plot; its first panel is drawn whatever its size


def _pictures(report: Report, plot: str) -> Document:
    document: Document = []
    marks = 0
    found = panels(plot, report, Depth.PRIMITIVE)
    for panel in islice(found, _MOST_PANELS + 1):
        marks += panel.marks
        if document and (marks > _MOST_MARKS or len(document) == _MOST_PANELS):
            return [
                *document,
                Notes([f"`curvebench report --plot {plot} -o {plot}.pdf` draws the others too."]),
            ]
        document.append(Picture(panel.title, draw([panel], "svg")))
    return document


def _tables(report: Report, view: str, size: int, limit: int) -> Document:
    if size > limit:
        return [Notes([f"Too many for this page: narrow it with patterns or --host, or use --view {view}."])]
    return report.tables(view)


def overview(report: Report) -> Document:
    timed = set(map(_BUILD, (row for row in report.rows if row.get("metric"))))
    builds, implementations, primitives = (len({build[:n] for build in timed}) for n in (5, 4, 3))
    sections = {"Primitives": [*_pictures(report, "ranking"), *report.tables("best")]}
    if len({row["host"] for row in report.rows}) > 1:
        sections["Hosts"] = [*_pictures(report, "hosts"), *report.tables("hosts")]
    if implementations > primitives:
        sections["Implementations"] = _tables(report, "ranking", implementations, 4 * _MOST_BUILDS)
    if builds > implementations:
        sections["Compilers"] = [
            *_pictures(report, "compilers"),
            *_tables(report, "builds", builds, _MOST_BUILDS),
        ]
    sections["Key sizes"] = _pictures(report, "keys")
    sections["Message lengths"] = _pictures(report, "lengths")
    if report.history:
        history = _tables(report, "history", len(report.history), _MOST_HISTORY_ROWS)
        sections["History"] = [*_pictures(report, "history"), *history]
    sections["Failed and skipped"] = remarks(report.rows)
    return [
        block for name, blocks in sections.items() if blocks for block in (Heading(name, (), True), *blocks)
    ]
