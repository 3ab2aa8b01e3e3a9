"""`python -m curvebench_scripts.tune VARIANT`: a model proposes orders, and measurement keeps the best."""

import sys
from importlib import import_module
from random import Random

import click

from curvebench_scripts import variants
from curvebench_scripts.generate import VARIANTS
from curvebench_scripts.machine.code import Constants
from curvebench_scripts.machine.cpu import load_cpu
from curvebench_scripts.machine.interleave import Tuning
from curvebench_scripts.tree.backends import TUNED_FOR
from curvebench_scripts.tree.tuned import TunedBackend
from curvebench_scripts.tune.native import Steps, Subject

FRESH_STARTS, FRESH_SWEEPS, CHILDREN = 3, 20, 20


def _combined(parent: Steps, changes: list[tuple[range, Steps]]) -> Steps:
    """The parent with each change, in turn, whose region no earlier one overlaps."""
    steps, changed = list(parent), set[int]()
    for region, child in changes:
        if changed.isdisjoint(region):
            changed.update(region)
            steps[region.start : region.stop] = child[region.start : region.stop]
    return tuple(steps)


def _generation(subject: Subject, parent: Steps, rng: Random) -> tuple[float, Steps]:
    """Each child has one region annealed anew. The winners are timed again, so that luck does not count."""
    changes = []
    for _ in range(CHILDREN):
        centre, reach = rng.randrange(len(parent)), rng.choice((16, 32, 64))
        region = range(max(centre - reach, 0), min(centre + reach, len(parent)))
        changes.append((region, subject.annealed(parent, region, rng.choice((2, 6)), rng)))
    to_beat, *cycles = subject.cycles([parent, *(child for _, child in changes)])
    better = [changes[n] for n in sorted(range(CHILDREN), key=cycles.__getitem__) if cycles[n] < to_beat]
    finalists = list(dict.fromkeys(_combined(parent, better[:count]) for count in (0, 1, 2, 4, CHILDREN)))
    return min(zip(subject.cycles(finalists), finalists, strict=True))


def search(subject: Subject, generations: int, *, is_tuned: bool) -> Tuning:
    """Starts from the subject's own order."""
    rng, everywhere = Random(), range(len(subject.start))
    fresh = (subject.annealed(subject.start, everywhere, FRESH_SWEEPS, rng) for _ in range(FRESH_STARTS))
    candidates = [subject.start, *(() if is_tuned else fresh)]
    timings = subject.cycles(candidates)
    cycles, best = min(zip(timings, candidates, strict=True))
    with click.progressbar(range(generations), label=subject.function.name, file=sys.stderr) as bar:
        for _ in bar:
            cycles, best = _generation(subject, best, rng)
    click.echo(f"{subject.function.name}: from {timings[0]:.1f} to {cycles:.1f} cycles")
    return Tuning(subject.digest, best)


def backend_of(variant: str) -> TunedBackend | None:
    """The vector kernels of a module of variants/."""
    module = import_module(f"{variants.__name__}.{variant}")
    make_backend = getattr(module, "quad_backend", None) or getattr(module, "carryless_backend", None)
    return make_backend() if make_backend else None


def subject_of(backend: TunedBackend, kernel: str, tuning: Tuning) -> Subject:
    """A kernel in its present order."""
    constants = Constants()
    return Subject(backend.compile(kernel, constants, tuning), constants, load_cpu(TUNED_FOR))


@click.command()
@click.argument("variant", type=click.Choice(VARIANTS))
@click.argument("names", nargs=-1)
@click.option("--generations", default=10, type=click.IntRange(0), show_default=True, help="For each kernel.")
def main(variant: str, names: tuple[str, ...], generations: int) -> None:
    """Tune the named vector kernels of a variant, or all of them. Run `make generate` afterwards."""
    backend = backend_of(variant)
    if not backend:
        message = f"{variant} has no vector kernels"
        raise click.ClickException(message)
    if not set(names) <= set(backend.kernel_names):
        message = f"the vector kernels of {variant} are {', '.join(backend.kernel_names)}"
        raise click.ClickException(message)
    for kernel in names or backend.kernel_names:
        stored = backend.tunings()[kernel]
        subject = subject_of(backend, kernel, stored)
        try:
            backend.store(kernel, search(subject, generations, is_tuned=stored.digest == subject.digest))
        except TimeoutError as error:
            raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
