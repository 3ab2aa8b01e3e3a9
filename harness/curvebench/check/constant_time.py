"""Valgrind follows every secret bit, so it goes first. Single-stepping judges what it cannot."""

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
    try:
        from curvebench.check.stepping import check_by_stepping
    except ImportError:  # a sweep brings the controller's copy, which may be for another system
        lacking = "the Python package iced-x86, which single-stepping needs, does not load here"
        return Verdict("unchecked", ", and ".join(filter(None, (verdict.reason, lacking))), verdict.log)
    stepped = check_by_stepping(build, limits, cache, after_valgrind=not is_undecodable)
    if is_undecodable and stepped.outcome == "unchecked":
        return Verdict("unchecked", f"{verdict.reason}, and {stepped.reason}", verdict.log)
    return stepped if is_undecodable or stepped.outcome != "pass" else verdict
