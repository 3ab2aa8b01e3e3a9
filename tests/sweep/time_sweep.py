"""A benchmark, not a test: what a sweep over SSH adds to a run, and how long 100 hosts take to merge.

.venv/bin/python tests/sweep/time_sweep.py RESULTS.sqlite    (one host's results, as from `make sweep`)
"""

import shutil
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from test_sweep_ssh import Fleet

from curvebench.merge import merge
from curvebench.store import Store


def overhead(folder, hosts):
    """The toy tree takes a fraction of a second once cached, so the whole time counts as overhead."""
    fleet = Fleet(folder, folder)
    try:
        for number in range(hosts):
            fleet.name(f"host{number}", fleet.server().start())
        for _ in ("cold", "cached"):
            began = time.monotonic()
            assert fleet.sweep(*fleet.arguments) == 0
        print(f"sweep of {hosts} sshd hosts: {time.monotonic() - began:.1f} s")
    finally:
        for server in fleet.servers:
            server.stop()


def merging(folder, results):
    theirs, seconds = shutil.copyfile(results, folder / "theirs.db"), 0.0
    cpu = time.process_time()
    with closing(sqlite3.connect(theirs, isolation_level=None)) as copy, Store(folder / "all.db") as store:
        for number in range(100):
            copy.execute("UPDATE runs SET uid = id || '-' || ?", (number,))
            began = time.monotonic()
            assert all(merge(store, theirs, f"host{number}").values())
            seconds += time.monotonic() - began
        sizes = [copy.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in ("results", "samples")]
    print(f"merge of 100 hosts with {sizes[0]} builds and {sizes[1]} samples each: {seconds:.1f} s")
    print(f"  of which on the CPU: {time.process_time() - cpu:.1f} s")


if __name__ == "__main__":
    for hosts in (1, 8):
        with tempfile.TemporaryDirectory() as scratch:
            overhead(Path(scratch), hosts)
    with tempfile.TemporaryDirectory() as scratch:
        merging(Path(scratch), sys.argv[1])
