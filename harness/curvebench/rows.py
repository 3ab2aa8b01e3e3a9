"""Runs as flat rows: the JSON of docs/formats.md, and what every report starts from."""

from collections.abc import Iterable

from curvebench.results import Result, Row, Run

_RUN_FACTS = ("cpu", "commit", "yardstick")


def _score(result: Result) -> float:
    return sum(measurement.selection or measurement.cycles for measurement in result.measurements)


def best_builds(results: Iterable[Result]) -> list[Result]:
    """For each implementation, its fastest measured build among those with the best standing."""
    best: dict[str, Result] = {}
    measured = (result for result in results if result.measurements)
    for result in sorted(measured, key=lambda r: (r.disputed, r.constant_time == "fail", _score(r))):
        best.setdefault(result.path, result)
    return list(best.values())


def rows_of(run: Run) -> list[Row]:
    best = {id(result) for result in best_builds(run.results)}
    yardstick = run.facts.get("yardstick_cycles")
    context = {"run": run.uid, "date": run.started} | {key: run.facts.get(key) for key in _RUN_FACTS}
    rows = []
    for result in run.results:
        identity = {
            key: getattr(result, key) for key in ("operation", "primitive", "implementation", "compiler")
        }
        verdicts = {
            key: getattr(result, key) for key in ("status", "reason", "verified", "constant_time", "disputed")
        }
        head = identity | {"host": run.host} | verdicts
        tail = {key: value for key, value in (result.details | context).items() if key not in head}
        for measurement in result.measurements:
            ratio = round(measurement.cycles / yardstick, 5) if yardstick else None
            rows.append(
                head | vars(measurement) | {"yardstick_ratio": ratio, "best": id(result) in best} | tail
            )
        if not result.measurements:
            rows.append(head | tail)
    return rows
