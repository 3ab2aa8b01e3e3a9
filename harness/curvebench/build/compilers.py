"""Compiler lines, and which of them work on this host."""

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from curvebench import host
from curvebench.cache import Cache, digest, stamp
from curvebench.errors import UserError
from curvebench.processes import ToolError, run_tool
from curvebench.progress import Progress

_ENVIRONMENT = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "GCC_EXEC_PREFIX")
_CXX_NAMES = {"gcc": "g++", "clang": "clang++", "cc": "c++"}


@dataclass(frozen=True)
class Compiler:
    line: str
    program: str
    flags: tuple[str, ...]
    version: str
    identity: str  # of the tools and the CPU, not of the flags

    @property
    def command(self) -> list[str]:
        return [self.program, *self.flags]

    def with_flags(self, flags: Sequence[str]) -> "Compiler":
        return replace(self, flags=tuple(flags))

    def for_cxx(self) -> "Compiler":
        """The C++ compiler of the same family, with the same flags."""
        program = Path(self.program)
        name = re.sub(r"(gcc|clang|cc)(?=$|-[\d.]+$)", lambda match: _CXX_NAMES[match[0]], program.name)
        return replace(self, program=str(program.with_name(name)))


@cache
def _identify(program: str) -> tuple[str, str]:
    version = run_tool([program, "--version"]).partition("\n")[0]
    tools = stamp([program, shutil.which("as"), shutil.which("ld")])
    return version, digest(
        version, tools, host.cpu_identity(), [os.environ.get(name) for name in _ENVIRONMENT]
    )


def _try_compiler(line: str, cache: Cache) -> Compiler:
    try:
        name, *flags = shlex.split(line)
    except ValueError:
        raise ToolError("it is empty, or a quote is not closed") from None
    if not (found := shutil.which(name)):
        raise ToolError(f"{name} is not installed")
    if any(re.fullmatch(r"-g(gdb)?[1-3]?", flag) for flag in flags):
        flags.append("-gdwarf-4")  # older Valgrinds give up on clang's DWARF 5; the code is the same
    program = str(Path(found).absolute())
    compiler = Compiler(" ".join(line.split()), program, tuple(flags), *_identify(program))

    def link_something() -> bool:
        with cache.scratch() as directory:
            (directory / "main.c").write_text("#include <stdint.h>\nint main(void) { return 0; }\n")
            run_tool([*compiler.command, "main.c"], directory)
            if not (directory / "a.out").exists():
                raise ToolError("it makes no program")
        return True

    cache.value(digest("links", compiler.identity, flags), link_something)
    return compiler


def working_compilers(
    lines: Sequence[str], cache: Cache, progress: Progress, all_needed: bool
) -> list[Compiler]:
    """As in SUPERCOP, a configured line that does not work is left out. One that was typed must work."""
    compilers, faults = {}, []
    for line in lines:
        try:
            compiler = _try_compiler(line, cache)
            compilers[compiler.line] = compiler
        except ToolError as error:
            faults.append(f"The compiler line {line!r} does not work: {error}.")
    if faults and (all_needed or not compilers):
        raise UserError(f"{faults[0]} Put that right, or give another with --compiler.")
    for fault in faults:
        progress.note(f"{fault} It is left out.")
    return list(compilers.values())


def driver_compiler(fallback: Compiler, cache: Cache) -> Compiler:
    """The driver is the same under every line, so that only the implementation differs."""
    try:
        compiler = _try_compiler("cc", cache)
    except ToolError:
        compiler = fallback
    return compiler.with_flags(["-O2", "-fPIE", "-D_GNU_SOURCE"])


def subroutine_compiler(fallback: Compiler, cache: Cache) -> Compiler:
    """As in SUPERCOP, a tree's subroutine is built once for the host, whichever line its caller is built with."""
    for line in ("cc -march=native", "cc"):
        with suppress(ToolError):
            return _try_compiler(f"{line} -O3 -fwrapv -fPIC -fPIE -gdwarf-4", cache)
    return fallback
