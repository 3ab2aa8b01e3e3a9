"""The search for instruction orders, and the orders that it has stored."""

import json
import os
import signal
from dataclasses import replace
from itertools import islice
from random import Random

import pytest
from click.testing import CliRunner
from quads import Bench

from curvebench import host
from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.vector.backend import QuadKernel
from curvebench_scripts.kernel.vector.quad import ComplexQuad
from curvebench_scripts.machine.cpu import load_cpu
from curvebench_scripts.machine.interleave import Tuning
from curvebench_scripts.paths import CPUS
from curvebench_scripts.tree import tuned
from curvebench_scripts.tree.quads import QuadBackend
from curvebench_scripts.tree.sources import implementation
from curvebench_scripts.tune import __main__ as command
from curvebench_scripts.tune import native, search
from curvebench_scripts.tune.host import family_name
from curvebench_scripts.tune.search import Search, subject_of

ZEN3 = load_cpu("zen3")
OTHER = replace(ZEN3, name="other")
STALE = Tuning("0123456789abcdef", (8, 0))


def turn(a: ComplexQuad, b: ComplexQuad) -> ComplexQuad:
    return (a.square().carry() * b).carry()


@pytest.fixture
def backend(tmp_path, monkeypatch):
    monkeypatch.setattr(tuned, "CPUS", tmp_path)
    monkeypatch.setattr(search, "CHILDREN", 4)
    monkeypatch.setattr(search, "FRESH_SWEEPS", 1)
    return QuadBackend("test", PrimeField(127, 1, 2), [QuadKernel(turn, repeats=True)])


def assert_correct(backend):
    bench = Bench(backend)
    a, b = bench.draw(), bench.draw()
    expected = [x**4 * y**3 for x, y in zip(a.lanes, b.lanes, strict=True)]
    assert bench.elements(bench.run("turn", a.doubles, b.doubles, 2)) == expected


def test_a_stored_order_changes_the_code_and_not_its_results(backend):
    untuned, subject = backend.assembly(), subject_of(backend, "turn", Tuning(), ZEN3)
    steps = subject.annealed(subject.start, range(40, 200), 2, Random(1))
    assert (steps[:40], steps[200:]) == (subject.start[:40], subject.start[200:])
    backend.store("turn", Tuning(subject.digest, steps))
    assert backend.assembly() != untuned
    assert_correct(backend)


def annealed(backend, seed):
    subject = subject_of(backend, "turn", Tuning(), ZEN3)
    return Tuning(subject.digest, subject.annealed(subject.start, range(40, 200), 1, Random(seed)))


def preloads(steps):
    """Annealing adds them, and the list schedule has none."""
    return sum(step % 8 > 0 for step in steps)


def time_by(monkeypatch, cycles):
    monkeypatch.setattr(native.Subject, "cycles", lambda _, candidates: list(map(cycles, candidates)))


def run_search(backend, cpu, generations):
    list(islice(Search(backend, "turn", cpu, Random(1)).generations(), generations + 1))


@pytest.mark.parametrize(("cpu", "untouched"), [(ZEN3, "other"), (OTHER, "zen3")], ids=["default", "other"])
def test_the_search_stores_what_measures_best(backend, monkeypatch, cpu, untouched):
    time_by(monkeypatch, lambda steps: 100 / (1 + preloads(steps)))
    run_search(backend, cpu, 0)
    first = backend.tunings(cpu.name)["turn"]
    run_search(backend, cpu, 3)
    assert preloads(backend.tunings(cpu.name)["turn"].steps) > preloads(first.steps) > 0
    assert backend.tunings(untouched)["turn"] == Tuning()
    assert_correct(backend)


def test_a_family_gets_no_order_for_a_slight_gain(backend, monkeypatch, tmp_path):
    time_by(monkeypatch, lambda steps: 99.5 if preloads(steps) else 100)
    run_search(backend, OTHER, 1)
    assert not list(tmp_path.glob("*/*"))


def test_a_family_loses_an_order_that_the_default_beats(backend, monkeypatch, tmp_path):
    backend.store("turn", annealed(backend, 1), "other")
    time_by(monkeypatch, lambda steps: 100 + preloads(steps))
    run_search(backend, OTHER, 0)
    assert not list(tmp_path.glob("*/*"))


