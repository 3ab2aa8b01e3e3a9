"""`make tune`: search schedules on this host, and write the directories of its CPU family."""

import math
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from random import Random
from time import monotonic
from typing import NamedTuple

import click

from curvebench import host
from curvebench_scripts import variants
from curvebench_scripts.generate import VARIANTS, generate
from curvebench_scripts.machine.cpu import DEFAULT_FAMILY, Cpu
from curvebench_scripts.tree.tuned import TunedBackend
from curvebench_scripts.tune.host import family_name, keep_to_one_kind_of_core, model_of
from curvebench_scripts.tune.search import Search

GENERATIONS = 10


class Job(NamedTuple):
    """A kernel to tune."""

    variant: str
    backend: TunedBackend
    kernel: str


def backend_of(variant: str) -> TunedBackend | None:
    """The vector kernels of a module of variants/."""
    module = import_module(f"{variants.__name__}.{variant}")
    make_backend = getattr(module, "quad_backend", None) or getattr(module, "carryless_backend", None)
    return make_backend() if make_backend else None


def _jobs(variant: str | None, kernels: tuple[str, ...]) -> list[Job]:
    """Those that this CPU can run."""
    backends = {
        name: backend for name in ([variant] if variant else VARIANTS) if (backend := backend_of(name))
    }
    if not backends:
        message = f"{variant} has no vector kernels"
        raise click.UsageError(message)
    jobs = []
    for name, backend in backends.items():
        if not set(kernels) <= set(backend.kernel_names):
            message = f"the vector kernels of {name} are {', '.join(backend.kernel_names)}"
            raise click.UsageError(message)
        if missing := backend.features - host.cpu_features():
            click.echo(f"{name}: skipped, because this CPU lacks {', '.join(sorted(missing))}", err=True)
        else:
            jobs += [Job(name, backend, kernel) for kernel in kernels or backend.kernel_names]
    if not jobs:
        message = "this CPU can run none of these kernels"
        raise click.UsageError(message)
    return jobs


@contextmanager
def _until_stopped(seconds: float) -> Iterator[None]:
    """Ends the block on Ctrl-C, on SIGTERM, or when the time is up."""
    stops = (signal.SIGALRM, signal.SIGTERM)
    handlers = {number: signal.signal(number, signal.default_int_handler) for number in stops}
    try:
        with suppress(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, seconds if seconds < math.inf else 0)
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _tune(job: Job, cpu: Cpu, generations: float, deadline: float) -> None:
    search, label = Search(job.backend, job.kernel, cpu, Random()), f"{job.variant} {job.kernel}"
    try:
        with click.progressbar(search.generations(), label=label, show_pos=True, file=sys.stderr) as bar:
            for done, _ in enumerate(bar):
                if done >= generations or (done and monotonic() > deadline):
                    break
    finally:
        outcome = f"from {search.default_cycles:.1f} to {search.stored_cycles:.1f} cycles"
        if search.stored == search.default:
            outcome = f"the default order stays, at {search.default_cycles:.1f} cycles"
        click.echo(f"{label}: {outcome}")


def _advice(family: str, directories: set[Path], changed: list[Path]) -> str:
    """How to validate and time what the search has written."""
    if family == DEFAULT_FAMILY:
        written = {path.parent for path in changed} & directories
    else:
        written = {path for path in directories if path.name.endswith(f"-{family}")}
    if not written:
        return "No order was measurably faster than the default, so there is nothing new to check."
    pattern = "amd64-*" if family == DEFAULT_FAMILY else f"amd64-*-{family}"
    primitives = sorted({path.parent.name for path in written})
    timing = "compare --base HEAD" if family == DEFAULT_FAMILY else "run"
    ours, rivals = (" ".join(f"'{name}/{tail}'" for name in primitives) for tail in (pattern, "amd64-*"))
    return (
        f"The orders are in configs/cpus/{family}. Validate their directories, and time them against the old:\n"
        f"  .venv/bin/curvebench check {ours}\n"
        f"  .venv/bin/curvebench {timing} {rivals}"
    )


def _family(_context: click.Context, _parameter: click.Parameter, name: str | None) -> str | None:
    if name is not None and not re.fullmatch(r"[a-z0-9]{1,32}", name):
        message = "use at most 32 lower-case letters and digits, as in skylake"
        raise click.BadParameter(message)
    return name


@click.command()
@click.argument("variant", type=click.Choice(VARIANTS), required=False, metavar="[VARIANT]")
@click.argument("kernels", nargs=-1, metavar="[KERNEL]...")
@click.option("--family", callback=_family, help="The name of this CPU family. Default: from CPUID.")
@click.option(
    "--minutes",
    type=click.IntRange(1, 100_000),
    help="Stop searching after this long. The kernels share the time equally.",
)
@click.option(
    "--generations",
    type=click.IntRange(0),
    help=f"For each kernel. Default: {GENERATIONS}, or as many as fit into --minutes.",
)
def main(
    variant: str | None,
    kernels: tuple[str, ...],
    family: str | None,
    minutes: int | None,
    generations: int | None,
) -> None:
    """Tune the named vector kernels of a variant, or all, for this CPU, and write their directories.

    Ctrl-C ends the search early and keeps what it has found. The next run goes on from there.
    """
    jobs = _jobs(variant, kernels)
    keep_to_one_kind_of_core()
    cpu = model_of(family or family_name(host.cpu_model()))
    click.echo(
        f"Tuning for {cpu.name}, which dispatches {cpu.dispatch_width} instructions a cycle.", err=True
    )
    limit = generations if generations is not None else math.inf if minutes else GENERATIONS
    seconds = 60 * minutes if minutes else math.inf
    end, begun, crowded = monotonic() + seconds, list[Job](), None
    try:
        with _until_stopped(seconds):
            for job in jobs:
                share = (end - monotonic()) / (len(jobs) - len(begun))
                begun.append(job)
                _tune(job, cpu, limit, monotonic() + share)
    except TimeoutError as error:
        crowded = error
    if left := jobs[len(begun) :]:
        names = ", ".join(dict.fromkeys(job.variant for job in left))
        click.echo(f"The search ended before {len(left)} of the kernels, in {names}.", err=True)
    click.echo(_advice(cpu.name, *generate(sorted({job.variant for job in begun or jobs}))))
    if crowded:
        raise click.ClickException(str(crowded))


if __name__ == "__main__":
    main()
