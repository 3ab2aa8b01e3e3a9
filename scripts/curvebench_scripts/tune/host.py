"""The CPU that the search runs on."""

import os
from dataclasses import replace

from curvebench import host
from curvebench_scripts.machine.cpu import DEFAULT_FAMILY, Cpu, load_cpu
from curvebench_scripts.paths import CPUS
from curvebench_scripts.tune.native import idle_dispatch_width

# CPUID's family, and its first and last model, as Linux assigns them in arch/x86/kernel/cpu/amd.c.
_ZEN = {
    "zen1": (0x17, [(0x00, 0x2F), (0x50, 0x5F)]),
    "zen2": (0x17, [(0x30, 0x4F), (0x60, 0x7F), (0x90, 0x91), (0xA0, 0xAF)]),
    "zen3": (0x19, [(0x00, 0x0F), (0x20, 0x5F)]),
    "zen4": (0x19, [(0x10, 0x1F), (0x60, 0xAF)]),
    "zen5": (0x1A, [(0x00, 0x2F), (0x40, 0x4F), (0x60, 0x7F)]),
}


def family_name(cpu_model: str) -> str:
    """From `host.cpu_model()`: a generation of Zen, or else the vendor, family and model, as in intel6m143."""
    vendor, family, model, *_ = cpu_model.split("-")
    vendor = "".join(filter(str.isalnum, vendor)).lower().replace("genuine", "").replace("authentic", "")
    for name, (zen_family, models) in _ZEN.items():
        if (vendor, int(family)) == ("amd", zen_family) and any(a <= int(model) <= b for a, b in models):
            return name
    return f"{vendor}{family}m{model}"


def keep_to_one_kind_of_core() -> None:
    """On a hybrid CPU, to the kind on which curvebench times."""
    kind = host.core_type(host.timing_cpu())
    os.sched_setaffinity(0, [cpu for cpu in host.usable_cpus() if host.core_type(cpu) == kind])


def model_of(family: str) -> Cpu:
    """The family's table, or else the default one with the dispatch width that this core shows."""
    if (CPUS / f"{family}.toml").exists():
        return load_cpu(family)
    return replace(load_cpu(DEFAULT_FAMILY), name=family, dispatch_width=idle_dispatch_width())
