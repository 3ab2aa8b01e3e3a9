"""Valgrind follows every secret bit, so it goes first. Single-stepping judges what it cannot."""

from dataclasses import replace
from importlib.util import find_spec

from curvebench import host
from curvebench.build.builder import Build
from curvebench.cache import Cache
from curvebench.check.valgrind import UNDECODABLE, check_with_valgrind
from curvebench.check.verdict import Verdict
from curvebench.driver import Limits


def constant_time_verdict(build: Build, limits: Limits, cache: Cache) -> Verdict:
    verdict = check_with_valgrind(build, limits, cache)
    is_undecodable = (verdict.reason or "").startswith(UNDECODABLE)
    if host.abi() != "amd64" or not (verdict.outcome == "pass" or is_undecodable):
        return verdict
    if not find_spec("iced_x86"):  # as on a host of a sweep, which may have only the standard library
        lacking = "single-stepping needs" if is_undecodable else "divisions were not checked without"
        reason = ", and ".join(filter(None, (verdict.reason, f"{lacking} the Python package iced-x86")))
        return replace(verdict, reason=reason)
    from curvebench.check.stepping import check_by_stepping

    stepped = check_by_stepping(build, limits, cache, after_valgrind=not is_undecodable)
    if is_undecodable and stepped.outcome == "unchecked":
        return Verdict("unchecked", f"{verdict.reason}, and {stepped.reason}", verdict.log)
    return stepped if is_undecodable or stepped.outcome != "pass" else verdict
