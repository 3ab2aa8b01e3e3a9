"""The constant-time check: the timed program, under memcheck, with the secrets marked undefined."""

import re
import shutil
from pathlib import Path

from curvebench import host
from curvebench.build import elf
from curvebench.build.builder import Build
from curvebench.cache import Cache, digest, stamp
from curvebench.check.verdict import Verdict, hard_calls, remembered
from curvebench.driver import Driver, DriverError, Limits
from curvebench.processes import ToolError, run_tool

UNDECODABLE = "Valgrind cannot decode an instruction"
_PROCEDURE = digest(Path(__file__).read_bytes())
_OPTIONS = (
    "--command-line-only=yes",  # no suppressions from a .valgrindrc or VALGRIND_OPTS
    "--quiet",
    "--tool=memcheck",
    "--vgdb=no",
    "--leak-check=no",
    "--max-stackframe=16777216",
    "--error-exitcode=99",
    "--exit-on-first-error=yes",
    "--sigill-diagnostics=yes",
)
# The quick run may raise a false alarm but misses nothing; after an alarm, the other run decides.
_QUICK = ("--read-inline-info=no", "--vex-iropt-unroll-thresh=0", "--vex-guest-chase=no")
_EXPLAINING = ("--track-origins=yes",)
_TEST = "secret-test 3 300"  # once in each placement, with messages of up to three SHA-512 blocks
# native/secrets.c answers these traps from the real CPU.
_TRAPS = {b"\x0f\xa2": b"\x0f\x0b", b"\x0f\x01\xd0": b"\xcc\x90\x90"}  # cpuid: ud2; xgetbv: int3
_DRIVERS_OWN = "<ask_real_cpu>:"


def _query_addresses(executable: Path) -> list[tuple[int, bytes]]:
    """Only a disassembler can tell these instructions from the same bytes inside others."""
    listing = run_tool(["objdump", "--disassemble", executable])
    functions = (text for text in listing.split("\n\n") if _DRIVERS_OWN not in text[:80])
    pattern = re.compile(r"^ *([0-9a-f]+):\t(0f a2|0f 01 d0) +\t(?:cpuid|xgetbv)", re.MULTILINE)
    return [
        (int(match[1], 16), bytes.fromhex(match[2])) for text in functions for match in pattern.finditer(text)
    ]


def _showing_real_cpu(executable: Path, directory: Path) -> Path:
    """The program, or a copy in which each cpuid and xgetbv traps."""
    image = executable.read_bytes()
    code = [section for section in elf.loaded_sections(image) if section.is_code]
    lookalikes = sum(section.content(image).count(query) for section in code for query in _TRAPS)
    if host.abi() != "amd64" or lookalikes <= len(_TRAPS):  # the driver has one of each
        return executable
    patched = bytearray(image)
    for address, query in _query_addresses(executable):
        section = next(section for section in code if 0 <= address - section.address < section.size)
        offset = section.offset + address - section.address
        patched[offset : offset + len(query)] = _TRAPS[query]
    copy = directory / "program"
    copy.write_bytes(patched)
    copy.chmod(0o700)
    return copy


def _run(program: Path, requests: list[str], limits: Limits, options: tuple[str, ...]) -> DriverError | None:
    with Driver(program, Limits(limits.seconds, 0), ["valgrind", *_OPTIONS, *options]) as driver:
        try:
            list(driver.ask_each(requests))
        except DriverError as error:
            return error
    return None


def _place(log: str) -> str:
    match = re.search(r" at 0x[0-9A-F]+: (\S+)(?: \((?!in )(.*)\))?", log)
    if not match or match[1] == "???":
        return ""
    return f" in {match[1]}" + (f" ({match[2]})" if match[2] else "")


def _judge(program: Path, requests: list[str], limits: Limits) -> Verdict:
    """Raises DriverError where the trouble may not last, so that it is not cached."""
    error = _run(program, requests, limits, _QUICK)
    if error and "uninitialised" in error.errors:
        error = _run(program, requests, limits, _EXPLAINING)
    if not error:
        return Verdict("pass")
    if "uninitialised" in (log := error.errors):
        if "client request" not in log:
            return Verdict("unchecked", f"it uses uninitialised memory{_place(log)}", log)
        leak = "a branch" if "Conditional jump" in log else "an address"
        return Verdict("fail", f"{leak} depends on a secret{_place(log)}", log)
    if error.kind == "illegal":
        place = _place(error.errors.rpartition("Unrecognised instruction")[2])
        return Verdict("unchecked", f"{UNDECODABLE}{place}", error.errors)
    raise error


def check_with_valgrind(build: Build, limits: Limits, cache: Cache) -> Verdict:
    if not (valgrind := shutil.which("valgrind")):
        return Verdict("unchecked", "Valgrind is not installed")
    requests = [_TEST, *(f"secret-vector {call}" for call in hard_calls(build))]

    def judge() -> Verdict:
        with cache.scratch() as directory:
            return _judge(_showing_real_cpu(build.executable, directory), requests, limits)

    key = digest(_PROCEDURE, build.code, host.cpu_identity(), stamp([valgrind]), requests)
    try:
        return remembered(build, cache, key, judge)
    except ToolError as error:
        return Verdict("unchecked", f"objdump cannot read it: {error}", error.output)
    except DriverError as error:
        message = re.sub(r"^(==\d+==|valgrind:) *", "", error.errors.strip().partition("\n")[0])
        return Verdict("unchecked", f"under Valgrind: {message or error}", error.errors)