def test_a_family_has_directories_while_its_order_fits(backend):
    def files():
        plain = {}
        for path in ("crypto_dh/test/amd64-avx2", "crypto_dh/test/vartime-lanes"):
            plain |= implementation(path, backend.sources(), {"BYTES": 32})
        return plain, tuned.with_family_directories(plain)

    own = annealed(backend, 1)
    backend.store("turn", annealed(backend, 2))
    backend.store("turn", own, "other")
    backend.store("turn", STALE, "stale")
    plain, every = files()
    expected = {path.replace("avx2", "avx2-other"): text for path, text in plain.items()} | plain
    changed = "crypto_dh/test/amd64-avx2-other/quad_kernels.S"
    assert every.keys() == expected.keys()
    assert [path for path in every if every[path] != expected[path]] == [changed]
    backend.store("turn", own)
    assert every[changed] == files()[0][changed.replace("-other", "")].replace("for zen3", "for other")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGALRM])
def test_a_stopped_search_writes_what_it_found(backend, monkeypatch, tmp_path, stop):
    written = []

    def generate(names):
        written.append((names, backend.tunings("other")["turn"]))
        return {tmp_path / "crypto_dh/glv256/amd64-avx2-other"}, []

    time_by(monkeypatch, lambda steps: 100 / (1 + preloads(steps)))
    monkeypatch.setattr(search, "_generation", lambda *_: os.kill(os.getpid(), stop))
    monkeypatch.setattr(host, "cpu_features", lambda: backend.features)
    monkeypatch.setattr(command, "backend_of", lambda _: backend)
    monkeypatch.setattr(command, "model_of", lambda _: OTHER)
    monkeypatch.setattr(command, "generate", generate)
    result = CliRunner().invoke(command.main, ["glv256", "--family=other"])
    assert result.exit_code == 0
    assert [(names, backend.fits("turn", tuning)) for names, tuning in written] == [(["glv256"], True)]
    assert "curvebench check 'glv256/amd64-*-other'" in result.stdout


def test_kernels_that_the_cpu_cannot_run_are_skipped(monkeypatch):
    monkeypatch.setattr(host, "cpu_features", lambda: frozenset({"avx2", "pclmulqdq"}))
    result = CliRunner().invoke(command.main, ["bgls254"])
    assert result.exit_code == 2
    assert "lacks vpclmulqdq" in result.stderr


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("AuthenticAMD-25-1-1", "zen3"),
        ("AuthenticAMD-25-17-1", "zen4"),
        ("AuthenticAMD-25-33-0", "zen3"),
        ("AuthenticAMD-23-49-0", "zen2"),
        ("AuthenticAMD-27-0-0", "amd27m0"),
        ("GenuineIntel-6-143-8", "intel6m143"),
        ("HygonGenuine-24-0-1", "hygon24m0"),
    ],
)
def test_family_names(model, name):
    assert family_name(model) == name


def test_a_core_that_is_never_idle_gives_no_figure(backend, monkeypatch):
    Bench(backend)  # Skips on a CPU that cannot run the kernel.
    monkeypatch.setattr(native, "_PATIENCE_SECONDS", 0.2)
    subject = subject_of(backend, "turn", Tuning(), ZEN3)
    subject.cpu = replace(subject.cpu, dispatch_width=1000)
    with pytest.raises(TimeoutError, match="quiet"):
        subject.cycles([subject.start])


def test_an_order_for_other_code_is_not_used(backend):
    untuned = backend.assembly()
    backend.store("turn", STALE)
    assert backend.assembly() == untuned


@pytest.mark.full
@pytest.mark.parametrize("path", sorted(CPUS.glob("*/*.json")), ids=lambda p: f"{p.parent.name}-{p.stem}")
def test_stored_orders_fit_their_kernels(path):
    """A formula that changes falls back to a slower order until it is tuned again."""
    backend, family = command.backend_of(path.stem), path.parent.name
    for kernel in json.loads(path.read_text()):
        advice = f"run `make tune TUNE='{path.stem} {kernel}'` on a {family}"
        assert backend.fits(kernel, backend.tunings(family)[kernel]), advice
