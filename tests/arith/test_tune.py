"""The search for instruction orders, and the orders that it has stored."""

import json
from dataclasses import replace
from random import Random

import pytest
from quads import Bench

from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.vector.backend import QuadKernel
from curvebench_scripts.kernel.vector.quad import ComplexQuad
from curvebench_scripts.machine.interleave import Tuning
from curvebench_scripts.paths import ROOT
from curvebench_scripts.tree import tuned
from curvebench_scripts.tree.quads import QuadBackend
from curvebench_scripts.tune import native
from curvebench_scripts.tune.__main__ import backend_of, search, subject_of


def turn(a: ComplexQuad, b: ComplexQuad) -> ComplexQuad:
    return (a.square().carry() * b).carry()


@pytest.fixture
def backend(tmp_path, monkeypatch):
    monkeypatch.setattr(tuned, "ROOT", tmp_path)
    (tmp_path / "configs" / "cpus").mkdir(parents=True)
    return QuadBackend("test", PrimeField(127, 1, 2), [QuadKernel(turn, repeats=True)])


def assert_correct(backend):
    bench = Bench(backend)
    a, b = bench.draw(), bench.draw()
    expected = [x**4 * y**3 for x, y in zip(a.lanes, b.lanes, strict=True)]
    assert bench.elements(bench.run("turn", a.doubles, b.doubles, 2)) == expected


def test_a_stored_order_changes_the_code_and_not_its_results(backend):
    untuned, subject = backend.assembly(), subject_of(backend, "turn", Tuning())
    steps = subject.annealed(subject.start, range(40, 200), 2, Random(1))
    assert (steps[:40], steps[200:]) == (subject.start[:40], subject.start[200:])
    backend.store("turn", Tuning(subject.digest, steps))
    assert backend.assembly() != untuned
    assert_correct(backend)


def test_the_search_keeps_what_measures_best(backend):
    """The stand-in for the timer counts preloads, which annealing adds and the list schedule has none of."""
    subject = subject_of(backend, "turn", Tuning())
    subject.cycles = lambda candidates: [-sum(step % 8 > 0 for step in steps) for steps in candidates]
    tuning = search(subject, 2, is_tuned=True)
    assert subject.cycles([tuning.steps]) < subject.cycles([subject.start])
    backend.store("turn", tuning)
    assert_correct(backend)


def test_a_core_that_is_never_idle_gives_no_figure(backend, monkeypatch):
    Bench(backend)  # Skips on a CPU that cannot run the kernel.
    monkeypatch.setattr(native, "_PATIENCE_SECONDS", 0.2)
    subject = subject_of(backend, "turn", Tuning())
    subject.cpu = replace(subject.cpu, dispatch_width=1000)
    with pytest.raises(TimeoutError, match="quiet"):
        subject.cycles([subject.start])


def test_an_order_for_other_code_is_not_used(backend):
    untuned = backend.assembly()
    backend.store("turn", Tuning("0123456789abcdef", (8, 0)))
    assert backend.assembly() == untuned


@pytest.mark.full
@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/cpus/*/*.json")), ids=lambda path: path.stem)
def test_stored_orders_fit_their_kernels(path):
    """A formula that changes falls back to a slower order until it is tuned again."""
    backend = backend_of(path.stem)
    for kernel, row in json.loads(path.read_text()).items():
        digest = subject_of(backend, kernel, backend.tunings()[kernel]).digest
        assert digest == row["digest"], f"run `python -m curvebench_scripts.tune {path.stem} {kernel}`"
