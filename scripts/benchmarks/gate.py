"""Measures how often `compare` is right, for docs/regressions.md: `.venv/bin/python scripts/benchmarks/gate.py`.

Commits of one real implementation differ by padding, the order of functions and files, and a planted delay.
"""

import itertools
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import median

import click
from tabulate import tabulate

from curvebench import host
from curvebench.catalog import choose
from curvebench.config import load_config
from curvebench.gate.comparison import Comparer
from curvebench.gate.duel import Policy
from curvebench.gate.repository import Repository
from curvebench.gate.revisions import Revision, Revisions
from curvebench.paths import builtin_tree, default_cache
from curvebench.pipeline import Pipeline
from curvebench.store import Store

SUBJECT = "crypto_scalarmult/ted1271gls/amd64-adx"
PLACEMENTS = 11  # 110 ordered pairs
PLANTED_PLACEMENTS = 5
MULTIPLICATION_CYCLES = 3
IDLE_CORES = 0.1  # the most that other programs may use during a comparison that counts as idle

# The fences keep the chain from overlapping other work, so each multiplication adds its whole latency.
_DELAYED = """\
#include "crypto_scalarmult.h"
#pragma push_macro("crypto_scalarmult")
#undef crypto_scalarmult
#define crypto_scalarmult undelayed
{original}
#pragma pop_macro("crypto_scalarmult")
int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {{
    int status = undelayed(q, n, p);
    unsigned long value = 3, count = 1 + {multiplications};
    __asm__ volatile("lfence; 1: imul %0, %0; dec %1; jnz 1b; lfence" : "+r"(value), "+r"(count) : : "memory");
    return status;
}}
"""
_FUNCTION_START = re.compile(r"^(?=\.p2align \d+\n\.globl )", re.MULTILINE)


def _move(directory: Path, chance: random.Random, inner: random.Random) -> None:
    """Pads every C file and changes the order of linking. `inner` pads and reorders the assembly's functions."""
    for path in sorted(directory.glob("*.[cS]")):
        text = path.read_text()
        if path.suffix == ".c":
            text = f'__asm__(".pushsection .text; .skip {chance.randrange(1, 2048)}; .popsection");\n{text}'
        else:
            text, functions = _FUNCTION_START.subn(
                lambda _: f".subsection {inner.randrange(1000)}\n.skip {inner.randrange(1, 512)}\n", text
            )
            if not functions:
                raise SystemExit(f"No function was found in {path.name}.")
        path.unlink()
        path.with_name(f"{chance.randrange(100):02}_{path.name}").write_text(text)


def write_specimen(original: Path, tree: Path, placement: int, multiplications: int = 0) -> None:
    """Replaces the implementation in `tree`. The order within the assembly depends on the placement alone."""
    directory = tree.joinpath(*original.parts[-3:])
    shutil.rmtree(directory, ignore_errors=True)
    shutil.copytree(original, directory)
    adapter = directory / "scalarmult.c"
    adapter.write_text(_DELAYED.format(original=adapter.read_text(), multiplications=multiplications))
    _move(directory, random.Random(f"{placement} {multiplications}"), random.Random(placement))


@dataclass(frozen=True)
class Case:
    planted: float  # percent
    threshold: float
    count: int


CAMPAIGNS = {
    "rates": (Case(0, 1, 100), Case(1.5, 1, 100), Case(1, 0.5, 100)),
    "smallest": (Case(1.25, 1, 20), Case(0, 0.25, 20), Case(0.5, 0.25, 20), Case(0.25, 0.1, 20)),
}


@dataclass(frozen=True)
class Trial:
    planted: float
    threshold: float
    verdict: str  # of the metric with the delay; without one, the worst
    ratio: float
    seconds: float  # of timing
    disturbed: bool
    load: float  # the load average
    other_cores: float  # CPU time that other programs took meanwhile, per second


class History:
    """A repository of specimens."""

    def __init__(self, directory: Path) -> None:
        self.root = directory / "specimens"
        self.root.mkdir()
        self._git("init", "--quiet")
        self.original = directory / SUBJECT
        shutil.copytree(builtin_tree() / SUBJECT, self.original)
        self.pipeline = Pipeline(replace(load_config(), constant_time=False), default_cache())
        with Store(directory / "results.sqlite") as store:
            (result,) = self.pipeline.run(directory, choose(directory), store).results
        if result.measurements[0].disturbed:
            raise click.ClickException("The core is shared throughout, so no delay can be sized. Try again.")
        self.cycles = float(f"{result.measurements[0].cycles:.2g}")  # rounded, so that the cache serves again
        self._revisions = Revisions(Repository(self.root), self.root, (), self.pipeline)
        self._known: dict[tuple[int, float], Revision] = {}

    def _git(self, *arguments: str) -> None:
        identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark", "-c", "commit.gpgSign=false")
        subprocess.run(["git", "-C", self.root, *identity, *arguments], check=True)

    def revision(self, placement: int, percent: float) -> Revision:
        if (placement, percent) not in self._known:
            delay = round(self.cycles * percent / 100 / MULTIPLICATION_CYCLES)
            write_specimen(self.original, self.root, placement, delay)
            self._git("add", "--all")
            self._git("commit", "--quiet", "--message", f"Placement {placement}, {percent}%")
            self._known[placement, percent] = self._revisions.at(self._revisions.repository.commit("HEAD"))
        return self._known[placement, percent]


