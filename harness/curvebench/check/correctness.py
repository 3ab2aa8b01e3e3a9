"""SUPERCOP's checksum tests, the further checks, and the primitive's vectors."""

from dataclasses import asdict, dataclass
from pathlib import Path

from curvebench import host
from curvebench.build.builder import Build
from curvebench.cache import Cache, digest
from curvebench.driver import Driver, DriverError, Limits
from curvebench.operations import Operation
from curvebench.vectors import Vector, load_vectors

_PROCEDURE = digest(Path(__file__).read_bytes())  # a verdict of another version of this file is not reused
_FURTHER_LOOPS = 6  # twice in each placement


@dataclass(frozen=True)
class Evidence:
    """What a build that passed has shown."""

    description: dict[str, str]  # the sizes and the version in api.h
    checksums: dict[str, str]
    probe: str | None  # the answer to `probe_request`, or None if it uses randomness of its own


def probe_request(operation: Operation) -> str:
    """One loop of the checksum test: cheap enough to end every timing process with."""
    return f"checksum 1 {operation.tests['small'][1]}"


def _vector_request(vector: Vector) -> str:
    output = "-" if vector.output is None else vector.output.hex()
    return " ".join(
        ["vector", vector.function, f"{vector.refused:d}", output, *(x.hex() for x in vector.inputs)]
    )


def _run_vectors(driver: Driver, vectors: list[Vector]) -> None:
    replies = driver.ask_each([_vector_request(vector) for vector in vectors])
    for vector in vectors:
        try:
            next(replies)
        except DriverError as error:
            raise DriverError(error.kind, f"{error} (vector {vector.name!r})", error.errors) from None


def _checksum(driver: Driver, build: Build, size: str) -> str:
    primitive = build.implementation.primitive
    (found,) = driver.ask("checksum", *primitive.operation.tests[size])
    if primitive.checksums.get(size, found) != found:
        raise DriverError("failed", f"gives a wrong result: its checksum{size} is {found}")
    return found


def _examine(build: Build, limits: Limits) -> Evidence:
    operation = build.implementation.operation
    short_test = (_FURTHER_LOOPS, operation.tests["small"][1])
    with Driver(build.executable, limits) as driver:
        checksums = {"small": _checksum(driver, build, "small")}
        description = dict(word.split("=", 1) for word in driver.ask("describe"))
        (probe,), (again,) = driver.ask_each([probe_request(operation)] * 2)
        if driver.ask("further", *short_test) != driver.ask("checksum", *short_test) and probe == again:
            raise DriverError("failed", "gives a result that depends on where its buffers lie")
        _run_vectors(driver, load_vectors(build.implementation.primitive))
    with Driver(build.executable, limits) as driver:  # as in SUPERCOP, each test starts a process
        checksums["big"] = _checksum(driver, build, "big")
    return Evidence(description, checksums, probe if probe == again else None)


def check_correctness(build: Build, limits: Limits, cache: Cache) -> Evidence:
    """Raises DriverError for a faulty build. Only a pass is cached."""
    primitive = build.implementation.primitive
    key = digest(_PROCEDURE, build.code, host.cpu_identity(), primitive.checksums, load_vectors(primitive))
    return Evidence(**cache.value(key, lambda: asdict(_examine(build, limits))))
