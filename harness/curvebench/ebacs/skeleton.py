"""The files that a new implementation starts from."""

import re

from curvebench.catalog import Primitive, implementations_of
from curvebench.operations import Operation, Parameter

_PLAIN_DEFINITION = re.compile(r"^#\s*define\s+(\w+)\s+(\d+)[ \t]*(?:$|/[/*])", re.MULTILINE)
_ROLES = {"out": "output", "public": "public", "secret": "secret", "key": "secret"}


def _declaration(parameter: Parameter) -> str:
    name, is_output = parameter.name, parameter.role == "out"
    length = f", unsigned long long {'*' if is_output else ''}{name}len" if parameter.variable else ""
    return f"{'' if is_output else 'const '}unsigned char *{name}{length}"


def _contract(operation: Operation, parameter: Parameter) -> str:
    size = f"{operation.name}_{parameter.size}"
    if parameter.variable:
        size = f"*{parameter.name}len" if parameter.role == "out" else f"{parameter.name}len"
    return f"{parameter.name}: {_ROLES[parameter.role]}, {size} bytes."


def _function(operation: Operation, name: str, parameters: list[Parameter]) -> str:
    contract = "\n   ".join(_contract(operation, parameter) for parameter in parameters)
    return (
        f"/* {contract} */\nint {name}({', '.join(map(_declaration, parameters))}) {{\n"
        "    return -1; /* not written yet: return 0 for success */\n}\n"
    )


def _source(operation: Operation) -> str:
    draws_randomness = any(name.endswith("_keypair") for name in operation.functions)
    includes = [f"{operation.name}.h", *(["randombytes.h"] if draws_randomness else [])]
    opening = (
        "/* Pointers may have any alignment, and an output may be the same buffer as an input.\n"
        "   Make every other function static, or name it with CRYPTO_NAMESPACE(name). */\n"
    ) + "".join(f'#include "{name}"\n' for name in includes)
    return "\n".join([opening, *(_function(operation, *item) for item in operation.functions.items())])


def _api(primitive: Primitive) -> str:
    """An existing primitive has its sizes already."""
    operation = primitive.operation
    names = [f"CRYPTO_{name}" for name in (*operation.sizes, *operation.flags)]
    for sibling in implementations_of(primitive):
        text = (sibling.directory / "api.h").read_text("utf-8-sig", "replace")
        sizes = {name: value for name, value in _PLAIN_DEFINITION.findall(text) if name in names}
        if sizes.keys() >= set(names[: len(operation.sizes)]):
            return "".join(f"#define {name} {value}\n" for name, value in sizes.items())
    return "".join(f"#define CRYPTO_{size} 32\n" for size in operation.sizes)


def skeleton(primitive: Primitive) -> dict[str, str]:
    """It compiles, and fails every check until it is filled in."""
    return {
        "api.h": _api(primitive),
        f"{primitive.operation.name.removeprefix('crypto_')}.c": _source(primitive.operation),
    }
