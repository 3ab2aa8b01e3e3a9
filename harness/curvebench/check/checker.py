"""Runs every check on a set of builds, once for each distinct machine code."""

from collections.abc import Sequence

from curvebench.build.builder import Build
from curvebench.build.headers import as_written
from curvebench.cache import Cache
from curvebench.catalog import Primitive
from curvebench.check.agreement import vote
from curvebench.check.constant_time import constant_time_verdict
from curvebench.check.correctness import Evidence, check_correctness
from curvebench.config import Config
from curvebench.driver import DriverError, Limits, blame_environment
from curvebench.processes import Workers
from curvebench.vectors import load_vectors


def limits_for(build: Build, config: Config) -> Limits:
    sanitised = any(flag.startswith("-fsanitize") for flag in build.compiler.flags)  # these reserve terabytes
    return Limits(config.timeout, 0 if sanitised else config.memory_mib << 20)


def reject(build: Build, error: DriverError, when: str = "") -> None:
    """Code that declares no CPU features may simply be for another CPU."""
    blame_environment(error)
    is_foreign = error.kind == "illegal" and not build.implementation.declares_features and not when
    build.log = error.errors
    build.result.reject("skipped" if is_foreign else "failed", f"{when}{error}")


def _alike(builds: Sequence[Build]) -> list[list[Build]]:
    groups: dict[tuple[str, Primitive], list[Build]] = {}
    for build in builds:
        if build.ok:
            groups.setdefault((build.code, build.implementation.primitive), []).append(build)
    return list(groups.values())


class Checker:
    def __init__(self, config: Config, cache: Cache, workers: Workers) -> None:
        self.config = config
        self.cache = cache
        self.workers = workers
        self.evidence: dict[Build, Evidence] = {}

    def check(self, builds: Sequence[Build]) -> None:
        """Fills in each build's result."""
        self.workers.each("Checking", self._check_correctness, _alike(builds))
        unverified: dict[Primitive, list[Build]] = {}
        for build in builds:
            if build.ok and build.result.verified == "none":
                unverified.setdefault(build.implementation.primitive, []).append(build)
        for rivals in unverified.values():
            vote([build.result for build in rivals])
        if self.config.constant_time:
            claimants = [build for build in builds if build.result.constant_time != "unclaimed"]
            self.workers.each("Checking constant time", self._check_constant_time, _alike(claimants))

    def _check_correctness(self, alike: list[Build]) -> None:
        primitive = alike[0].implementation.primitive
        try:
            evidence = check_correctness(alike[0], limits_for(alike[0], self.config), self.cache)
        except DriverError as error:
            for build in alike:
                reject(build, error)
            return
        vectors = load_vectors(primitive)
        details = {
            **{key.lower(): int(value) for key, value in evidence.description.items() if key != "version"},
            **{f"checksum{size}": checksum for size, checksum in evidence.checksums.items()},
            "version": evidence.description["version"],
            "vectors": len(vectors),
            "vectors_refused": sum(vector.refused for vector in vectors),
        }
        details["outputbytes"] = details.pop("bytes")  # SUPERCOP's name; `bytes` is a message's length
        for build in alike:
            self.evidence[build] = evidence
            build.result.details |= details
            if primitive.checksums == evidence.checksums:
                build.result.verified = "checksum"
            if evidence.probe is None:
                build.result.remark("has randomness or state of its own, beside randombytes")

    def _check_constant_time(self, alike: list[Build]) -> None:
        verdict = constant_time_verdict(alike[0], limits_for(alike[0], self.config), self.cache)
        for build in alike:
            build.result.constant_time = verdict.outcome
            build.log = verdict.log
            if verdict.outcome != "unchecked":
                build.result.details["constant_time_method"] = verdict.method
            if verdict.reason:
                build.result.remark(as_written(verdict.reason, build.implementation.operation))
