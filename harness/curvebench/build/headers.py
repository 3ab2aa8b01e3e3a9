"""The headers that eBACS generates for an implementation, and the glue to the driver."""

import re

from curvebench.catalog import Implementation
from curvebench.operations import Operation, Parameter

# A program holds one implementation, so all can share a namespace. A file that several directories
# link is then the same object in each, and is compiled once.
SHARED_NAMESPACE = "crypto_impl"


def own_namespace(implementation: Implementation) -> str:
    """The namespace that SUPERCOP gives it."""
    model = "constbranchindex" if implementation.claims_constant_time else "timingleaks"
    return re.sub(r"\W", "_", f"{implementation.path}/{model}", flags=re.ASCII)


def definitions(namespace: str) -> list[str]:
    flags = ["-DSUPERCOP=1", "-DCRYPTO_ALIGN(n)=__attribute__((aligned(n)))"]
    for prefix in ("", "_"):
        flags.append(f"-D{prefix}CRYPTO_NAMESPACETOP={prefix}{namespace}")
        flags += [f"-D{prefix}CRYPTO_{kind}NAMESPACE(x)={prefix}{namespace}_##x" for kind in ("", "SHARED_")]
    return flags


def _suffixes(operation: Operation) -> list[str]:
    functions = [function.removeprefix(operation.name) for function in _prototypes(operation)]
    return functions + [f"_{name}" for name in (*operation.sizes, *operation.flags)]


def _c_types(parameter: Parameter) -> str:
    if parameter.role == "out":
        return "unsigned char *" + (", unsigned long long *" if parameter.variable else "")
    return "const unsigned char *" + (", unsigned long long" if parameter.variable else "")


def _prototypes(operation: Operation) -> dict[str, str]:
    """Each function's type, as in `int (const unsigned char *)`."""
    described = {
        name: f"int ({', '.join(map(_c_types, items))})" for name, items in operation.functions.items()
    }
    return described | {
        name: text.replace("u8", "unsigned char").replace("ull", "unsigned long long")
        for name, text in operation.prototypes.items()
    }


def _with_c_linkage(lines: list[str]) -> list[str]:
    return ["#ifdef __cplusplus", 'extern "C" {', "#endif", *lines, "#ifdef __cplusplus", "}", "#endif"]


def _guarded(name: str, lines: list[str]) -> bytes:
    return "\n".join([f"#ifndef {name}_H", f"#define {name}_H", *lines, "#endif\n"]).encode(
        errors="surrogateescape"
    )


def primitive_name(implementation: Implementation) -> str:
    """O_P, as an identifier."""
    return re.sub(
        r"\W", "_", f"{implementation.operation.name}_{implementation.primitive.name}", flags=re.ASCII
    )


def _c_string(text: str) -> str:
    return '"' + re.sub(r'[^ -~]|["\\]', "_", text) + '"'


def primitive_header(implementation: Implementation, api: bytes, namespace: str, name: str) -> bytes:
    """O_P.h or O_P_publicinputs.h, as `name` says."""
    operation = implementation.operation
    sizes = api.decode("utf-8-sig", errors="surrogateescape")
    prototypes = [
        "extern " + text.replace("(", f"{namespace}{function.removeprefix(operation.name)}(") + ";"
        for function, text in _prototypes(operation).items()
    ]
    lines = [
        re.sub(r"(?<=[ \t])CRYPTO_(?!(SHARED_)?NAMESPACE|ALIGN\b)", f"{namespace}_", sizes),
        *_with_c_linkage(prototypes),
        *(f"#define {name}{suffix} {namespace}{suffix}" for suffix in _suffixes(operation)),
        f"#define {name}_IMPLEMENTATION {_c_string(implementation.path)}",
        f"#ifndef {namespace}_VERSION",
        f'#define {namespace}_VERSION "-"',
        "#endif",
        f"#define {name}_VERSION {namespace}_VERSION",
    ]
    return _guarded(name, lines)


def primitive_headers(implementation: Implementation, api: bytes, namespace: str) -> dict[str, bytes]:
    names = [primitive_name(implementation) + tail for tail in ("", "_publicinputs")]
    return {f"{name}.h": primitive_header(implementation, api, namespace, name) for name in names}


def operation_header(implementation: Implementation) -> bytes:
    operation, primitive = implementation.operation.name, primitive_name(implementation)
    suffixes = [*_suffixes(implementation.operation), "_IMPLEMENTATION", "_VERSION"]
    lines = [
        f'#include "{primitive}.h"',
        *(f"#define {operation}{suffix} {primitive}{suffix}" for suffix in suffixes),
        f"#define {operation}_PRIMITIVE {_c_string(implementation.primitive.name)}",
    ]
    return _guarded(operation, lines)


def glue(operation: Operation, namespace: str) -> bytes:
    """Defines what native/driver.h expects of an implementation. Only a compiler can evaluate api.h."""
    lines = []

    def define(declaration: str, value: str) -> None:
        lines.extend([f"extern const {declaration};", f"const {declaration} = {value};"])

    for flag in operation.flags:
        lines += [f"#ifndef {namespace}_{flag}", f"#define {namespace}_{flag} 0", "#endif"]
    sizes = {size: f"{operation.name}_{size}" for size in (*operation.sizes, *operation.flags)}
    for size, macro in sizes.items():
        define(f"size_t api_{size}", macro)
    for function, parameters in operation.functions.items():
        fields = [
            f'{{"{p.name}", ROLE_{p.role.upper()}, {sizes.get(p.size, 0)}, {p.variable:d}}}'
            for p in parameters
        ]
        entry = f"(void (*)(void)){function}"
        define(
            f"Function api_{function}", f'{{"{function}", {entry}, {len(fields)}, {{{", ".join(fields)}}}}}'
        )
    define(
        "Function *const api_functions[]",
        "{" + "".join(f"&api_{name}, " for name in operation.functions) + "0}",
    )
    define("Size api_sizes[]", "{" + "".join(f'{{"{size}", {sizes[size]}}}, ' for size in sizes) + "{0, 0}}")
    define("char api_version[]", f"{operation.name}_VERSION")
    includes = [f'#include "{operation.name}.h"', '#include "curvebench_function.h"']
    return "\n".join([*includes, *_with_c_linkage(lines), ""]).encode()


def as_written(message: str, operation: Operation) -> str:
    """A tool's message, with the functions and sizes under the names that their author knows."""
    names = {function.removeprefix(operation.name): function for function in operation.functions}
    names |= {f"_{size}": f"CRYPTO_{size}" for size in operation.sizes}
    return re.sub(rf"\b{SHARED_NAMESPACE}(\w*)", lambda match: names.get(match[1], match[0]), message)
