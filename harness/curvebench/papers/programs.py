"""Links a build that has passed its checks to a main function of this folder, and runs that."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from curvebench.build.builder import Build
from curvebench.build.headers import definitions
from curvebench.cache import Cache
from curvebench.errors import UserError
from curvebench.processes import ToolError, run_tool

_HERE = Path(__file__).parent


def run_linked(build: Build, cache: Cache, main: str, flags: Sequence[str], wrapped: Iterable[str]) -> str:
    """What the program prints. Calls of each `wrapped` function reach __wrap_ and its namespaced name instead."""
    assert build.plan
    namespace, folder = build.plan.namespace, build.implementation.directory
    objects = [unit.compile(cache) for unit in build.units[1:]]
    command: list[str | Path] = [
        *build.compiler.command,
        *definitions(namespace),
        f"-I{folder}",
        *flags,
        _HERE / main,
        *objects,
    ]
    wraps = [f"-Wl,--wrap={namespace}_{name}" for name in wrapped]
    with tempfile.TemporaryDirectory() as scratch:
        try:
            run_tool([*command, *wraps, "-o", "program"], Path(scratch))
            return run_tool([f"{scratch}/program"], Path(scratch))
        except ToolError as error:
            raise UserError(f"{main} fails on {build.result.path}: {error}") from None
