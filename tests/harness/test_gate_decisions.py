"""The statistics, on made-up samples whose true ratio is known."""

import random
from types import SimpleNamespace

import pytest
from markdown_it import MarkdownIt

from curvebench.gate import decision
from curvebench.gate.comparison import gate_status
from curvebench.gate.decision import Ratio, error_share, estimate_ratio
from curvebench.gate.duel import Duel, Policy
from curvebench.measure.session import Series, Subject
from curvebench.results import Sample
from curvebench_reports.changes import Page, as_markdown


@pytest.mark.parametrize(
    ("low", "high", "verdict", "status"),
    [
        (1.011, 1.03, "slower", 1),
        (1.009, 1.017, "slower", 1),
        (1.004, 1.03, "inconclusive", 3),
        (1.007, 1.011, "inconclusive", 3),
        (0.9, 1.1, "inconclusive", 3),
        (1.002, 1.009, "unchanged", 0),
        (0.97, 0.995, "unchanged", 0),
        (0.97, 0.98, "faster", 0),
    ],
)
def test_verdicts_and_their_exit_statuses(low, high, verdict, status):
    assert Ratio((low + high) / 2, low, high).verdict(1) == verdict
    assert gate_status([{"verdict": verdict}, {"verdict": "identical"}]) == status


def test_all_rows_and_looks_together_spend_the_error_rate():
    spent = 300 * sum(error_share(look, 300) for look in range(10_000))
    assert 0.99 * decision.ERROR_RATE < spent <= decision.ERROR_RATE


def test_the_interval_covers_despite_layout_luck_and_outliers():
    chance = random.Random(1)
    misses = 0
    for _ in range(300):
        luck = [chance.gauss(1, 0.004) for _ in range(16)]
        noise = [chance.gauss(1, 0.002) * chance.choices((1, 1.3, 1 / 1.3), (18, 1, 1))[0] for _ in range(96)]
        ratio = estimate_ratio([(n % 16, 1000, 1020 * luck[n % 16] * noise[n]) for n in range(96)], 0.1)
        misses += not ratio.low < 1.02 < ratio.high
    assert 12 <= misses <= 48  # 30 are expected


def simulate(slowdown, is_shared, patient):
    """A shared core is slower, and hides the slowdown."""
    sides = [Subject(None, [], None, None, [Series("cycles", None)]) for _ in range(2)]
    duel = Duel(*sides, SimpleNamespace(subjects=lambda builds, _: builds))
    session = SimpleNamespace(
        quiet_cycles=lambda sample: None if sample.slices[0][1] else sample.slices[0][0]
    )
    chance = random.Random(2)
    while duel.is_open:
        n = sides[0].rounds
        for side, factor in zip(sides, (1, slowdown), strict=True):
            cycles = (1400 if is_shared(n) else 1000 * factor) * chance.gauss(1, 0.003)
            side.series[0].samples.append(Sample(n, n % 32, [(cycles, is_shared(n), 1)]))
            side.rounds += 1
        duel.seconds += 0.02
        duel.judge(session, Policy(1, 1), 1, patient)
    (metric,) = duel.metrics
    return metric.ratio.verdict(1), metric.head.stopped, metric.disturbed


def test_a_duel_waits_for_a_quiet_core_and_says_if_it_got_none():
    assert simulate(1.015, lambda n: n < 80, patient=True) == ("slower", "precision", False)
    assert simulate(1.015, lambda n: True, patient=False) == ("unchanged", "budget", True)


def test_a_change_at_the_threshold_takes_the_whole_budget_and_does_not_pass():
    verdict, stopped, _ = simulate(1.01, lambda n: False, patient=True)
    assert (verdict in ("slower", "inconclusive"), stopped) == (True, "budget")


@pytest.mark.parametrize(
    "text",
    [
        "a | b",
        "a \\| b",
        "<img src=x>",
        "`x` *y*",
        "[a](http://b.c)",
        "@someone #1",
        "a\n# b",
        "www.a.org",
        "`:tada:` GH-1",
    ],
)
def test_markdown_keeps_text_in_its_cell_as_text(text):
    page = Page(text, [(text, [{"reason": text, "implementation": text, "verdict": "slower"}])], [text])
    tokens = MarkdownIt("commonmark").enable("table").parse(as_markdown(page))
    cells = [tokens[n + 1].children for n, token in enumerate(tokens) if token.type == "td_open"]
    shown = text.replace("\n", "\\n")
    assert ["".join(child.content for child in cell) for cell in cells] == [shown, shown, "slower"]
    children = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in children} - {"code_inline"} == {"text", "strong_open", "strong_close"}
    prose = " ".join(child.content for child in children if child.type == "text")
    assert not any(live in prose for live in ("@someone", "#1", "http:", "www.", ":tada:", "GH-1"))


def test_markdown_fits_a_comment():
    page = Page("Many", [("All", [{"implementation": "x" * 100, "verdict": "slower"}] * 1000)], [])
    assert 50_000 < len(as_markdown(page)) < 65_536
