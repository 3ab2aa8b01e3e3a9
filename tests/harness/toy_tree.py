"""A tree of specimens, and the command line run on it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from curvebench import host

SPECIMENS = Path(__file__).parent / "specimens"
SIZES = {
    "scalarmult": {"BYTES": 32, "SCALARBYTES": 32},
    "dh": {"BYTES": 8, "PUBLICKEYBYTES": 8, "SECRETKEYBYTES": 12},
    "sign": {"BYTES": 8, "PUBLICKEYBYTES": 8, "SECRETKEYBYTES": 8, "DETERMINISTIC": 1},
}
COMMAND = [sys.executable, "-m", "curvebench"]
on_x86 = pytest.mark.skipif(host.abi() != "amd64", reason="the specimens are x86-64 code")


def messages(finished):
    return finished.stderr.splitlines()


def by_name(rows):
    return {row["implementation"]: row for row in rows}


class ToyTree:
    def __init__(self, directory, cache):
        self.directory = directory
        self.root = directory / "a tree"
        self.db = directory / "results.sqlite"
        self.cache = cache
        self.config = directory / "config.toml"
        self.config.write_text("budget_seconds = 0.01\nmemory_mib = 128\n")

    def add(self, name, fault=None, *, operation="scalarmult", primitive="toy", claim=False, files=()):
        directory = self.root / f"crypto_{operation}" / primitive / name
        directory.mkdir(parents=True)
        shutil.copy(SPECIMENS / f"{operation}.c", directory)
        api = "".join(f"#define CRYPTO_{size} {value}\n" for size, value in SIZES[operation].items())
        texts = {"api.h": api, "fault.h": f"#define {fault or 'NO_FAULT'}\n", **dict(files)}
        if claim:
            texts |= {"goal-constbranch": "", "goal-constindex": ""}
        for file, text in texts.items():
            (directory / file).write_text(text)
        return directory

    def describe(self, files, primitive="toy"):
        for name, text in files.items():
            (self.root / "crypto_scalarmult" / primitive / name).write_text(text)

    def add_vectors(self, vectors):
        self.describe({"curvebench.toml": 'vectors = "vectors.json"\n', "vectors.json": json.dumps(vectors)})

    def arguments(self, command, *more):
        options = []
        if command != "report":
            options += ["--tree", self.root]
        if command in ("run", "report"):
            options += ["--db", self.db]
        if command in ("run", "check", "doctor"):
            options += ["--cache", self.cache, "--config", self.config]
        return [*COMMAND, command, *options, *more]

    def call(self, command, *more, **options):
        return subprocess.run(
            self.arguments(command, *more), capture_output=True, text=True, check=False, **options
        )

    def rows(self, command, *more, status=0, **options):
        finished = self.call(command, "--format", "json", *more, **options)
        assert finished.returncode == status, finished.stderr + finished.stdout
        return json.loads(finished.stdout)

    def refusal(self, command, *more, **options):
        """The one line that a wrong use gets."""
        finished = self.call(command, *more, **options)
        assert (finished.returncode, finished.stdout, len(messages(finished))) == (2, "", 1), finished.stderr
        return finished.stderr
