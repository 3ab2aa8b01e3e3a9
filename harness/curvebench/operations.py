"""The operations (crypto_dh, ...). Each that can be timed is described by one file in native/operations/."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from curvebench.paths import NATIVE

_DIRECTORY = NATIVE / "operations"
_INTERFACES = NATIVE / "subroutines" / "interfaces.toml"


@dataclass(frozen=True)
class Parameter:
    role: str  # out, public, secret, or key: a secret that is random even beside a hard input
    name: str
    size: str  # a name from api.h without CRYPTO_, or empty
    variable: bool  # a length follows it, and `size` is an output's overhead

    @classmethod
    def parse(cls, text: str) -> "Parameter":
        role, name, size = text.split()
        return cls(role, name, size.removesuffix("+"), size.endswith("+"))


@dataclass(frozen=True, eq=False)
class Operation:
    name: str
    source: Path
    sizes: list[str]
    flags: list[str]  # optional in api.h
    functions: dict[str, list[Parameter]]
    tests: dict[str, list[int]]  # small and big: loops, longest message
    metrics: dict[str, str]  # SUPERCOP's series name: the function timed
    prototypes: dict[str, str] = field(default_factory=dict)  # in place of `functions`, if it is only called

    def inputs(self, function: str) -> list[Parameter]:
        return [parameter for parameter in self.functions[function] if parameter.role != "out"]

    def takes_message(self, metric: str) -> bool:
        return any(parameter.variable for parameter in self.functions[self.metrics[metric]])


def operation_names() -> list[str]:
    """Those that can be checked and timed."""
    return sorted(path.stem for path in _DIRECTORY.glob("*.c"))


@cache
def find_operation(name: str) -> Operation | None:
    """A C file opens with its description in TOML. Those that are only called have just an interface."""
    if (source := _DIRECTORY / f"{name}.c").exists():
        table = tomllib.loads(source.read_text().partition("/// operation")[2].partition("///")[0])
    elif interface := tomllib.loads(_INTERFACES.read_text()).get(name):
        return Operation(name, _INTERFACES, interface["sizes"], [], {}, {}, {}, interface["prototypes"])
    else:
        return None
    functions = {key: [Parameter.parse(item) for item in items] for key, items in table["functions"].items()}
    return Operation(
        name=name,
        source=source,
        sizes=table["sizes"],
        flags=table.get("flags", []),
        functions=functions,
        tests=table.get("test", {}),
        metrics=table.get("metrics", {}),
    )
