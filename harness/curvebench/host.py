"""Facts about this machine."""

import os
from functools import cache
from pathlib import Path

CPUS = Path("/sys/devices/system/cpu")
_ABIS = {"x86_64": "amd64"}
_EDX_FLAGS = (
    "fpu vme de pse tsc msr pae mce cx8 apic - sep mtrr pge mca cmov "
    "pat pse36 pn clflush - dts acpi mmx fxsr sse sse2 ss ht tm ia64 pbe"
)


def read_setting(path: str | Path) -> str | None:
    """A one-line file of /sys or /proc, or None where the kernel has none."""
    try:
        return Path(path).read_text().strip()
    except OSError:
        return None


@cache
def _cpuinfo() -> dict[str, str]:
    facts = {}
    with Path("/proc/cpuinfo").open() as lines:
        for line in lines:
            if not line.strip():
                break
            key, _, value = line.partition(":")
            facts[key.strip()] = value.strip()
    return facts


def name() -> str:
    return os.uname().nodename


def abi() -> str:
    """The name that `architectures` files use."""
    machine = os.uname().machine
    return _ABIS.get(machine, machine)


@cache
def cpu_features() -> frozenset[str]:
    return frozenset((_cpuinfo().get("flags") or _cpuinfo().get("Features", "")).split())


def cpu_name() -> str:
    return _cpuinfo().get("model name", os.uname().machine)


def cpu_model() -> str:
    """Vendor, family, model and stepping: virtual machines often blur the name, but not these."""
    keys = ("vendor_id", "cpu family", "model", "stepping", "CPU implementer", "CPU part")
    return "-".join(_cpuinfo()[key] for key in keys if key in _cpuinfo())


def cpuid() -> str | None:
    """As SUPERCOP names an x86 CPU: the vendor, then EAX and EDX of leaf 1, here rebuilt from the kernel's reading."""
    fields = [_cpuinfo().get(key, "") for key in ("cpu family", "model", "stepping")]
    if abi() != "amd64" or not all(map(str.isdigit, fields)):
        return None
    family, model, stepping = map(int, fields)
    eax = max(family - 15, 0) << 20 | model >> 4 << 16 | min(family, 15) << 8 | (model & 15) << 4 | stepping
    edx = sum(1 << bit for bit, flag in enumerate(_EDX_FLAGS.split()) if flag in cpu_features())
    return f"{_cpuinfo().get('vendor_id')}-{eax:08x}-{edx:08x}_"


@cache
def cpu_identity() -> str:
    """All that `-march=native` or a run-time dispatch can depend on."""
    return " ".join([cpu_model(), *sorted(cpu_features())])


def usable_cpus() -> list[int]:
    return sorted(os.sched_getaffinity(0))


def _cpu_list(path: Path) -> set[int]:
    ranges = [part.split("-") for part in (read_setting(path) or "").split(",") if part]
    return {cpu for bounds in ranges for cpu in range(int(bounds[0]), int(bounds[-1]) + 1)}


def core_type(cpu: int) -> str:
    """`performance` or `efficiency` on a hybrid CPU, else `uniform`."""
    for device, kind in (("cpu_core", "performance"), ("cpu_atom", "efficiency")):
        if cpu in _cpu_list(Path("/sys/devices") / device / "cpus"):
            return kind
    return "uniform"


def siblings(cpu: int) -> set[int]:
    """The other hardware threads of the same core."""
    return _cpu_list(CPUS / f"cpu{cpu}/topology/thread_siblings_list") - {cpu}


def timing_cpu() -> int:
    """The last fast CPU that we may use: the first ones take most interrupts."""
    return max(usable_cpus(), key=lambda cpu: (core_type(cpu) != "efficiency", cpu))


def valgrind_header() -> Path | None:
    """Some distributions package it apart from the program."""
    import shutil

    program = Path(shutil.which("valgrind") or "/usr/bin/valgrind").resolve()
    headers = (prefix / "include/valgrind/memcheck.h" for prefix in (program.parent.parent, Path("/usr")))
    return next(filter(Path.exists, headers), None)


def describe() -> dict[str, str | int | float | bool | None]:
    """What is recorded with every run."""
    return {
        "abi": abi(),
        "cpu": cpu_name(),
        "cpu_model": cpu_model(),
        "cpuid": cpuid(),
        "cycles_per_second": round(float(_cpuinfo().get("cpu MHz", 0)) * 1e6) or None,
        "core": timing_cpu(),
        "core_type": core_type(timing_cpu()),
        "microcode": _cpuinfo().get("microcode"),
        "virtual": "hypervisor" in cpu_features(),
        "kernel": os.uname().release,
        "load": round(os.getloadavg()[0], 2),
    }
