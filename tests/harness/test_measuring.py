"""The estimator, on readings made up to a known truth, and the rules of timing."""

import random
from types import SimpleNamespace

import pytest

from curvebench.measure.counter import Counter, choose_counter, reduce_slice
from curvebench.measure.estimate import estimate
from curvebench.measure.session import Series, Session
from curvebench.measure.statistics import median_interval
from curvebench.results import Sample

CALIBRATED = Counter("calibrated-tsc", 3)


def readings(rng, ticks_per_cycle, busy=(), preempted=(), count=40):
    """A call of 50,000 cycles, as a counter with a step of 25 ticks and an overhead of 60 cycles shows it."""
    values = []
    for n in range(count + 1):
        call = 50_000 * (1.4 if n in busy or n + 1 in busy else 1) * (2 if n < 3 else 1)
        cycles = [1300 * (1.8 if n in busy else 1), 0, 3 * 64, 3 * 2112, call + 10**7 * (n in preempted)]
        values += [int(((c + 60) * ticks_per_cycle + 25 * rng.random()) // 25 * 25) for c in cycles]
    return values


@pytest.mark.parametrize("ticks_per_cycle", [0.6, 0.82, 1.3])
@pytest.mark.parametrize("trouble", [{}, {"busy": range(25)}, {"preempted": (7, 20, 31)}])
def test_a_slice_gives_core_cycles_whatever_the_clock(ticks_per_cycle, trouble):
    cycles, probe, _ = reduce_slice(readings(random.Random(1), ticks_per_cycle, **trouble), CALIBRATED, 2048)
    assert cycles == pytest.approx(50_000, rel=0.005)
    assert probe == pytest.approx(1300, rel=0.02)


def test_hardware_cycles_are_not_scaled():
    cycles, _, _ = reduce_slice(readings(random.Random(2), 1), Counter("rdpmc", None), 1)
    assert cycles == pytest.approx(50_000, rel=0.001)


@pytest.mark.parametrize(
    ("hardware", "chains", "name", "latency"),
    [
        (0, (2400, 800), "calibrated-", 3),
        (0, (4000, 800), "calibrated-", 5),
        (1, (3000, 1000), "rdpmc", None),
    ],
)
def test_the_second_chain_gives_the_latency(hardware, chains, name, latency):
    counter = choose_counter(SimpleNamespace(ask=lambda *_: [hardware, 1000, *chains * 50]))
    assert counter.name.startswith(name)
    assert counter.latency == latency


def test_a_hardware_counter_that_stands_still_is_not_used():
    driver = SimpleNamespace(ask=lambda _, rdpmc: [rdpmc, 1000, *((0, 0) if rdpmc else (2400, 800)) * 50])
    assert choose_counter(driver).latency == 3


def test_chains_that_disagree_leave_ticks_labelled_as_ticks():
    assert not choose_counter(SimpleNamespace(ask=lambda *_: [0, 1000, *(2000, 800) * 50])).counts_cycles


@pytest.mark.parametrize("count", [6, 9, 30])
def test_intervals_cover_the_median(count):
    rng = random.Random(count)
    intervals = [median_interval([rng.lognormvariate(0, 1) for _ in range(count)]) for _ in range(2000)]
    assert 0.945 < sum(low <= 1 <= high for low, high in intervals) / 2000 < 0.98
    assert median_interval([1, 2, 3, 4, 5]) is None


def estimate_of(slices, contested=False):
    session = Session.__new__(Session)
    session.counter, session.quiet_probe = CALIBRATED, 1300
    samples = [Sample(n, n % 3, [(cycles, probe, 20)]) for n, (cycles, probe) in enumerate(slices)]
    return estimate(Series("cycles", None, samples), session, contested)


def test_samples_that_shared_the_core_are_dropped_or_owned_up_to():
    mostly_busy = estimate_of([(140, 2400)] * 20 + [(100, 1310)] * 6)
    assert (mostly_busy.cycles, mostly_busy.processes, mostly_busy.disturbed) == (100, 6, False)
    assert estimate_of([(140, 2400)] * 20).disturbed


def test_a_slow_layout_counts_once_however_often_it_was_sampled():
    one_round = [(100, 1300), (110, 1300), (101, 1300)]
    only_the_slow_one_quiet = [(140, 2400), (110, 1300), (140, 2400)]
    measurement = estimate_of(one_round * 2 + only_the_slow_one_quiet * 6)
    assert (measurement.low, measurement.cycles, measurement.high) == (101, 101, 110)


def test_the_compiler_is_chosen_on_other_samples_than_those_reported():
    measurement = estimate_of([(90, 1300)] * 3 + [(100, 1300)] * 6, contested=True)
    assert (measurement.selection, measurement.low, measurement.cycles) == (90, 100, 100)


def test_remembering_the_last_input_gains_nothing(toys):
    toys.add("remembers", "REMEMBERS")
    (row,) = [row for row in toys.rows("run") if row["metric"] == "cycles"]
    assert row["cycles"] > 5000  # 5,000 dependent multiplications, unless it could skip them


@pytest.mark.full
def test_ratios_and_best_builds(toys):
    toys.add("quick")
    toys.add("slow", "SLOW")
    toys.config.write_text(
        'budget_seconds = 0.01\nyardstick = "crypto_scalarmult/toy/slow"\ncompilers = ["cc -O0", "cc -O2"]'
    )
    rows = [row for row in toys.rows("run") if row["metric"] == "cycles"]
    quick, slow = (row for row in rows if row["best"])
    assert len(rows) == 4
    assert all(row["selection"] for row in rows)
    assert slow["yardstick_ratio"] == 1
    assert quick["yardstick_ratio"] == pytest.approx(quick["cycles"] / slow["cycles"], abs=1e-5)
    assert toys.rows("run", "quick")[0]["yardstick_ratio"] is None  # never across runs
