"""`curvebench papers`: its data, its verdicts, and the counts that it takes by running the code."""

import json
import os
import subprocess
import sys

import pytest

from curvebench.catalog import discover
from curvebench.paths import builtin_tree
from curvebench_reports.papers.comparison import Ours, as_document, compare, verdict
from curvebench_reports.papers.published import PublishedRow, PublishedTable, published_tables
from curvebench_reports.text import as_text


def test_every_row_names_real_implementations_and_rows():
    paths = {implementation.path for implementation in discover(builtin_tree())} | {""}
    for table in published_tables():
        labels = [row.label for row in table.rows]
        assert len(set(labels)) == len(labels)
        for row in table.rows:
            assert {row.ours, row.less} <= paths
            assert set(row.against) <= set(labels)
            assert len(row.figures) in {0, len(table.machines)}


@pytest.mark.parametrize(
    ("claimed", "measured", "expected"),
    [
        ([0.5], 0.55, "holds"),
        ([0.5], 0.7, "weaker"),
        ([0.5, 0.75], 0.7, "holds"),
        ([0.5], 1.1, "no longer holds"),
        ([1.3], 1.4, "holds"),
        ([1.3], 0.9, "no longer holds"),
        ([0.9, 1.1], 0.5, "no claim"),
    ],
)
def test_verdicts(claimed, measured, expected):
    assert verdict(claimed, measured) == expected


def test_a_method_that_was_not_timed_gets_no_ratio_and_says_why():
    published = [PublishedRow("old", [200]), PublishedRow("new", [100], ["old"], "a/b/c")]
    table = PublishedTable("paper", "caption", ["a CPU"], published)
    found = {"old": Ours(50), "new": Ours(missing="a/b/c was not timed: this CPU lacks adx.")}
    rows = [row | {"cpu": "ours", "counter": "rdpmc"} for row in compare(table, found)]
    assert (rows[1]["claimed_low"], rows[1]["measured_ratio"], rows[1]["verdict"]) == (0.5, None, None)
    assert "new: a/b/c was not timed: this CPU lacks adx." in as_text(as_document([table], rows))


def papers(tmp_path, pattern):
    config = tmp_path / "brief.toml"
    config.write_text("budget_seconds = 0.05\nconstant_time = false\n")
    options = ["--db", tmp_path / "db", "--config", config, "--format", "json"]
    done = subprocess.run(
        [sys.executable, "-m", "curvebench", "papers", pattern, *options],
        capture_output=True,
        text=True,
        check=False,
    )
    if "every implementation was skipped" in done.stderr:
        pytest.skip("this CPU cannot run the assembly")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.full
@pytest.mark.parametrize(("pattern", "count", "tolerance"), [("gls4j0p128", 4, 0.05), ("gls1271", 5, 0.08)])
def test_counted_operations_are_near_the_papers(tmp_path, pattern, count, tolerance):
    ratios = {
        row["method"]: row["operations_ratio"] for row in papers(tmp_path, pattern) if row["their_operations"]
    }
    assert list(ratios.values()) == [pytest.approx(1, abs=tolerance)] * count


@pytest.mark.full
def test_threads_give_the_right_products_and_say_how_many_they_were(tmp_path):
    """The program fails, and the command with it, if a threaded product differs."""
    rows = {row["method"]: row for row in papers(tmp_path, "glv256b")}
    cores = len(os.sched_getaffinity(0))
    assert rows["glv256b, 2-GLV, 2 cores"]["threads"] == min(cores, 2)
    assert rows["gls4j0p127, 4-GLV, 4 cores"]["threads"] == (4 if cores >= 4 else min(cores, 2))
    assert all(row["cycles"] for row in rows.values())