def others_seconds() -> float:
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


def trial(history: History, case: Case, placements: tuple[int, int]) -> Trial:
    base, head = history.revision(placements[0], 0), history.revision(placements[1], case.planted)
    comparer = Comparer(history.pipeline, Policy(case.threshold))
    began, others = time.monotonic(), others_seconds()
    rows = comparer.rows(comparer.compare(base, head), base, head)
    cores = (others_seconds() - others) / (time.monotonic() - began)
    verdicts = [row["verdict"] for row in (rows[:1] if case.planted else rows)]
    return Trial(
        planted=case.planted,
        threshold=case.threshold,
        verdict=next((name for name in ("slower", "inconclusive") if name in verdicts), verdicts[0]),
        ratio=rows[0]["ratio"],
        seconds=max(row["seconds"] for row in rows),
        disturbed=any(row["disturbed"] for row in rows),
        load=round(os.getloadavg()[0], 2),
        other_cores=round(max(cores, 0), 2),
    )


def schedule(cases: tuple[Case, ...]) -> Iterator[tuple[Case, tuple[int, int]]]:
    """The cases take turns, so that a campaign that is cut short is balanced."""
    pairs = list(itertools.permutations(range(PLACEMENTS), 2))
    random.Random(0).shuffle(pairs)
    for n in range(max(case.count for case in cases)):
        # Another order within the assembly would really change the speed, and so the size of the slowdown.
        planted_pair = n % PLANTED_PLACEMENTS, n % PLANTED_PLACEMENTS
        yield from ((case, planted_pair if case.planted else pairs[n]) for case in cases if n < case.count)


@contextmanager
def other_core_busy(wanted: bool) -> Iterator[None]:
    if not wanted:
        yield
        return
    with subprocess.Popen([sys.executable, "-c", "while True: sorted(bytes(1 << 24))"]) as spinner:
        try:
            os.sched_setaffinity(spinner.pid, set(host.usable_cpus()) - {host.timing_cpu()})
            yield
        finally:
            spinner.kill()


def summary(trials: list[Trial]) -> str:
    groups: dict[tuple[str, float, float], list[Trial]] = {}
    for one in trials:
        state = "idle" if one.other_cores <= IDLE_CORES else "loaded"
        groups.setdefault((state, one.threshold, one.planted), []).append(one)
    lines = [
        {
            "machine": state,
            "load average": f"{median(t.load for t in group):.1f}",
            "planted": f"{planted:g}%",
            "threshold": f"{threshold:g}%",
            "comparisons": len(group),
            "slower": sum(t.verdict == "slower" for t in group),
            "of those, in 3 s": sum(t.verdict == "slower" and t.seconds <= 3.05 for t in group),
            "inconclusive": sum(t.verdict == "inconclusive" for t in group),
            "median ratio": f"{median(t.ratio for t in group):.4f}",
            "median timing": f"{median(t.seconds for t in group):.1f} s",
        }
        for (state, threshold, planted), group in sorted(groups.items())
    ]
    return tabulate(lines, "keys", "github", disable_numparse=True)


def documentation_only() -> str:
    """The whole command, on a clone of this repository."""
    with tempfile.TemporaryDirectory() as name:
        subprocess.run(["git", "clone", "--quiet", builtin_tree(), name], check=True)
        Path(name, "docs/new.md").write_text("Words.\n")
        command = [sys.executable, "-m", "curvebench", "compare", "--base", "HEAD", "--format", "json"]
        times = []
        for _ in range(6):  # the first fills the cache
            began, cpu = time.monotonic(), sum(os.times()[2:4])
            rows = json.loads(subprocess.run(command, cwd=name, stdout=subprocess.PIPE, check=False).stdout)
            times.append((time.monotonic() - began, sum(os.times()[2:4]) - cpu))
    seconds, cpu = sorted(times[1:])[2]
    load = os.getloadavg()[0]
    return f"Documentation only, {len(rows)} builds: {seconds:.2f} s ({cpu:.2f} s of CPU), load average {load:.1f}"


@click.command(help=__doc__)
@click.argument("campaign", type=click.Choice([*CAMPAIGNS, "docs"]), default="rates")
@click.option("--load", is_flag=True, help="Keep another core busy, with work that streams through memory.")
@click.option("--minutes", default=15.0, help="Stop after this long, with however many comparisons are done.")
@click.option("--log", type=click.Path(path_type=Path), help="Add each comparison to this file, as JSON.")
def main(campaign: str, load: bool, minutes: float, log: Path | None) -> None:
    if campaign == "docs":
        click.echo(documentation_only())
        return
    deadline = time.monotonic() + 60 * minutes
    trials = []
    with tempfile.TemporaryDirectory() as name, other_core_busy(load):
        history = History(Path(name))
        for case, placements in schedule(CAMPAIGNS[campaign]):
            if time.monotonic() > deadline:
                break
            trials.append(trial(history, case, placements))
            if log:
                with log.open("a") as file:
                    print(json.dumps(asdict(trials[-1])), file=file)
    click.echo(f"{host.cpu_name()} ({host.cpu_model()}), {SUBJECT}, about {history.cycles:,.0f} cycles\n")
    click.echo(summary(trials))


if __name__ == "__main__":
    main()
