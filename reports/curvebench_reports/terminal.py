"""Tables for the terminal."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tabulate import tabulate

from curvebench.results import Row
from curvebench_reports.ranking import Entry, Ranking, rank

COUNTERS = {
    "rdpmc": "core cycles, from the hardware counter",
    "calibrated-tsc": "core cycles, from calibrated time-stamp ticks",
    "calibrated-clock": "core cycles, from a calibrated clock",
    "tsc": "time-stamp ticks, NOT core cycles",
    "clock": "nanoseconds, NOT core cycles",
}
# By a part of the name that SUPERCOP gives its counter.
_SUPERCOP_COUNTERS = {
    "pmc": "core cycles",
    "perfevent": "core cycles",
    "tsc": "time-stamp ticks, NOT core cycles",
    "": "ticks, which may not be core cycles",
}
_MARKS = {
    "~": "the budget ended before the interval was tight",
    "!": "the core was shared nearly all the time, so the figure may be too high",
    "?": "the run was interrupted",
}


def plain(value: object) -> str:
    """Text from a tree or a database, without characters that a terminal would act on."""
    text = "" if value is None else str(value)
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def table(headers: Sequence[str], lines: Iterable[Sequence[object]], right: Iterable[int] = ()) -> str:
    """Columns that are empty throughout are left out. `right` lists those that hold numbers."""
    cells = [[plain(value) for value in line] for line in lines]
    shown = [n for n in range(len(headers)) if any(line[n] for line in cells)]
    numeric = set(right)
    text = tabulate(
        [[line[n] for n in shown] for line in cells],
        [headers[n] for n in shown],
        disable_numparse=True,
        colalign=["right" if n in numeric else "left" for n in shown],
    )
    return "".join(f"{line.rstrip()}\n" for line in text.splitlines())


def path(row: Row) -> str:
    return f"{row['operation']}/{row['primitive']}/{row['implementation']}"


def compiler_labels(rows: Iterable[Row]) -> dict[str, str]:
    """The shortest of a few abbreviations that tells the lines apart; nothing if there is only one."""
    lines = {row["compiler"]: row["compiler"].split() for row in rows}
    if len(lines) < 2:
        return dict.fromkeys(lines, "")
    for prefixes in (("-O",), ("-O", "-march", "-mcpu")):
        labels = {
            line: " ".join(w[:1] + [x for x in w if x.startswith(prefixes)]) for line, w in lines.items()
        }
        if len(set(labels.values())) == len(lines):
            return labels
    return {line: line for line in lines}


def listing(rows: list[Row]) -> str:
    claims = {"unchecked": "claimed", "unclaimed": ""}
    lines = [
        (path(row), row["security_bits"], claims[row["constant_time"]], row["cpu_features"], row["reason"])
        for row in rows
    ]
    return table(("implementation", "bits", "constant time", "needs", "skipped because"), lines, right=[1])


def verdicts(rows: list[Row]) -> str:
    labels = compiler_labels(rows)
    lines = []
    for row in rows:
        checks = (row["verified"], row["constant_time"]) if row["status"] == "ok" else ("", "")
        lines.append((path(row), labels[row["compiler"]], row["status"], *checks, row["reason"]))
    tally = Counter(row["status"] for row in rows)
    tally["not constant-time as claimed"] = sum(row["constant_time"] == "fail" for row in rows)
    tally["disputed"] = sum(row["disputed"] for row in rows)
    summary = ", ".join(f"{count} {name}" for name, count in tally.items() if count)
    headers = ("implementation", "compiler", "status", "verified", "constant time", "reason")
    return f"{table(headers, lines)}\n{summary}\n"


def _mark(row: Row) -> str:
    return "!" if row["disturbed"] else {"budget": "~", "interrupted": "?"}.get(row["stopped"], "")


def _spread(entry: Entry) -> str:
    """The widest half-interval of the entry's figures."""
    rows = entry.figures.values()
    widths = [(row["high"] - row["low"]) / 2 / row["cycles"] for row in rows if row["low"] is not None]
    marks = {_mark(row) for row in rows}
    mark = next((mark for mark in "!?~" if mark in marks), "")
    return f"{mark}{max(widths):.2%}" if widths else mark


