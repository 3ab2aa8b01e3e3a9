"""Build the peer libraries that come from crates.io, and install them where the harness looks.

Each folder of peers/ is a Cargo package with a lock file, which yields libNAME.a, and its C headers in
include/. A peer is built again only when that folder changes.
"""

import argparse
import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

RECIPES = Path(__file__).resolve().parent / "peers"
INSTALLED = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "curvebench/peers"


def fingerprint(recipe: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(path for path in recipe.rglob("*") if path.is_file()):
        digest.update(str(path.relative_to(recipe)).encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def install(recipe: Path) -> bool:
    """Whether the peer is now installed. It appears whole or not at all."""
    target, wanted = INSTALLED / recipe.name, fingerprint(recipe)
    if (target / wanted).exists():
        return True
    if not shutil.which("cargo"):
        print(f"{recipe.name} needs cargo: install Rust (rustup.rs), then run 'make peers'", file=sys.stderr)
        return False
    print(f"Building the peer {recipe.name}, once: up to two minutes", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=INSTALLED, prefix=".build-") as scratch:
        command = ["cargo", "build", "--quiet", "--release", "--locked", "--target-dir", scratch]
        if subprocess.run(command, cwd=recipe, check=False).returncode != 0:
            print(f"cargo could not build {recipe.name}: its rows will be skipped", file=sys.stderr)
            return False
        staged = Path(scratch, "staged")
        shutil.copytree(recipe / "include", staged / "include")
        (staged / "lib").mkdir()
        shutil.move(Path(scratch, "release", f"lib{recipe.name}.a"), staged / "lib")
        (staged / wanted).touch()
        shutil.rmtree(target, ignore_errors=True)
        staged.rename(target)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--optional", action="store_true", help="exit with 0 even if a peer cannot be built")
    options = parser.parse_args()
    INSTALLED.mkdir(parents=True, exist_ok=True)
    with (INSTALLED / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        results = [install(manifest.parent) for manifest in sorted(RECIPES.glob("*/Cargo.toml"))]
    return 0 if all(results) or options.optional else 2


if __name__ == "__main__":
    sys.exit(main())
