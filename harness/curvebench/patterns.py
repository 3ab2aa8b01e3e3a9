"""A pattern is a run of whole parts of operation/primitive/implementation, with shell wildcards."""

from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase

from curvebench.errors import UserError, did_you_mean

_WILDCARDS = frozenset("*?[")


def _parts(pattern: str) -> list[str]:
    return [part for part in pattern.strip().split("/") if part not in ("", ".")]


def _runs(path: str, length: int) -> list[list[str]]:
    parts = path.split("/")
    return [parts[start : start + length] for start in range(len(parts) - length + 1)]


def matching(paths: Iterable[str], pattern: str) -> set[str]:
    if not (wanted := _parts(pattern)):
        return set()
    literals = [part for part in wanted if not _WILDCARDS.intersection(part)]
    needle = max(literals, key=len, default="")  # rules out most paths quickly
    return {
        path
        for path in paths
        if needle in path and any(all(map(fnmatchcase, run, wanted)) for run in _runs(path, len(wanted)))
    }


def may_match_in(pattern: str, operation: str, primitive: str, operations: Collection[str]) -> bool:
    """A pattern that starts with one of the `operations` says in which primitives to look."""
    wanted = _parts(pattern)
    return not wanted or wanted[0] not in operations or all(map(fnmatchcase, (operation, primitive), wanted))


def select(
    paths: Collection[str], patterns: Sequence[str], exclude: Sequence[str] = (), where: str = "here"
) -> set[str]:
    """The paths that match any pattern, or all if there is none. Each pattern must match something."""
    chosen = set() if patterns else set(paths)
    for pattern in patterns:
        found = matching(paths, pattern)
        if not found:
            names = ("/".join(run) for path in paths for run in _runs(path, len(_parts(pattern))))
            hint = did_you_mean(pattern, names) or " A pattern is whole parts of a path, as in 'gls*/ref'."
            raise UserError(f"Nothing {where} matches {pattern!r}.{hint}")
        chosen |= found
    for pattern in exclude:
        chosen -= matching(chosen, pattern)
    return chosen
