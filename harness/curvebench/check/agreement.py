"""Where a primitive has no checksum files, its implementations are compared with each other."""

from collections.abc import Sequence

from curvebench.results import Result


def _answer(result: Result) -> tuple[str, str]:
    return result.details["checksumsmall"], result.details["checksumbig"]


def vote(results: Sequence[Result]) -> None:
    """Judges the passing builds of one primitive. An implementation has one vote, however many builds."""
    backers: dict[tuple[str, str], set[str]] = {}
    for result in results:
        backers.setdefault(_answer(result), set()).add(result.implementation)
    voters = {result.implementation for result in results}
    winners = [answer for answer, names in backers.items() if len(names) > max(1, len(voters) / 2)]
    for result in results:
        if winners == [_answer(result)]:
            result.verified = "majority"
        elif len(winners) == 1:
            result.reject(
                "failed", f"gives a wrong result: it differs from {', '.join(sorted(backers[winners[0]]))}"
            )
        elif len(backers) > 1:
            result.disputed = True
            result.remark(
                f"builds of {result.primitive} give {len(backers)} different answers, with no majority"
            )
