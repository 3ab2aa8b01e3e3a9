"""The portable back end: a kernel as C, one call for each field operation."""

from collections.abc import Callable, Iterable

from curvebench_scripts.kernel.field import PrimeField, to_words
from curvebench_scripts.kernel.formula import Element, Flag, Kernel, c_type, members


def words_initializer(value: int, count: int) -> str:
    """A C array of 64-bit words."""
    return "{" + ",".join(hex(word) if word > 9 else str(word) for word in to_words(value, count)) + "}"


def element_initializer(field: PrimeField, value: tuple[int, int]) -> str:
    """An `fe`, fully reduced."""
    parts = sum(part % field.p << 64 * field.words * position for position, part in enumerate(value))
    return "{" + words_initializer(parts, field.degree * field.words) + "}"


def declarations(kernels: Iterable[Kernel]) -> list[str]:
    """The structs and prototypes of the kernels, for a header that has defined `fe`."""
    kernels = list(kernels)
    records = dict.fromkeys(kind for k in kernels for kind in k.c_parameters.values())
    lines = []
    for record in records:
        if record not in {Element, Flag}:
            summary = (record.__doc__ or "").partition("\n")[0]
            lines += [
                f"// {summary}",
                f"typedef struct {{ fe {', '.join(members(record))}; }} {c_type(record)};",
            ]
    for kernel in kernels:
        lines += [
            "",
            f"// {kernel.summary} {kernel.cost}.",
            f"#define {kernel.name} CRYPTO_NAMESPACE({kernel.name})",
            f"{kernel.prototype};",
        ]
    return lines


def _member(parameter: str, member: str) -> str:
    return f"{parameter}->{member}" if member else f"*{parameter}"


def _call(step: Element, target: str, names: dict[Element, str]) -> str:
    operation, operands = step.operation, step.operands
    if _is_doubling(step):
        operation, operands = "add", (operands[0], operands[0])
    arguments = [f"&{name}".replace("&*", "") for name in (target, *(names[operand] for operand in operands))]
    if step.flag:
        arguments.append(step.flag.name)
    return f"fe_{operation}({', '.join(arguments)});"


def _is_doubling(step: Element) -> bool:
    return step.operation == "mul" and step.operands[1].value == (2, 0)


def definition(kernel: Kernel, initializer: Callable[[tuple[int, int]], str]) -> list[str]:
    """The kernel's C function. `initializer` spells a constant. Results are written last, so they may alias."""
    needed = {o for step in kernel.steps for o in step.operands[: 1 if _is_doubling(step) else None]}
    needed |= set(kernel.outputs.values())
    names: dict[Element, str] = {}
    constants: dict[tuple[int, int], str] = {}
    temporaries: list[str] = []
    calls = []
    for step in kernel.steps:
        if step.operation == "input":
            names[step] = _member(*step.source)
        elif step.operation == "lane":
            names[step] = names[step.operands[step.value[0]]]
        elif step.operation != "constant":
            names[step] = f"t{len(temporaries)}"
            temporaries.append(names[step])
            calls.append(_call(step, names[step], names))
        elif step in needed:
            names[step] = constants.setdefault(step.value, f"c{len(constants)}")
    results = ", ".join(names[element] for element in kernel.outputs.values())
    if kernel.result is not Element:
        results = f"({c_type(kernel.result)}){{{results}}}"
    body = [f"static const fe {name} = {initializer(value)};" for value, name in constants.items()]
    body += [f"fe {', '.join(temporaries)};"] if temporaries else []
    body += [*calls, f"*{kernel.destination} = {results};"]
    return ["", f"{kernel.prototype} {{", *(f"    {line}" for line in body), "}"]
