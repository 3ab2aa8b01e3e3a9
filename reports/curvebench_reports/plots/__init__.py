"""The plots. Each is a series of panels, and a panel holds only figures that may be compared."""

from collections.abc import Iterator

from curvebench_reports.plots import comparisons, trends
from curvebench_reports.plots.canvas import Panel
from curvebench_reports.ranking import Depth
from curvebench_reports.views import Report


def panels(plot: str, report: Report, depth: Depth) -> Iterator[Panel]:
    match plot:
        case "ranking":
            return comparisons.ranking(report.ranked(depth), report.compilers if depth is Depth.BUILD else {})
        case "keys":
            return comparisons.keys(report.ranked(Depth.PRIMITIVE))
        case "compilers":
            return comparisons.compilers(report.ranked(Depth.IMPLEMENTATION), report.rows, report.compilers)
        case "hosts":
            return trends.hosts(report.ranked(Depth.PRIMITIVE))
        case "lengths":
            return trends.lengths(report.ranked(Depth.PRIMITIVE))
    return trends.history(report.history)
