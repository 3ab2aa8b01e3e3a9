import json
import os
import shutil

import pytest
from toy_repository import everything_in, git, verdicts
from toy_tree import by_name, on_x86

from curvebench.pipeline import new_run
from curvebench.store import Store

pytestmark = on_x86


def test_a_slowdown_and_a_speedup_in_a_dirty_tree_are_found_and_nothing_is_touched(repo):
    for name in ("worse", "better", "same"):
        repo.add(name, "SLOW")
    repo.set_length("better", 7500)
    repo.commit()
    repo.set_length("worse", 7500)
    repo.git("add", "--all")
    repo.set_length("better", 5000)
    with repo.file("same", "scalarmult.c").open("a") as source:
        source.write("/* a comment */\n")
    before = everything_in(repo.root)
    rows = repo.rows("compare", "--base", "HEAD", "--db", repo.db, status=1)
    assert everything_in(repo.root) == before
    assert verdicts(rows) == {"worse": "slower", "better": "faster", "same": "identical"}
    assert [row.get("metric") for row in rows if row["implementation"] == "same"] == [None]
    worse = by_name(rows)["worse"]
    assert 1.1 < worse["ratio_low"] <= worse["ratio"] <= worse["ratio_high"]
    assert worse["ratio"] == pytest.approx(1.5, abs=0.15)
    with Store(repo.db) as store:
        (run,) = store.runs()
        assert {result.implementation for result, *_ in store.samples(run)} == {"worse", "better"}


def test_what_broke_or_vanished_is_a_regression(repo):
    faults = {"uncompiled": "NO_COMPILE", "wrong": "ANOTHER_GROUP 3", "crashing": "CRASH_WHEN_TIMED"}
    for name in (*faults, "deleted", "disabled", "unclaimed", "kept"):
        repo.add(name, primitive=name, claim=name == "unclaimed")
    repo.add("repaired", "NO_COMPILE", primitive="repaired")
    repo.add("foreign", primitive="foreign", files={"architectures": "vax\n"})
    base = repo.commit()
    for name, fault in (faults | {"repaired": "NO_FAULT"}).items():
        repo.set_fault(name, fault, primitive=name)
    shutil.rmtree(repo.root / "crypto_scalarmult/deleted")
    repo.file("disabled", "architectures", "disabled").write_text("vax\n")
    repo.file("unclaimed", "goal-constindex", "unclaimed").unlink()
    repo.add("new", primitive="new")
    repo.commit()
    compare = ("compare", "--base", base, "--head", "HEAD", "--no-constant-time")
    rows = repo.rows(*compare, status=1)
    assert verdicts(rows) == {
        **dict.fromkeys((*faults, "unclaimed"), "broken"),
        **dict.fromkeys(("deleted", "disabled"), "removed"),
        **dict.fromkeys(("new", "repaired"), "added"),
        "kept": "identical",
        "foreign": None,
    }
    assert "other results than the base" in by_name(rows)["wrong"]["reason"]
    assert by_name(rows)["crashing"]["status"] == "failed"
    assert repo.call(*compare, "deleted").returncode == 1
    assert repo.call(*compare, "new", "kept", "foreign").returncode == 0
    assert repo.call(*compare, "foreign").returncode == 2


@pytest.mark.full
@pytest.mark.parametrize("fault", ["SECRET_BRANCH", "UNINITIALISED"])
def test_a_lost_constant_time_pass_is_broken(repo, fault):
    repo.add("ref", claim=True)
    repo.commit()
    repo.set_fault("ref", fault)
    rows = repo.rows("compare", "--base", "HEAD", "--budget", "0.01", status=1)
    assert {row["verdict"] for row in rows} == {"broken"}


def test_a_change_to_the_docs_is_identical_but_an_old_fault_is_still_shown(repo):
    repo.add("ref")
    repo.add("old", "NO_COMPILE")
    repo.commit()
    (repo.root / "README").write_text("words")
    finished = repo.call("compare", "ref", "--base", "HEAD")
    assert (finished.returncode, finished.stdout.splitlines()[-1]) == (0, "No regression: 1 identical")
    repo.call("compare", "--base", "HEAD", "-o", repo.directory / "gate.md")
    page = (repo.directory / "gate.md").read_text()
    assert page.startswith("## Regression: 1 broken, 1 identical\n")
    assert "already broken at the base" in page


def test_the_tree_is_found_from_a_directory_inside_it_even_in_a_hook(repo):
    repo.add("ref")
    (repo.root / "bench").mkdir()
    (repo.root / "crypto_scalarmult").rename(repo.root / "bench/crypto_scalarmult")
    repo.commit()
    repo.arguments = lambda *words, plain=repo.arguments: [
        word for word in plain(*words) if word not in ("--tree", repo.root)
    ]
    hook = os.environ | {"GIT_DIR": ".git"}
    rows = repo.rows("compare", "--base", "main", cwd=repo.root / "bench/crypto_scalarmult", env=hook)
    assert verdicts(rows) == {"ref": "identical"}
    assert "git repository" in repo.refusal("compare", "--base", "main", cwd=repo.directory)


def test_wrong_use_gets_one_line(repo):
    repo.add("ref", files={"curvebench.toml": "nonsense"})
    first = repo.commit()
    repo.file("ref", "curvebench.toml").unlink()
    repo.commit()
    assert "no commit 'nope'" in repo.refusal("compare", "--base", "nope")
    assert "no commit '--all'" in repo.refusal("compare", "--base=--all")
    assert "Did you mean ref?" in repo.refusal("compare", "reff", "--base", "HEAD")
    assert "above 0" in repo.refusal("compare", "--base", "HEAD", "--threshold", "nan")
    assert f"{first[:10]}:crypto_scalarmult/toy/ref/curvebench.toml" in repo.refusal(
        "compare", "--base", first
    )
    git(repo.directory, "clone", "--depth=1", repo.root.as_uri(), "shallow")
    repo.root = repo.directory / "shallow"
    assert "--unshallow" in repo.refusal("compare", "--base", "HEAD~1")
    assert json.loads(repo.call("compare", "--base", "HEAD", "--format", "json").stdout)[0]["ratio"] == 1


def test_rewritten_answers_are_remarked_on(repo):
    vector = {"name": "one", "function": "crypto_scalarmult_base", "inputs": ["00" * 32], "returns": -1}
    for name in ("ref", "untouched"):
        repo.add(name, primitive=name, files={"architectures": "vax"})
        repo.describe({"checksumsmall": "0" * 64, "checksumbig": "0" * 64}, name)
        repo.describe({"vectors.json": json.dumps([vector])}, name)
    repo.commit()
    other = vector | {"inputs": ["01" * 32]}
    repo.describe({"checksumbig": "1" * 64, "vectors.json": json.dumps([other])}, "ref")
    repo.describe({"vectors.json": json.dumps([vector | {"name": "renamed"}, other])}, "untouched")
    rows = by_name(repo.rows("compare", "--base", "HEAD", status=2))
    assert rows["ref"]["rewritten"] == "the head changes or drops checksumbig and 1 of the 1 vectors"
    assert rows["untouched"]["rewritten"] is None
    assert "crypto_scalarmult/ref: the head changes or drops" in repo.call("compare", "--base", "HEAD").stdout


def test_an_untracked_implementation_makes_a_run_dirty_but_a_saved_report_does_not(repo):
    repo.add("ref")
    repo.commit()
    (repo.root / "results.html").touch()
    assert new_run(repo.root, []).facts["dirty"] is False
    repo.add("new")
    assert new_run(repo.root, []).facts["dirty"] is True
    assert "plus uncommitted changes" in repo.call("run", "new").stdout
