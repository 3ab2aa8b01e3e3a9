"""A multiplication spread over threads, which eBACS itself does not allow."""

from curvebench import host
from curvebench.build.builder import Build
from curvebench.cache import Cache
from curvebench.measure.lock import host_lock
from curvebench.papers.programs import run_linked


def usable_threads(wanted: int) -> int:
    """As many as the host has cores for, among the numbers that divide the sub-scalars evenly."""
    return max(count for count in (1, 2, 4) if count <= min(wanted, len(host.usable_cpus())))


def threaded_ratio(build: Build, cache: Cache, threads: int) -> float:
    """The time on `threads` cores over the time on one. Every product is compared with the single thread's."""
    with host_lock():
        return float(
            run_linked(build, cache, "threads.c", ["-pthread", f"-DTHREADS={threads}"], ["multiply"])
        )
