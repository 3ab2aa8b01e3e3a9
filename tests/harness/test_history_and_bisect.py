import pytest
from toy_repository import everything_in
from toy_tree import on_x86

from curvebench.gate.history import history_rows
from curvebench.merge import merge
from curvebench.store import Store

pytestmark = on_x86


def samples_in(db):
    with Store(db) as store:
        return sum(1 for run in store.runs() for _ in store.samples(run))


@pytest.mark.full
def test_history_names_a_drift_and_a_step_and_times_nothing_twice(repo):
    repo.add("ref")
    lengths = {
        "start": 5000,
        "docs": 5000,
        "a little": 6000,
        "a little more": 7200,
        "typo": "?",
        "tuned": 3000,
    }
    for subject, length in lengths.items():
        repo.set_length("ref", length)
        repo.commit(subject)
    history = ("history", "HEAD~5..HEAD", "--threshold", "32")
    rows = repo.rows(*history, status=1)
    steps = {row["subject"]: row for row in rows if row.get("metric") != "base_cycles"}
    assert [row["verdict"] for row in steps.values()] == [
        *("added", "identical", "unchanged", "slower", "broken", "faster")
    ]
    assert steps["docs"]["cycles"] == steps["start"]["cycles"]
    drifted = steps["a little more"]
    assert (drifted["ratio"], drifted["drift"]) == pytest.approx((1.2, 1.44), abs=0.08)
    assert drifted["drift_since"] == steps["start"]["commit"]
    assert steps["tuned"]["since"] == drifted["commit"]
    with Store(repo.db) as store:
        assert history_rows(store.runs()) == rows
    stored = samples_in(repo.db)
    again = repo.rows(*history, status=1)
    assert [row["ratio"] for row in again] == [row["ratio"] for row in rows]
    assert samples_in(repo.db) == stored or any(row.get("disturbed") for row in rows)
    with Store(repo.db) as store:
        assert len(history_rows(store.runs())) == len(rows)
    assert "add up to +4" in repo.call(*history).stdout
    assert "add up to +4" in repo.call("report", "--view", "history").stdout
    assert ">+4" in repo.call("report", "--plot", "history", "--format", "svg").stdout


def test_history_shows_where_an_implementation_came_and_went(repo):
    repo.commit("empty")
    repo.add("kept")
    repo.add("brief")
    repo.commit("both")
    repo.git("rm", "-r", "crypto_scalarmult/toy/brief")
    repo.commit("one")
    repo.commit("later")
    rows = repo.rows("history", "main", status=1)
    found = {(row["subject"], row["implementation"]): (row["verdict"], "cycles" in row) for row in rows}
    assert found == {
        ("both", "brief"): ("added", True),
        ("both", "kept"): ("added", True),
        ("one", "brief"): ("removed", False),
        ("one", "kept"): ("identical", True),
        ("later", "kept"): ("identical", True),
    }
    assert "baseline" in repo.call("history", "main~1..").stdout
    with Store(repo.db) as store:
        assert [row["verdict"] for row in history_rows(store.runs())] == [row["verdict"] for row in rows]


def test_bisect_finds_a_slowdown_on_a_merged_branch(repo):
    repo.add("ref", "SLOW")
    good = repo.commit()
    repo.git("switch", "--create", "topic")
    repo.commit()
    repo.set_length("ref", 7500)
    culprit = repo.commit("Slow down")
    repo.commit()
    repo.git("switch", "main")
    repo.set_fault("ref", "NO_COMPILE")
    repo.commit()
    repo.set_fault("ref", "SLOW")
    repo.commit()
    repo.git("merge", "--no-edit", "topic")
    before = everything_in(repo.root)
    rows = repo.rows("bisect", good, "HEAD", status=1)
    assert {(row["commit"], row["culprit"], row["verdict"]) for row in rows} == {(culprit, culprit, "slower")}
    assert everything_in(repo.root) == before


def test_bisect_finds_a_breakage_and_says_when_there_is_none(repo):
    repo.add("ref")
    good = [repo.commit() for _ in range(3)]
    repo.set_fault("ref", "NO_LINK")
    culprit = repo.commit("Break it")
    repo.commit()
    finished = repo.call("bisect", good[0], "HEAD")
    assert finished.returncode == 1
    assert finished.stdout.endswith(f"The first bad commit is {culprit}: Break it\n")
    assert [row["culprit"] for row in repo.rows("bisect", good[0], good[2])] == [None]
    assert "not an ancestor" in repo.refusal("bisect", "HEAD", good[0])


@pytest.mark.full
def test_bisect_lists_the_candidates_that_it_cannot_tell_apart(repo):
    repo.add("ref", "SLOW")
    good = repo.commit()
    repo.set_length("ref", "?")
    unbuildable = repo.commit()
    repo.set_length("ref", 7500)
    bad = repo.commit()
    assert set(repo.rows("bisect", good, bad, status=3)[0]["culprit"].split()) == {unbuildable, bad}


def test_a_database_with_a_history_can_be_imported(repo):
    repo.add("ref")
    repo.commit("start")
    repo.set_length("ref", 1000)
    repo.commit("slower")
    rows = repo.rows("history", "HEAD", status=1)
    with Store(repo.directory / "merged.sqlite") as store:
        assert all(merge(store, repo.db).values())
        assert history_rows(store.runs()) == rows


def test_a_history_of_old_commits_does_not_replace_the_latest_figures(repo):
    repo.add("ref")
    repo.commit("old")
    repo.set_length("ref", 1000)
    measured = repo.rows("run")
    repo.rows("history", "HEAD")
    assert [row["cycles"] for row in repo.rows("report")] == [row["cycles"] for row in measured]
