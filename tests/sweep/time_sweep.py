"""A benchmark, not a test: what a sweep over SSH adds to a run."""

import tempfile
import time
from pathlib import Path

from test_sweep_ssh import Fleet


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


if __name__ == "__main__":
    for hosts in (1, 8):
        with tempfile.TemporaryDirectory() as scratch:
            overhead(Path(scratch), hosts)
