"""The user's side of a sweep: a tiny tree, and the command."""

import fcntl
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

from sweep_servers import until

TOY = """
#include "crypto_scalarmult.h"
int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
    *q = *n * *p;
    return 0;
}
int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
    *q = *n * 3;
    return 0;
}
"""
AWKWARD = """it's "a" {{ 6*7 }} $(x) %j"""


class User:
    def __init__(self, folder, environment):
        self.folder, self.environment = folder, environment
        self.files = folder / AWKWARD
        self.db, self.log = self.files / "results.db", folder / "stderr"
        self.add("ref", TOY)
        self.add("future", TOY).joinpath("curvebench.toml").write_text('cpu_features = ["avx512_4fmaps"]')
        (self.files / "config.toml").write_text(
            'compilers = ["cc -O1", "no-such-cc -O1"]\nconstant_time = false\nbudget_seconds = 0.02\n'
        )

    def add(self, name, source):
        folder = self.files / "crypto_scalarmult/toy" / name
        folder.mkdir(parents=True)
        (folder / "api.h").write_text("#define CRYPTO_BYTES 1\n#define CRYPTO_SCALARBYTES 1\n")
        (folder / "toy.c").write_text(source)
        return folder

    @contextmanager
    def begin(self, *arguments):
        command = [sys.executable, "-m", "curvebench", "sweep", "--format=json", f"--tree={self.files}"]
        command += [f"--db={self.db}", f"--cache={self.files}/cache", f"--config={self.files}/config.toml"]
        with self.log.open("w") as log, (self.folder / "stdout").open("w") as out:
            process = subprocess.Popen(
                [*command, *arguments], stdout=out, stderr=log, cwd=self.folder, env=self.environment
            )
        try:
            yield process
        finally:
            process.terminate()
            process.wait(30)

    def sweep(self, *arguments):
        with self.begin(*arguments) as process:
            return process.wait(240)

    def sees(self, text):
        until(lambda: text in self.log.read_text(), text)

    def fate(self, name):
        lines = [line for line in self.log.read_text().splitlines() if line.startswith(f"{name}: ")]
        assert lines, self.log.read_text()
        return lines[-1].removeprefix(f"{name}: ")

    def printed(self):
        return json.loads((self.folder / "stdout").read_text())

    def measured(self):
        """The host of each stored figure for `cycles`: a duplicate would show."""
        query = """SELECT host FROM measurements JOIN results ON results.id = result JOIN runs ON runs.id = run
                   WHERE metric = 'cycles' AND implementation = 'ref' ORDER BY host"""
        with closing(sqlite3.connect(self.db)) as database:
            return [host for (host,) in database.execute(query)]


@contextmanager
def machine_busy(lock):
    """Holds a job back at its start, as another sweep on its machine would."""
    descriptor = os.open(f"{lock}.sweep", os.O_RDONLY | os.O_CREAT)
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    try:
        yield
    finally:
        os.close(descriptor)
