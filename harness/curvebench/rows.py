"""Runs as flat rows: the JSON of docs/formats.md, and what every report starts from."""

from collections.abc import Callable, Iterable

from curvebench.results import Measurement, Result, Row, Run

_RUN_FACTS = ("cpu", "commit", "dirty", "yardstick")


def _score(result: Result) -> float:
    return sum(measurement.selection or measurement.cycles for measurement in result.measurements)


def best_builds(results: Iterable[Result]) -> list[Result]:
    """For each implementation, its fastest measured build among those with the best standing."""
    best: dict[str, Result] = {}
    measured = (result for result in results if result.measurements)
    for result in sorted(measured, key=lambda r: (r.disputed, r.constant_time == "fail", _score(r))):
        best.setdefault(result.path, result)
    return list(best.values())


def rows_of(run: Run, figures: Callable[[Result], Iterable[Measurement]] | None = None) -> list[Row]:
    """`figures` gives those of a result that get a row. By default all do."""
    best = {id(result) for result in best_builds(run.results)}
    yardstick = run.facts.get("yardstick_cycles")
    context = {"run": run.uid, "date": run.started} | {key: run.facts.get(key) for key in _RUN_FACTS}
    rows = []
    for result in run.results:
        head = {
            "operation": result.operation,
            "primitive": result.primitive,
            "implementation": result.implementation,
            "compiler": result.compiler,
            "host": run.host,
            "status": result.status,
            "reason": result.reason,
            "verified": result.verified,
            "constant_time": result.constant_time,
            "disputed": result.disputed,
        }
        tail = result.details | context
        for key in head.keys() & tail.keys():
            del tail[key]
        for measurement in figures(result) if figures else result.measurements:
            ratio = round(measurement.cycles / yardstick, 5) if yardstick else None
            rows.append(
                {**head, **vars(measurement), "yardstick_ratio": ratio, "best": id(result) in best, **tail}
            )
        if not result.measurements:
            rows.append(head | tail)
    return rows
