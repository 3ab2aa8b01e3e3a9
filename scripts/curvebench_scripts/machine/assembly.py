"""Print functions as a position-independent GNU assembler file, for the C preprocessor."""

from collections.abc import Iterable

from curvebench_scripts.machine.allocate import CALLEE_SAVED, CONSTANTS_LABEL, allocate
from curvebench_scripts.machine.code import Constants, Function


def _frame(frame_bytes: int, *, aligned: bool) -> tuple[list[str], list[str]]:
    if not frame_bytes:
        return [], []
    if not aligned:
        return [f"sub ${frame_bytes},%rsp"], [f"add ${frame_bytes},%rsp"]
    saved = f"{frame_bytes}(%rsp)"
    enter = ["mov %rsp,%r11", f"sub ${frame_bytes + 8},%rsp", "and $-32,%rsp", f"mov %r11,{saved}"]
    return enter, [f"mov {saved},%rsp"]


def function_lines(function: Function) -> list[str]:
    """The function with its prologue and epilogue."""
    allocation = allocate(function)
    saved = [name for name in CALLEE_SAVED if name in allocation.used]
    uses_vectors = "%ymm0" in allocation.used
    enter, leave = _frame(allocation.frame_bytes, aligned=uses_vectors)
    symbol = f"CRYPTO_NAMESPACE({function.name})"
    return [
        "",
        *(f"// {line}" for line in function.header),
        ".p2align 6",
        f".globl {symbol}",
        f".hidden {symbol}",
        f".type {symbol},@function",
        f"{symbol}:",
        *(f"push {name}" for name in saved),
        *enter,
        *allocation.lines,
        *leave,
        *(f"pop {name}" for name in reversed(saved)),
        *(["vzeroupper"] if uses_vectors else []),
        "ret",
        f".size {symbol},.-{symbol}",
    ]


def assembly_file(functions: Iterable[Function], constants: Constants) -> str:
    """The text of a .S file. The functions must be scheduled already."""
    lines = [".text"]
    for function in functions:
        lines += function_lines(function)
    lines += ["", ".section .rodata", ".p2align 5", f"{CONSTANTS_LABEL}:"]
    for start in range(0, len(constants.words), 4):
        lines.append(".quad " + ",".join(hex(word) for word in constants.words[start : start + 4]))
    lines += ["", '.section .note.GNU-stack,"",@progbits', ""]
    return "\n".join(lines)
