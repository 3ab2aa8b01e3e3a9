"""Merging databases: exact, idempotent, and whole or not at all."""

import sqlite3
from contextlib import closing

import pytest

from curvebench.errors import UserError
from curvebench.merge import merge
from curvebench.results import Measurement, Result, Run, Sample
from curvebench.store import Store


def write(path, uid, host="a", rounds=(0, 1)):
    timed = Result("crypto_dh", "toy", "ref", "cc -O2", details={"code": uid})
    timed.measurements = [Measurement("cycles", None, 1000.5, 999.0, 1002.0, "rdpmc", 2, "precision")]
    failed = Result("crypto_dh", "toy", "bad", "cc -O2", "failed", "it's {{ wrong }}")
    run = Run(uid, "2027-01-02T03:04:05.000+00:00", host, {"yardstick_cycles": 9e4}, [timed, failed])
    with Store(path) as store:
        slices = [(1000.5, 1.5e-05, 3), (-2.0, 1e16, 40)]
        store.save(run, run.results, [(timed, "cycles", None, Sample(n, n, slices)) for n in rounds])
    return path


def contents(store):
    return {run.uid: (run, list(store.samples(run))) for run in store.runs()}


@pytest.fixture
def store(tmp_path):
    with Store(write(tmp_path / "ours.db", "ours")) as opened:
        yield opened


def change(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)
    return path


def test_everything_arrives_once(store, tmp_path):
    path = write(write(tmp_path / "50% of ?#.db", "one"), "two")
    with Store(path) as theirs:
        expected = contents(store) | contents(theirs)
    assert merge(store, path) == {"one": True, "two": True}
    assert merge(store, path) == {"one": False, "two": False}
    assert contents(store) == expected


def test_a_run_that_has_grown_replaces_its_beginning(store, tmp_path):
    early, late = write(tmp_path / "early.db", "x"), write(tmp_path / "late.db", "x", rounds=range(5))
    assert [merge(store, path)["x"] for path in (early, late, early)] == [True, True, False]
    assert len(contents(store)["x"][1]) == 5


def test_a_host_is_stored_under_our_name_for_it_and_cannot_replace_another(store, tmp_path):
    before = contents(store)["ours"]
    merge(store, write(write(tmp_path / "b.db", "ours", rounds=range(9)), "new"), host="b")
    assert contents(store)["ours"] == before
    assert contents(store)["new"][0].host == "b"


def test_text_cannot_drive_a_terminal(store, tmp_path):
    script = """UPDATE results SET reason = char(27) || '[2J', details = '{"code": "\\u001b[2J"}'"""
    merge(store, change(write(tmp_path / "b.db", "b"), script))
    result = contents(store)["b"][0].results[0]
    assert result.reason == result.details["code"] == "\ufffd[2J"


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("PRAGMA user_version = 99", "format 99"),
        ("PRAGMA application_id = 1", "not a curvebench database"),
        ("DROP TABLE samples", "table samples"),
        ("ALTER TABLE runs ADD COLUMN extra AS (1)", "table runs"),
        ("ALTER TABLE runs RENAME TO r; CREATE VIEW runs AS SELECT * FROM r", "table runs"),
        ("UPDATE runs SET started = 'soon'", "runs.started"),
        ("UPDATE runs SET facts = '[]'", "runs.facts"),
        ("""UPDATE runs SET facts = '{"yardstick_cycles": "many"}'""", "runs.facts"),
        ("""UPDATE runs SET facts = '{"load": NaN}'""", "runs.facts"),
        ("UPDATE runs SET host = x'00'", "runs.host"),
        ("UPDATE runs SET host = CAST(x'ff' AS TEXT)", "UTF-8"),
        ("UPDATE results SET status = 'fine'", "results.status"),
        ("""UPDATE results SET details = '{"a": [1]}'""", "results.details"),
        ("UPDATE results SET details = printf('%.*c', 100000, '[')", "results.details"),
        ("UPDATE results SET reason = printf('%.*c', 5000000, 'x')", "too big"),
        ("UPDATE results SET status = 'failed'", "no build that passed"),
        ("UPDATE results SET run = 7", "no run"),
        ("UPDATE measurements SET cycles = 'fast'", "measurements.cycles"),
        ("UPDATE measurements SET high = 1e999", "measurements.high"),
        ("UPDATE measurements SET cycles = 0", "not positive"),
        ("INSERT INTO measurements SELECT * FROM measurements", "twice"),
        ("UPDATE samples SET result = 7", "no result"),
        ("UPDATE samples SET slices = '[[1, 2]]' WHERE round = 1", "samples.slices"),
    ],
)
def test_a_bad_database_is_refused_whole(store, tmp_path, script, message):
    before = contents(store)
    with pytest.raises(UserError, match=message):
        merge(store, change(write(tmp_path / "b.db", "b"), script))
    assert contents(store) == before


def test_files_that_are_no_other_database(store, tmp_path):
    whole = write(tmp_path / "whole.db", "b").read_bytes()
    for name, content in {"empty": b"", "text": b"cycles\n" * 99, "cut": whole[: len(whole) // 2]}.items():
        (tmp_path / name).write_bytes(content)
    for name in ("empty", "text", "cut", "absent", ".", "ours.db"):
        with pytest.raises(UserError, match="Cannot merge"):
            merge(store, tmp_path / name)
    assert list(contents(store)) == ["ours"]
