"""`python -m curvebench_scripts.tune VARIANT`: an evolutionary search, which starts from the stored weights."""

import ctypes
import json
import subprocess
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory
from typing import Any

import click

from curvebench_scripts import variants
from curvebench_scripts.generate import VARIANTS
from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.vector.backend import QuadKernel, compile_kernel
from curvebench_scripts.machine.assembly import assembly_file
from curvebench_scripts.machine.code import Constants
from curvebench_scripts.machine.cpu import load_cpu
from curvebench_scripts.machine.interleave import Tuning
from curvebench_scripts.tree.backends import TUNED_FOR
from curvebench_scripts.tree.quads import QuadBackend

SURVIVORS, CHILDREN, SAMPLES = 6, 30, 200


def _ticks(kernel: QuadKernel, field: PrimeField, tunings: list[Tuning]) -> list[float]:
    """The first decile of each schedule's time. They take turns, so that a busy machine slows all alike."""
    constants, cpu = Constants(), load_cpu(TUNED_FOR)
    functions = [
        replace(compile_kernel(kernel, field, cpu, constants, tuning), name=f"candidate{number}")
        for number, tuning in enumerate(tunings)
    ]
    with TemporaryDirectory() as directory:
        source, path = Path(directory, "candidates.S"), Path(directory, "candidates.so")
        source.write_text(assembly_file(functions, constants).replace(".hidden", "//"), encoding="utf-8")
        timer = Path(__file__).with_name("timer.c")
        subprocess.run(
            ["cc", "-O2", "-shared", "-fPIC", "-DCRYPTO_NAMESPACE(x)=x", source, timer, "-o", path],
            check=True,
        )
        library = ctypes.CDLL(str(path))
    calls = [(library[function.name], len(kernel.pointers), kernel.repeats) for function in functions]
    rounds = [[library.ticks(*call) for call in calls] for _ in range(SAMPLES)]
    return [quantiles(samples, n=10)[0] for samples in zip(*rounds, strict=True)]


def _mutated(tuning: Tuning, rng: Random) -> Tuning:
    spread, chance = rng.choice((0.15, 0.5, 1)), rng.choice((0.2, 0.6))
    changes: dict[str, Any] = {
        name: round((weight or 0.01) * rng.lognormvariate(0, spread), 3)
        for name, weight in asdict(tuning).items()
        if name != "seed" and rng.random() < chance
    }
    return replace(tuning, **changes) if changes else replace(tuning, seed=rng.randrange(10**4))


def _search(kernel: QuadKernel, field: PrimeField, start: Tuning, generations: int) -> Tuning:
    rng, best = Random(), [start]
    for generation in range(generations):
        children = (_mutated(rng.choice(best), rng) for _ in range(CHILDREN))
        candidates = list(dict.fromkeys([start, *best, *children]))
        ticks = dict(zip(candidates, _ticks(kernel, field, candidates), strict=True))
        best = sorted(candidates, key=ticks.__getitem__)[:SURVIVORS]
        ratio = ticks[best[0]] / ticks[start]
        click.echo(
            f"{kernel.name}, {generation + 1} of {generations}: {ratio:.3f} of the stored schedule's time",
            err=True,
        )
    return best[0]


@click.command()
@click.argument("variant", type=click.Choice(VARIANTS))
@click.argument("names", nargs=-1)
@click.option("--generations", default=10, type=click.IntRange(1), show_default=True, help="For each kernel.")
def main(variant: str, names: tuple[str, ...], generations: int) -> None:
    """Tune the named four-lane kernels of a variant, or all of them. Run `make generate` afterwards."""
    module = import_module(f"{variants.__name__}.{variant}")
    if not hasattr(module, "quad_backend"):
        message = f"{variant} has no four-lane kernels"
        raise click.ClickException(message)
    backend: QuadBackend = module.quad_backend()
    tunings = backend.tunings()
    if not set(names) <= set(tunings):
        message = f"the four-lane kernels of {variant} are {', '.join(tunings)}"
        raise click.ClickException(message)
    for kernel in (kernel for kernel in backend.kernels if kernel.name in (names or tunings)):
        tunings[kernel.name] = _search(kernel, backend.field, tunings[kernel.name], generations)
        rows = (f'  "{name}": {json.dumps(asdict(tuning))}' for name, tuning in tunings.items())
        backend.tunings_path.parent.mkdir(exist_ok=True)
        backend.tunings_path.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
