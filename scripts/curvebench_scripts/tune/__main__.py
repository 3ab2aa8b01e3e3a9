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
from curvebench_scripts.machine.assembly import assembly_file
from curvebench_scripts.machine.code import Constants
from curvebench_scripts.machine.interleave import Tuning
from curvebench_scripts.tree.tuned import TunedBackend

SURVIVORS, CHILDREN, SAMPLES = 6, 30, 200


def _ticks(backend: TunedBackend, kernel: str, tunings: list[Tuning]) -> list[float]:
    """The first decile of each schedule's time. They take turns, so that a busy machine slows all alike."""
    constants = Constants()
    functions = [
        replace(backend.compile(kernel, constants, tuning), name=f"candidate{number}")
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
    pointers = len(set(range(functions[0].argument_count)) - functions[0].by_value)
    repeats = any(instruction.opcode == "loop" for instruction in functions[0].body)
    calls = [(library[function.name], pointers, repeats) for function in functions]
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


def _search(backend: TunedBackend, kernel: str, start: Tuning, generations: int) -> Tuning:
    rng, best = Random(), [start]
    for generation in range(generations):
        children = (_mutated(rng.choice(best), rng) for _ in range(CHILDREN))
        candidates = list(dict.fromkeys([start, *best, *children]))
        ticks = dict(zip(candidates, _ticks(backend, kernel, candidates), strict=True))
        best = sorted(candidates, key=ticks.__getitem__)[:SURVIVORS]
        ratio = ticks[best[0]] / ticks[start]
        click.echo(
            f"{kernel}, {generation + 1} of {generations}: {ratio:.3f} of the stored schedule's time",
            err=True,
        )
    return best[0]


@click.command()
@click.argument("variant", type=click.Choice(VARIANTS))
@click.argument("names", nargs=-1)
@click.option("--generations", default=10, type=click.IntRange(1), show_default=True, help="For each kernel.")
def main(variant: str, names: tuple[str, ...], generations: int) -> None:
    """Tune the named vector kernels of a variant, or all of them. Run `make generate` afterwards."""
    module = import_module(f"{variants.__name__}.{variant}")
    make_backend = getattr(module, "quad_backend", None) or getattr(module, "carryless_backend", None)
    if not make_backend:
        message = f"{variant} has no vector kernels"
        raise click.ClickException(message)
    backend: TunedBackend = make_backend()
    tunings = backend.tunings()
    if not set(names) <= set(tunings):
        message = f"the vector kernels of {variant} are {', '.join(tunings)}"
        raise click.ClickException(message)
    for kernel in names or backend.kernel_names:
        tunings[kernel] = _search(backend, kernel, tunings[kernel], generations)
        rows = (f'  "{name}": {json.dumps(asdict(tuning))}' for name, tuning in tunings.items())
        backend.tunings_path.parent.mkdir(exist_ok=True)
        backend.tunings_path.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
