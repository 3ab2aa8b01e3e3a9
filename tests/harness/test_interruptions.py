"""Signals, a full disk and a second run lose nothing and spoil nothing."""

import os
import resource
import signal
import subprocess
import time
from contextlib import contextmanager

import pytest

from curvebench.cache import Cache
from curvebench.errors import UserError
from curvebench.measure.lock import host_lock
from curvebench.store import Store

ENDLESS = "budget_seconds = 1000\nprecision_percent = 1e-9\n"


@contextmanager
def started(toys, *arguments):
    with subprocess.Popen(
        toys.arguments(*arguments), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as child:
        try:
            yield child
        finally:
            child.kill()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def stored_samples(toys):
    try:
        with Store(toys.db, create=False) as store:
            return sum(len(list(store.samples(run))) for run in store.runs())
    except UserError:
        return 0


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_is_ended_keeps_its_samples(toys, ending):
    toys.add("ref", "SLOW")
    toys.config.write_text(ENDLESS)
    with started(toys, "run") as child:
        wait_for(lambda: stored_samples(toys))
        seen = stored_samples(toys)
        child.send_signal(ending)
        errors = child.communicate()[1]
    assert "Traceback" not in errors
    assert child.returncode == (130 if ending == signal.SIGINT else -ending)
    assert stored_samples(toys) >= seen
    assert {(row["status"], row["stopped"]) for row in toys.rows("report")} == {("ok", "interrupted")}
    with host_lock(lambda: pytest.fail("the lock is still held")):
        pass


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL, None])
def test_a_half_written_object_is_not_cached(toys, ending):
    """While `armed` exists, the compiler writes half an object, and then hangs or finds the disk full."""
    armed, waiting, compiler = (toys.directory / name for name in ("armed", "waiting", "mycc"))
    trouble = f"while test -e {armed}; do sleep 0.05; done" if ending else "echo No space left on device"
    compiler.write_text(
        f'#!/bin/sh\ncase "$*" in *" scalarmult.c"*) if test -e {armed}; then\n'
        f'echo half > .object; touch {waiting}; {trouble}; exit 1; fi;; esac\nexec cc "$@"\n'
    )
    compiler.chmod(0o755)
    armed.touch()
    toys.add("ref")
    with started(toys, "check", "--compiler", str(compiler)) as child:
        wait_for(waiting.exists)
        if ending:
            child.send_signal(ending)
        errors = child.communicate()[1]
    armed.unlink()
    if not ending:
        assert child.returncode == 2
        assert "no room left" in errors
    assert toys.rows("check", "--compiler", str(compiler))[0]["status"] == "ok"


@pytest.mark.full
def test_a_database_that_cannot_grow_keeps_what_it_has(toys):
    toys.add("ref", "SLOW")
    first = toys.rows("run")
    size = toys.db.stat().st_size
    toys.config.write_text(ENDLESS)
    message = toys.refusal("run", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))
    assert "stored before is safe" in message
    with Store(toys.db) as store:
        assert store.runs()[0].results[0].measurements[0].cycles == first[0]["cycles"]


def test_a_failed_write_leaves_no_entry(tmp_path):
    def fail(directory):
        (directory / "half").write_text("half")
        raise OSError

    cache = Cache(tmp_path)
    with pytest.raises(OSError):  # noqa: PT011
        cache.file("key", ".o", fail)
    assert not list(tmp_path.rglob("cb-*"))


def test_old_entries_are_pruned(tmp_path):
    cache = Cache(tmp_path)
    for key in ("old", "new"):
        cache.remember(key, 1)
    for path in (cache.find("old", ".json"), tmp_path / "pruned"):
        os.utime(path, (0, 0))
    assert [Cache(tmp_path).recall(key) for key in ("old", "new")] == [None, 1]


def test_a_second_run_builds_but_does_not_time_while_the_first_holds_the_lock(toys):
    toys.add("ref")
    lock = host_lock()
    lock.__enter__()
    with started(toys, "run") as child:
        assert any("Another curvebench is timing" in line for line in child.stderr)
        time.sleep(0.5)
        assert child.poll() is None
        assert stored_samples(toys) == 0
        lock.__exit__(None, None, None)
        assert child.wait() == 0
    assert stored_samples(toys)
