"""Runs Linux's perf, and reads what it prints."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from curvebench.errors import UserError
from curvebench.host import read_setting
from curvebench.processes import ToolError, run_tool

CYCLES, CLOCK = "cycles:u", "cpu-clock:u"
EVENTS = ("cycles", "instructions", "branch-misses", "L1-dcache-load-misses", "L1-icache-load-misses")
_SAMPLES_A_SECOND = 9973  # a prime, so as not to keep step with a loop
# No user's settings may change the output, and no symbols are fetched from a server.
_PERF = ("env", "PERF_CONFIG=/dev/null", "DEBUGINFOD_URLS=", "LC_ALL=C", "perf")
_INSTALL = (
    "Install it: `sudo apt-get install linux-perf` on Debian, "
    "`sudo apt-get install linux-tools-$(uname -r)` on Ubuntu, `sudo dnf install perf` on Fedora."
)
_INSTRUCTION = re.compile(r"^ *(\d+) +: +([0-9a-f]+): +(\S.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Symbol:
    name: str
    file: str  # the program or library
    samples: int


@dataclass(frozen=True)
class Instruction:
    address: int
    text: str
    samples: int


def refusal(output: str) -> UserError:
    """What a user can do about what perf said."""
    if "perf not found for kernel" in output:  # Ubuntu's wrapper
        return UserError(f"perf is not installed for this kernel. {_INSTALL}")
    if not re.search("perf_event_paranoid|permission|not permitted", output, re.IGNORECASE):
        return UserError(f"perf fails: {ToolError(output)}")
    told = re.search(r"perf_event_paranoid setting is (-?\d+)", output)
    level = int(told[1] if told else read_setting("/proc/sys/kernel/perf_event_paranoid") or 0)
    if level > 2:
        return UserError(
            f"The kernel forbids profiling: kernel.perf_event_paranoid is {level}. "
            "Run `sudo sysctl kernel.perf_event_paranoid=2`."
        )
    return UserError(
        f"perf is denied access although kernel.perf_event_paranoid is {level}. "
        "In a container, add the capability PERFMON; elsewhere, see the seccomp or SELinux policy."
    )


def _run(*arguments: str | Path) -> str:
    try:
        return run_tool([*_PERF, *arguments])
    except ToolError as error:
        raise refusal(error.output) from None


def record_command(event: str, data: Path) -> list[str]:
    """The two options about build ids keep perf from writing to ~/.debug."""
    options = ["--quiet", "--no-buildid", "--no-buildid-cache", "--freq", str(_SAMPLES_A_SECOND)]
    return [*_PERF, "record", *options, "--event", event, "--output", str(data), "--"]


def stat_command(counts: Path) -> list[str]:
    events = ",".join(f"{event}:u" for event in EVENTS)
    return [*_PERF, "stat", "--field-separator", ";", "--event", events, "--output", str(counts), "--"]


def read_counts(text: str) -> dict[str, float]:
    """Of the events that were counted. A hybrid CPU has a line for each kind of core."""
    counts: dict[str, float] = {}
    for value, name in re.findall(r"^([\d.]+);[^;]*;(?:cpu\w*/)?([\w-]+)", text, re.MULTILINE):
        counts[name] = counts.get(name, 0) + float(value)
    return counts


def sampling_event() -> str:
    """Cycles where there is a counter for them, else the clock. Raises if perf cannot be used."""
    if not shutil.which("perf"):
        raise UserError(f"perf is not installed. {_INSTALL}")
    counted = read_counts(_run("stat", "--field-separator", ";", "--event", f"{CYCLES},{CLOCK}", "true"))
    return CYCLES if counted.get("cycles") else CLOCK


def symbols(data: Path) -> list[Symbol]:
    """The most sampled first. Addresses without a symbol are counted as one for each file."""
    listing = _run(
        "report", "--input", data, "--stdio", "--field-separator", "\t", "--fields", "sample,dso,sym"
    )
    counts: dict[tuple[str, str], int] = {}
    for samples, file, name in re.findall(r"^ *(\d+) *\t(.*?) *\t\[.\] (.*?) *$", listing, re.MULTILINE):
        key = ("" if re.fullmatch("(0x)?[0-9a-f]{16}", name) else name, file)
        counts[key] = counts.get(key, 0) + int(samples)
    return sorted((Symbol(*key, samples) for key, samples in counts.items()), key=lambda s: -s.samples)


def instructions(data: Path, symbol: Symbol) -> list[Instruction]:
    """In the order of their addresses. None for code that cannot be disassembled, such as the vDSO's."""
    options = ["--stdio", "--no-source", "--show-nr-samples", "--dsos", symbol.file, "--symbol", symbol.name]
    try:
        listing = run_tool([*_PERF, "annotate", "--input", data, *options])
    except ToolError:
        return []
    return [
        Instruction(int(address, 16), " ".join(text.split()), int(samples))
        for samples, address, text in _INSTRUCTION.findall(listing)
    ]
