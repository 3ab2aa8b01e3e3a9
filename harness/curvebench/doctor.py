"""What on this host will hurt a measurement, and what to do about it."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from curvebench import host
from curvebench.catalog import Implementation, discover
from curvebench.check.checker import limits_for
from curvebench.host import CPUS, read_setting
from curvebench.measure.session import Session, Subject, all_series
from curvebench.peers import is_for_another_cpu
from curvebench.pipeline import Pipeline

_ROUNDS = 30
_IDLE_IMPLEMENTATION = {
    "api.h": "#define CRYPTO_BYTES 1\n#define CRYPTO_SCALARBYTES 1\n",
    "idle.c": """#include "crypto_scalarmult.h"
int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) { return 0; }
int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) { return 0; }
""",
}


@dataclass(frozen=True)
class Finding:
    topic: str
    status: str  # ok, warning, or problem: nothing can be measured
    finding: str
    advice: str = ""


def _why_no_hardware_counter() -> str:
    devices = Path("/sys/bus/event_source/devices")
    unit = next((devices / name for name in ("cpu", "cpu_core") if (devices / name).exists()), None)
    if host.abi() != "amd64":
        return "Hardware counters are read on x86-64 only."
    if unit is None:
        return "The kernel sees no performance counters: give the virtual machine a PMU, or use bare metal."
    if int(read_setting("/proc/sys/kernel/perf_event_paranoid") or 0) > 2 and os.geteuid():
        return "For hardware counters: sudo sysctl kernel.perf_event_paranoid=2"
    if read_setting(unit / "rdpmc") == "0":
        return f"For hardware counters: echo 1 | sudo tee {unit}/rdpmc"
    return "perf_event_open is refused, or no counter is free: in a container, add the capability PERFMON."


def trial_measurement(pipeline: Pipeline) -> Iterator[Finding]:
    """Builds and times an implementation that does nothing, the way that any other would be."""
    with pipeline.cache.scratch() as tree:
        directory = tree / "crypto_scalarmult/idle/ref"
        directory.mkdir(parents=True)
        for name, text in _IDLE_IMPLEMENTATION.items():
            (directory / name).write_text(text)
        builds = pipeline.builder.build(discover(tree))
    for build in builds:
        found = f"{build.compiler.line} ({build.compiler.version})"
        yield Finding("compiler", "ok" if build.ok else "warning", found, build.result.reason or "")
    if not (working := next((build for build in builds if build.ok), None)):
        yield Finding(
            "counter", "problem", "no compiler line builds a program", "Give another with --compiler."
        )
        return
    operation = working.implementation.operation
    series = all_series(operation, [0])
    subject = Subject(operation, working.layouts, limits_for(working, pipeline.config), None, series)
    session = Session([subject], pipeline.cache, pipeline.progress)
    for _ in range(_ROUNDS):
        session.round([subject])
    if subject.error:
        yield Finding("counter", "problem", f"a program that does nothing {subject.error}")
        return
    counter = session.counter
    if counter.name == "rdpmc":
        yield Finding("counter", "ok", "rdpmc: hardware core cycles")
    else:
        quality = (
            "core cycles, by calibration"
            if counter.counts_cycles
            else "calibration failed, so NOT core cycles"
        )
        yield Finding("counter", "warning", f"{counter.name}: {quality}", _why_no_hardware_counter())
    samples = [sample for one in series for sample in one.samples]
    shared = sum(session.quiet_cycles(sample) is None for sample in samples) / len(samples)
    found = f"{shared:.0%} of trial samples shared their core with another thread"
    advice = "Such samples are dropped, so runs take longer. A dedicated host avoids it."
    yield (
        Finding("contention", "warning", found, advice)
        if shared > 0.2
        else Finding("contention", "ok", found)
    )


def _turbo() -> Finding:
    advice = "Cycles are corrected for it, but memory latency then varies in cycles. To switch it off: "
    for path, off in ((CPUS / "intel_pstate/no_turbo", "1"), (CPUS / "cpufreq/boost", "0")):
        if (value := read_setting(path)) == off:
            return Finding("turbo", "ok", "off")
        if value is not None:
            return Finding("turbo", "warning", "on", f"{advice}echo {off} | sudo tee {path}")
    return Finding("turbo", "ok", "not under this system's control; cycles are corrected for the clock rate")


def _governor(cpu: int) -> Finding:
    governor = read_setting(CPUS / f"cpu{cpu}/cpufreq/scaling_governor")
    if governor in (None, "performance"):
        return Finding("governor", "ok", governor or "none")
    advice = "The clock rate will drift, which widens intervals: sudo cpupower frequency-set -g performance"
    return Finding("governor", "warning", str(governor), advice)


def _smt(cpu: int) -> Finding:
    if siblings := host.siblings(cpu):
        found = f"CPU {cpu} shares its core with CPU {', '.join(map(str, sorted(siblings)))}"
        return Finding("SMT", "warning", found, f"Keep it idle, or: echo off | sudo tee {CPUS}/smt/control")
    if "hypervisor" in host.cpu_features():
        return Finding("SMT", "ok", "none is visible, but a hypervisor can hide it: see contention")
    return Finding("SMT", "ok", "off")


def _cores(cpu: int) -> Finding:
    if (kind := host.core_type(cpu)) == "uniform":
        return Finding("cores", "ok", f"all alike; timing on CPU {cpu}")
    advice = "Figures hold for that type only. To time another: taskset -c CPU curvebench run"
    return Finding("cores", "warning", f"hybrid; timing on CPU {cpu}, type {kind}", advice)


def _load() -> Finding:
    load, cpus = os.getloadavg()[0], len(host.usable_cpus())
    found = f"{load:.1f} on {cpus} CPUs"
    if load > max(0.5, cpus / 4):
        return Finding(
            "load", "warning", found, "Other work evicts caches and takes the core: stop it, or wait."
        )
    return Finding("load", "ok", found)


def settings() -> list[Finding]:
    cpu = host.timing_cpu()
    identity = Finding("CPU", "ok", f"{host.cpu_name()} ({host.cpu_model()})")
    return [identity, _cores(cpu), _smt(cpu), _turbo(), _governor(cpu), _load()]


def tools() -> Iterator[Finding]:
    if missing := [name for name in ("ar", "objcopy", "objdump") if not shutil.which(name)]:
        yield Finding("binutils", "problem", f"no {', '.join(missing)}", "Install the package binutils.")
    if not (valgrind := shutil.which("valgrind")):
        advice = "Constant-time claims stay unchecked: install the package valgrind."
        yield Finding("valgrind", "warning", "not installed", advice)
    elif not host.valgrind_header():
        advice = "Constant-time claims stay unchecked: install the package valgrind-devel."
        yield Finding("valgrind", "warning", "valgrind/memcheck.h is missing", advice)
    else:
        yield Finding("valgrind", "ok", valgrind)


def peers(implementations: list[Implementation]) -> Iterator[Finding]:
    for peer in {item.peer.name: item.peer for item in implementations if item.peer}.values():
        if peer.why_missing():
            state = "built for another CPU" if is_for_another_cpu(peer.prefix) else "not installed"
            yield Finding(peer.name, "warning", f"{state}, so its rows are skipped", peer.install)
        else:
            yield Finding(peer.name, "ok", "installed")
