"""A tree of specimens under git."""

import os
import subprocess

from toy_tree import SPECIMENS, ToyTree

GIT_ENVIRONMENT = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_SYSTEM": "/dev/null"} | {
    f"GIT_{role}_{field}": "test" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")
}


def git(directory, *arguments):
    return subprocess.run(
        ["git", "-C", directory, "-c", "protocol.file.allow=always", *arguments],
        env=os.environ | GIT_ENVIRONMENT,
        check=True,
        capture_output=True,
        text=True,
    ).stdout.strip()


def everything_in(directory):
    return {
        path: (path.lstat().st_mtime_ns, path.read_bytes() if path.is_file() else None)
        for path in directory.rglob("*")
    }


def verdicts(rows):
    return {row["implementation"]: row["verdict"] for row in rows}


class ToyRepository(ToyTree):
    def __init__(self, directory, cache):
        super().__init__(directory, cache)
        self.root.mkdir()
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *arguments):
        return git(self.root, *arguments)

    def commit(self, subject="A change"):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", subject)
        return self.git("rev-parse", "HEAD")

    def file(self, name, file, primitive="toy"):
        return self.root / "crypto_scalarmult" / primitive / name / file

    def set_fault(self, name, fault, primitive="toy"):
        self.file(name, "fault.h", primitive).write_text(f"#define {fault}\n")

    def set_length(self, name, multiplications):
        """The specimen SLOW, with a chain of that length."""
        self.set_fault(name, "SLOW")
        source = (SPECIMENS / "scalarmult.c").read_text()
        assert source.count("i < 5000") == 1
        self.file(name, "scalarmult.c").write_text(source.replace("i < 5000", f"i < {multiplications}"))

    def arguments(self, command, *more):
        if command not in ("compare", "history", "bisect"):
            return super().arguments(command, *more)
        options = ["--cache", self.cache, "--config", self.config, "--threshold", "10"]
        return super().arguments(
            command, *options, *(["--db", self.db] if command == "history" else []), *more
        )