def _ranking(ranking: Ranking, labels: dict[str, str]) -> str:
    headers = ["#", "primitive", "implementation", "compiler", "bits"]
    for metric, length in ranking.columns:
        headers += [metric if length is None else f"{metric} {length}B", "ratio"]
    lines = []
    for entry in ranking.entries:
        row = entry.row
        line = [
            entry.rank,
            row["primitive"],
            row["implementation"],
            labels[row["compiler"]],
            row.get("security_bits"),
        ]
        for column in ranking.columns:
            figure = entry.figures.get(column, {})
            ratio = figure.get("yardstick_ratio")
            line += [f"{figure['cycles']:,.0f}" if figure else "", f"{ratio:.3f}" if ratio else ""]
        lines.append(
            [*line, _spread(entry), row["verified"], "peer" if row.get("peer") else row["constant_time"]]
        )
    numeric = [0, *range(4, len(headers) + 1)]
    return f"{plain(ranking.operation)}: {ranking.kind}\n" + table(
        [*headers, "±", "verified", "timing"], lines, numeric
    )


def counter_meaning(counter: str) -> str:
    imported = next(meaning for part, meaning in _SUPERCOP_COUNTERS.items() if part in counter)
    return COUNTERS.get(counter, f"{imported}, from SUPERCOP's counter {counter}")


def _heading(rows: list[Row], counter: str) -> str:
    row = rows[-1]
    compilers = {row["compiler"] for row in rows}
    lines = [f"{row['host']} ({row.get('cpu') or 'CPU unknown'}): {counter_meaning(counter)}"]
    if len(compilers) == 1:
        lines.append(f"{row['compiler']} ({row.get('compiler_version') or 'version unknown'})")
    yardsticks = sorted({row["yardstick"] for row in rows if row["yardstick_ratio"]})
    lines += [f"ratio: to {yardstick} in the same run" for yardstick in yardsticks]
    return "".join(f"{plain(line)}\n" for line in lines)


def _remarks(rows: list[Row], labels: dict[str, str]) -> str:
    """Failed and skipped builds, and any other with something to explain."""
    several_hosts = len({row["host"] for row in rows}) > 1
    compilers: dict[tuple[str, ...], dict[str, None]] = {}
    for row in rows:
        if row["reason"]:
            timing = f"constant time: {row['constant_time']}"
            status = row["status"] if row["status"] != "ok" else "disputed" if row["disputed"] else timing
            key = (row["host"] if several_hosts else "", path(row), status, row["reason"])
            compilers.setdefault(key, {})[labels[row["compiler"]]] = None
    lines = [
        (host, name, ", ".join(used) if len(used) < len(labels) else "", status, reason)
        for (host, name, status, reason), used in compilers.items()
    ]
    return table(("host", "implementation", "compiler", "status", "reason"), lines) if lines else ""


def rankings(rows: list[Row], all_builds: bool = False) -> str:
    labels = compiler_labels(rows)
    groups: dict[tuple[str, str], list[Ranking]] = {}
    for ranking in rank(rows, all_builds):
        groups.setdefault((ranking.host, ranking.counter), []).append(ranking)
    parts: list[str] = []
    marks: set[str] = set()
    for (_, counter), group in groups.items():
        shown = [row for ranking in group for entry in ranking.entries for row in entry.figures.values()]
        marks |= {_mark(row) for row in shown}
        parts += [_heading(shown, counter), *(_ranking(ranking, labels) for ranking in group)]
    if groups:
        legend = [f"{mark}: {meaning}\n" for mark, meaning in _MARKS.items() if mark in marks]
        parts.append("".join(["±: half of the row's widest 95% interval\n", *legend]))
    return "\n".join(filter(None, [*parts, _remarks(rows, labels)]))
