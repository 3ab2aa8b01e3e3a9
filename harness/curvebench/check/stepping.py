"""The second constant-time check: the timed program is single-stepped under several secrets, and the
addresses of its instructions and memory accesses and the operands of its divisions are compared."""

from pathlib import Path

from curvebench import host
from curvebench.build.builder import Build
from curvebench.cache import Cache, digest
from curvebench.check.instructions import Site, unwatched_by_valgrind
from curvebench.check.verdict import Verdict, hard_calls, remembered
from curvebench.driver import Driver, DriverError, Limits
from curvebench.processes import run_tool

METHOD = "single-step"
_PROCEDURE = digest(
    [Path(__file__).with_name(name).read_bytes() for name in ("stepping.py", "instructions.py")]
)
# The second secret is the complement of the first, so every bit of it takes both values.
_SECRETS, _SECRETS_FOR_HARD_INPUTS, _SECRETS_AT_FULL_SPEED = 3, 2, 8


def _sites(build: Build, limits: Limits, only: list[int], *, vary: bool) -> list[Site]:
    usual, hard = (_SECRETS_AT_FULL_SPEED,) * 2 if only else (_SECRETS, _SECRETS_FOR_HARD_INPUTS)
    requests = [
        f"trace {usual} {vary:d} 0 {function}" for function in build.implementation.operation.functions
    ]
    requests += [f"trace {hard} {vary:d} 1 {call}" for call in hard_calls(build)]
    with Driver(build.executable, Limits(limits.seconds, 0)) as driver:
        driver.ask("start-tracing", len(only), *only)
        list(driver.ask_each(requests))
        sites = [Site.parse(word) for words in iter(lambda: driver.ask("traced-sites"), []) for word in words]
    return sorted((site for site in sites if not only or site.address in only), key=lambda site: site.address)


def _place(build: Build, site: Site) -> str:
    function, line = run_tool(["addr2line", "-fsCe", build.executable, hex(site.address)]).splitlines()[-2:]
    where = "" if function == "??" else f" in {function}" + ("" if "?" in line else f" ({line.split()[0]})")
    return f"{where}, at `{site.instruction}`"


def _judge(build: Build, limits: Limits, only: list[int]) -> Verdict:
    sites = _sites(build, limits, only, vary=True)
    if leaks := [site for site in sites if site.leak() and not site.parted]:
        if any(site.leak() for site in _sites(build, limits, only, vary=False)):
            return Verdict("unchecked", "it runs differently each time, even with the same secret")
        return Verdict(
            "fail", f"{leaks[0].leak()} depends on a secret{_place(build, leaks[0])}", method=METHOD
        )
    for site in sites:
        if site.leak():
            return Verdict(
                "unchecked", f"{site.leak()} may depend on what it declassifies{_place(build, site)}"
            )
        if site.blind_spot():
            return Verdict(
                "unchecked", f"single-stepping cannot judge {site.blind_spot()}{_place(build, site)}"
            )
    return Verdict("pass", method=METHOD)


def check_by_stepping(build: Build, limits: Limits, cache: Cache, *, after_valgrind: bool) -> Verdict:
    """With `after_valgrind` only what Valgrind allows is judged, and the rest runs at full speed."""

    def judge() -> Verdict:
        only = unwatched_by_valgrind(build.executable.read_bytes()) if after_valgrind else []
        return _judge(build, limits, only) if only or not after_valgrind else Verdict("pass")

    key = digest(_PROCEDURE, build.code, host.cpu_identity(), hard_calls(build), after_valgrind)
    try:
        return remembered(build, cache, key, judge)
    except DriverError as error:
        if after_valgrind and error.kind == "timeout":
            reason = (
                f"divides or prefetches too often to be single-stepped in {limits.seconds:g} s: "
                "raise --timeout, or move those out of its inner loops"
            )
            return Verdict("unchecked", reason)
        return Verdict("unchecked", f"when single-stepped, {error}", error.errors)
