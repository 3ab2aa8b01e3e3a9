"""The stages in order: build, check, measure, store. This module and all that it imports need only
the standard library."""

import shutil
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from curvebench import host
from curvebench.build.builder import Build, Builder, group_by_code
from curvebench.build.compilers import working_compilers
from curvebench.cache import Cache
from curvebench.catalog import Implementation
from curvebench.check.checker import Checker, limits_for, reject
from curvebench.config import Config
from curvebench.measure.estimate import LAYOUTS, estimate, layout_spread, reason_to_stop
from curvebench.measure.session import Session, Subject, all_series
from curvebench.paths import PACKAGE
from curvebench.processes import ToolError, Workers, run_tool
from curvebench.progress import Progress
from curvebench.results import Run
from curvebench.rows import best_builds
from curvebench.store import OwnedSample, Store
from curvebench.vectors import load_vectors


def _revision(tree: Path) -> dict[str, Any]:
    """Untracked files make it dirty only among the implementations, not a report saved beside them."""
    if shutil.which("git") and not tree.is_relative_to(PACKAGE):
        git = ["git", "--no-optional-locks", "-C", str(tree)]
        try:
            commit = run_tool([*git, "rev-parse", "--verify", "HEAD"]).split()[-1]
            changes = (
                run_tool([*git, "status", "--porcelain", *scope])
                for scope in (["-uno", "."], ["-unormal", "crypto_*"])
            )
            return {"commit": commit, "dirty": any(changes)}
        except ToolError:
            pass
    return {"commit": None, "dirty": None}


def new_run(tree: Path, builds: Sequence[Build]) -> Run:
    started = datetime.now(UTC).isoformat(timespec="milliseconds")
    facts = host.describe() | {"tree": str(tree)} | _revision(tree)
    return Run(uuid.uuid4().hex, started, host.name(), facts, [build.result for build in builds])


def require_readable(implementations: Sequence[Implementation]) -> None:
    """Reads what users write by hand, so that a bad file is reported before the long work."""
    for item in implementations:
        _ = item.primitive.checksums, load_vectors(item.primitive), item.skip_reason


class Pipeline:
    """`choose` in catalog.py gives the implementations; then `check`, or `run`."""

    def __init__(
        self,
        config: Config,
        cache_directory: Path,
        jobs: int | None = None,
        progress: Progress | None = None,
        all_compilers_needed: bool = False,
    ) -> None:
        self.config = config
        self.progress = progress or Progress()
        self.cache = Cache(cache_directory)
        self.workers = Workers(jobs or len(host.usable_cpus()), self.progress)
        compilers = working_compilers(config.compilers, self.cache, self.progress, all_compilers_needed)
        self.builder = Builder(compilers, self.cache, self.workers)
        self.checker = Checker(config, self.cache, self.workers)

    def check(self, implementations: Sequence[Implementation]) -> list[Build]:
        """Builds and validates. The implementations may come from several trees."""
        require_readable(implementations)
        builds = self.builder.build(implementations)
        self.checker.check(builds)
        return builds

    def subjects(self, builds: Sequence[Build], layouts: int = LAYOUTS) -> dict[Subject, list[Build]]:
        """What a Session can time: each distinct machine code that passed, with the builds that have it."""
        groups = group_by_code(builds)
        self.builder.add_layouts([alike[0] for alike in groups], layouts)
        subjects = {}
        for alike in groups:
            build, operation = alike[0], alike[0].implementation.operation
            series = all_series(operation, self.config.message_bytes)
            probe = self.checker.evidence[build].probe
            subjects[Subject(operation, build.layouts, limits_for(build, self.config), probe, series)] = alike
        return subjects

    def run(self, tree: Path, implementations: Sequence[Implementation], store: Store) -> Run:
        builds = self.check(implementations)
        run = new_run(tree, builds)
        self.measure(run, builds, store)
        return run

    def measure(self, run: Run, builds: Sequence[Build], store: Store) -> None:
        """Times the builds that passed. Each round is stored before the next begins."""
        store.save(run, [build.result for build in builds if not build.ok])
        subjects = self.subjects(builds)
        if not subjects:
            return
        codes: dict[Implementation, set[str]] = {}
        for build in builds:
            if build.ok:
                codes.setdefault(build.implementation, set()).add(build.code)
        session = Session(list(subjects), self.cache, self.progress)
        run.facts |= {"counter": session.counter.name, "yardstick": self.config.yardstick}
        every_series = [series for subject in subjects for series in subject.series]
        self.progress.start("Timing", len(every_series))
        unfinished = list(subjects)
        while unfinished:
            session.round(unfinished)
            samples: list[OwnedSample] = []
            for subject in unfinished:
                contested = any(len(codes[build.implementation]) > 1 for build in subjects[subject])
                samples += self._update(subject, subjects[subject], session, contested)
            run.facts |= {"yardstick_cycles": self._yardstick(run), "quiet_probe": session.quiet_probe}
            store.save(run, [build.result for subject in unfinished for build in subjects[subject]], samples)
            unfinished = [subject for subject in unfinished if subject.open_series]
            spent = [
                series.seconds / self.config.budget_seconds for s in unfinished for series in s.open_series
            ]
            self.progress.update(len(every_series) - sum(1 - min(share, 0.9) for share in spent))
        session.close()

    def _update(
        self, subject: Subject, alike: list[Build], session: Session, contested: bool
    ) -> list[OwnedSample]:
        """Brings the results up to date after a round, and returns the new samples."""
        if subject.error:
            for build in alike:
                reject(build, subject.error, "while being timed, ")
            return []
        sampled = subject.open_series
        known = {(old.metric, old.bytes): old for old in alike[0].result.measurements}
        for series in sampled:
            measurement = known[series.metric, series.bytes] = estimate(series, session, contested)
            series.stopped = reason_to_stop(series, measurement, session, self.config)
            measurement.stopped = series.stopped or measurement.stopped
        spread = max(layout_spread(series, session) for series in subject.series)
        for build in alike:
            build.result.measurements = list(known.values())
            build.result.details["layout_spread"] = spread
        return [(build.result, s.metric, s.bytes, s.samples[-1]) for build in alike for s in sampled]

    def _yardstick(self, run: Run) -> float | None:
        """The first metric of its best build."""
        best = best_builds(result for result in run.results if result.path == self.config.yardstick)
        return best[0].measurements[0].cycles if best else None
