"""What eBACS asks of a submission, beyond passing its tests. Each function yields one line for each breach."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from curvebench.build.builder import Build
from curvebench.build.objects import Unit
from curvebench.build.plan import COMPILED, Plan
from curvebench.cache import Cache, digest
from curvebench.processes import run_tool

_DRIVERS = ("try", "try-small", "try-timecop", "try-anything", "measure", "measure-anything")
_SUPERCOPS_FILES = {"randombytes.h", *(stem + suffix for stem in _DRIVERS for suffix in (".c", ".cpp"))}
_FORBIDDEN_CALLS = {
    "prints": r"v?[fd]?printf|f?puts|f?putc|putchar|fwrite|write|perror|stdout|stderr|_ZSt4c(out|err|log)",
    "opens files": r"f?open(at)?(64)?|freopen|creat|f?read|socket|dlopen",
    "starts a thread or a process": r"pthread_create|thrd_create|GOMP_\w+|v?fork|clone|system|popen|exec[lv]p?e?",
    "takes randomness from elsewhere than randombytes": (
        r"s?rand(om|_r)?|[dlm]rand48|getrandom|getentropy|arc4random\w*|RAND_(priv_)?bytes"
    ),
}
_LOCAL_SYMBOL_TYPES = "bdrt"
_UNDEFINED_SYMBOL_TYPES = "Uvw"


def name_faults(primitive: str, implementation: str) -> Iterator[str]:
    if not re.fullmatch("[a-z0-9]+", primitive):
        yield f"the primitive's name {primitive!r} must have only lowercase ASCII letters and digits"
    if not all(re.fullmatch(r"\w[\w.-]*", part, re.ASCII) for part in implementation.split("/")):
        yield f"the name {implementation!r} must have only ASCII letters, digits, _, - and ., with / between levels"


def file_faults(plan: Plan, files: Mapping[str, bytes]) -> Iterator[str]:
    for name in files:
        if name in _SUPERCOPS_FILES:
            yield f"SUPERCOP has a {name} of its own: remove or rename this one"
        if not re.fullmatch(r"\w[\w./+-]*", name, re.ASCII):
            yield f"SUPERCOP's scripts cannot handle the file name {name!r}: rename it"
        if name.endswith("/api.h"):
            yield f"{name} makes its directory an implementation too: rename it"
    stems = Counter(PurePosixPath(name).stem for name in files if "/" not in name and name.endswith(COMPILED))
    yield from (f"two sources would both become {stem}.o: rename one" for stem, n in stems.items() if n > 1)
    if plan.implementation.claims_constant_time:
        called = {callee.implementation.primitive.path.replace("/", "_") for callee in plan.subroutines}
        written = {name for file, source in plan.files.items() if file in files for name in source.includes}
        for header in sorted(name for name in written if re.fullmatch(r"crypto_\w*_\w*\.h", name)):
            if header[:-2].removesuffix("_publicinputs") not in (*called, "crypto_asm_hidden"):
                yield f"SUPERCOP would take {header} for a subroutine that it lacks, and drop the implementation"


def _symbol_faults(build: Build, source: str, listing: str) -> Iterator[str]:
    assert build.plan
    stray = []
    for symbol, kind, *_ in map(str.split, listing.splitlines()):
        if kind in _UNDEFINED_SYMBOL_TYPES:
            plain_name = re.sub(r"^__(\w+)_(chk|2)$", r"\1", symbol).removesuffix("_unlocked")
            deeds = (deed for deed, names in _FORBIDDEN_CALLS.items() if re.fullmatch(names, plain_name))
            yield from (f"{source} {deed} ({plain_name})" for deed in deeds)
        elif kind not in _LOCAL_SYMBOL_TYPES and not re.match(f"_?{build.plan.namespace}(_|$)", symbol):
            stray.append(symbol)
    if stray and not build.plan.is_cxx:  # SUPERCOP does not judge mangled names either
        names = ", ".join(stray[:4]) + (", ..." if stray[4:] else "")
        yield f"{source} defines the global {names}: make each static, or name it with CRYPTO_NAMESPACE"


def _symbols_and_sections(unit: Unit, cache: Cache) -> list[str]:
    tools = (["nm", "--portability", "--quiet"], ["readelf", "--section-headers", "--wide"])
    listings: list[str] = cache.value(
        digest(tools, unit.key), lambda: [run_tool([*tool, unit.compile(cache)]) for tool in tools]
    )
    return listings


def object_faults(build: Build, cache: Cache) -> Iterator[str]:
    assert build.plan
    for unit in build.plan.units(build.compiler):
        listing, sections = _symbols_and_sections(unit, cache)
        yield from _symbol_faults(build, unit.name, listing)
        stack = re.search(r"\.note\.GNU-stack(.*)", sections)
        if not stack or "X" in stack[1]:
            cure = "use no nested functions" if stack else 'end it with .section .note.GNU-stack,"",%progbits'
            yield f"{unit.name} makes the stack executable: {cure}"
