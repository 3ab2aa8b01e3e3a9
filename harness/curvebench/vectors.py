"""A primitive's test vectors: hard and invalid inputs, with the right answers."""

from dataclasses import dataclass
from functools import cache

from curvebench.catalog import Primitive
from curvebench.errors import UserError
from curvebench.operations import Operation
from curvebench.userfiles import read_json, validate

_KEYS = {"name": str, "function": str, "inputs": list[str], "output": str, "returns": int}


@dataclass(frozen=True)
class Vector:
    name: str
    function: str
    inputs: tuple[bytes, ...]
    output: bytes | None  # None where the contents are free
    refused: bool


def _parse(entry: object, operation: Operation, where: str) -> Vector:
    if not isinstance(entry, dict):
        raise UserError(f"{where} must be an object with the keys {', '.join(_KEYS)}.")
    validate(entry, _KEYS, where, required=("name", "function", "inputs", "returns"))
    function = entry["function"]
    testable = [
        name
        for name, parameters in operation.functions.items()
        if len(parameters) == len(operation.inputs(name)) + 1
    ]
    if function not in testable:
        raise UserError(f"{where}: function must be {' or '.join(testable)}.")
    names = [parameter.name for parameter in operation.inputs(function)]
    if len(entry["inputs"]) != len(names):
        raise UserError(f"{where}: the inputs of {function} are {', '.join(names)}.")
    if entry["returns"] not in (0, -1):
        raise UserError(f"{where}: returns must be 0 or -1.")
    if entry["returns"] == 0 and "output" not in entry:
        raise UserError(f"{where}: add the output, since the function succeeds.")
    try:
        inputs = tuple(bytes.fromhex(text) for text in entry["inputs"])
        output = bytes.fromhex(entry["output"]) if "output" in entry else None
    except ValueError:
        raise UserError(f"{where}: inputs and output must be pairs of hexadecimal digits.") from None
    return Vector(entry["name"], function, inputs, output, entry["returns"] != 0)


@cache
def load_vectors(primitive: Primitive) -> list[Vector]:
    path = primitive.vectors_file
    if path is None:
        return []
    entries = read_json(path)
    if not isinstance(entries, list):
        raise UserError(f"{path} must hold one JSON array.")
    return [_parse(entry, primitive.operation, f"{path}, vector {n}") for n, entry in enumerate(entries, 1)]
