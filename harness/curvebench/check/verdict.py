"""What the constant-time checkers share."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from curvebench.build.builder import Build
from curvebench.cache import Cache, digest
from curvebench.vectors import load_vectors


@dataclass(frozen=True)
class Verdict:
    outcome: str  # pass, fail or unchecked
    reason: str | None = None
    log: str = ""
    method: str = "valgrind"


def remembered(build: Build, cache: Cache, key: str, judge: Callable[[], Verdict]) -> Verdict:
    """A pass holds for all programs with the same machine code. A reason names a file and a line, which the
    machine code does not fix, so it holds for one program only."""
    own_key = digest(key, build.executable.name)
    if known := cache.recall(key) or cache.recall(own_key):
        return Verdict(**known)
    verdict = judge()
    cache.remember(own_key if verdict.reason else key, asdict(verdict))
    return verdict


def hard_calls(build: Build) -> list[str]:
    """Each hard input of the vectors beside a random key, as FUNCTION INPUT... with "-" for the key."""
    operation, calls = build.implementation.operation, []
    for vector in load_vectors(build.implementation.primitive):
        roles = [parameter.role for parameter in operation.inputs(vector.function)]
        if "key" in roles and len(roles) > 1:
            inputs = ["-" if role == "key" else x.hex() for role, x in zip(roles, vector.inputs, strict=True)]
            calls.append(" ".join([vector.function, *inputs]))
    return list(dict.fromkeys(calls))
