"""The job file and the sweep's state, without servers."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from sweep_user import TOY, User

from curvebench import host
from curvebench.catalog import choose
from curvebench.config import load_config
from curvebench.errors import UserError
from curvebench.store import Store
from curvebench.sweep.job import pack
from curvebench.sweep.state import open_sweep


@pytest.fixture
def user(tmp_path):
    return User(tmp_path, os.environ | {"CURVEBENCH_LOCK": str(tmp_path / "lock")})


def job_of(user, *patterns):
    return pack(user.files, choose(user.files, patterns), load_config(user.files / "config.toml"), None)


def run_job(user, pattern):
    (user.folder / "job").write_bytes(job_of(user, pattern))
    command = ["sh", user.folder / "job", sys.executable, "work", "name", user.folder / "cache"]
    reply = subprocess.check_output(command, env=user.environment, text=True)
    assert json.loads(reply.split(maxsplit=1)[1])["state"] == "done"
    with Store(user.folder / "cache/jobs/name/results.db") as store:
        (run,) = store.runs()
    return run


def test_a_job_needs_no_installed_package_and_runs_only_what_was_chosen(user):
    run = run_job(user, "ref")
    assert [(result.path, len(result.measurements)) for result in run.results] == [
        ("crypto_scalarmult/toy/ref", 2)
    ]
    assert run.facts["tree"] == str(user.files)


@pytest.mark.skipif(host.abi() != "amd64" or not shutil.which("valgrind"), reason="needs Valgrind on x86-64")
def test_a_job_finds_a_secret_division_as_a_local_run_does(user):
    folder = user.add(
        "divides", TOY.replace("*q = *n * 3;", "*q = *n * 3; volatile int by = 7; by = *n / by;")
    )
    for goal in ("goal-constbranch", "goal-constindex"):
        (folder / goal).touch()
    (user.files / "config.toml").write_text("budget_seconds = 0.01")
    (result,) = run_job(user, "divides").results
    assert result.constant_time == "fail"
    assert "a division depends on a secret" in result.reason


def test_a_job_changes_with_its_contents_only(user):
    before, source = job_of(user), user.files / "crypto_scalarmult/toy/ref/toy.c"
    os.utime(source, (1, 1))
    assert job_of(user) == before
    source.write_text("")
    assert job_of(user) != before


def test_vectors_outside_the_tree_are_refused_with_the_cure(user):
    (user.files.parent / "outside.json").write_text("[]")
    for name in (user.files.parent / "outside.json", "../../../outside.json"):
        (user.files / "crypto_scalarmult/toy/curvebench.toml").write_text(f'vectors = "{name}"')
        with pytest.raises(UserError, match="Link to it"):
            job_of(user)


def test_resuming_and_what_hosts_may_say(tmp_path):
    with Store(tmp_path / "results.db") as store:

        def begin(fresh=False):
            return open_sweep(b"job", "hosts", tmp_path, store, fresh, lambda name, host: None)

        with begin() as first:
            for reply in ("", "[]", '{"state": []}', '{"state": "won", "detail": ""}', "[" * 9999):
                first.add(reply)
                first.hear(reply, reply)
            first.add("liar")
            first.hear("liar", json.dumps({"state": "done", "detail": "\x1b[2J"}))
            (tmp_path / "junk").write_text("junk" * 99)
            first.collect("liar", tmp_path / "junk", host="liar")
            with pytest.raises(UserError, match="this very sweep"), begin():
                pass
        assert {host.state for host in first.hosts.values()} == {"lost"}
        assert all(len(host.detail) <= 400 for host in first.hosts.values())
        with begin() as second:
            assert (second.token, second.collected) == (first.token, {})
        with begin(fresh=True) as third:
            assert third.token != first.token


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either --inventory FILE or --slurm"),
        (["--inventory=.", "--node=n1"], "go with --slurm"),
        (["--inventory=absent"], "does not exist"),
        (["--inventory=notepad.ini"], "byte-order mark"),
        (["--slurm"], "squeue is not on the PATH"),
    ],
)
def test_wrong_use_is_one_line(user, arguments, message):
    (user.folder / "notepad.ini").write_text("[group]\r\n", encoding="utf-8-sig")
    user.environment["PATH"] = str(user.folder)
    assert user.sweep(*arguments) == 2
    (line,) = user.log.read_text().splitlines()
    assert message in line
