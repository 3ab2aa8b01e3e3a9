"""What the constant-time checkers share."""

from dataclasses import dataclass

from curvebench.build.builder import Build
from curvebench.vectors import load_vectors


@dataclass(frozen=True)
class Verdict:
    outcome: str  # pass, fail or unchecked
    reason: str | None = None
    log: str = ""
    method: str = "valgrind"


def hard_calls(build: Build) -> list[str]:
    """Each hard input of the vectors beside a random key, as FUNCTION INPUT... with "-" for the key."""
    operation, calls = build.implementation.operation, []
    for vector in load_vectors(build.implementation.primitive):
        roles = [parameter.role for parameter in operation.inputs(vector.function)]
        if "key" in roles and len(roles) > 1:
            inputs = ["-" if role == "key" else x.hex() for role, x in zip(roles, vector.inputs, strict=True)]
            calls.append(" ".join([vector.function, *inputs]))
    return list(dict.fromkeys(calls))
