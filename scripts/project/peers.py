"""Build the peer libraries that come from crates.io, and install them where the harness looks.

Each folder of peers/ is a Cargo package with a lock file, which yields libNAME.a, and its C headers in
include/. A peer is built again only when that folder changes, or the CPU does and it is built for that CPU.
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

from curvebench import host
from curvebench.peers import BUILT_FOR, installed_peers

RECIPES = Path(__file__).resolve().parent / "peers"
INSTALLED = installed_peers()
# Cargo lets these replace a package's own flags, without a word.
OVERRIDES = ("RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS")


def fingerprint(recipe: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(path for path in recipe.rglob("*") if path.is_file()):
        digest.update(str(path.relative_to(recipe)).encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def cpu_of(recipe: Path) -> str | None:
    """This CPU, if the recipe builds for it alone."""
    settings = recipe / ".cargo/config.toml"
    return host.cpu_identity() if settings.exists() and "target-cpu=native" in settings.read_text() else None


def install(recipe: Path) -> bool:
    """Whether the peer is now installed. It appears whole or not at all."""
    target, wanted, cpu = INSTALLED / recipe.name, fingerprint(recipe), cpu_of(recipe)
    if (target / wanted).exists() and host.read_setting(target / BUILT_FOR) == cpu:
        return True
    if not shutil.which("cargo"):
        print(f"{recipe.name} needs cargo: install Rust (rustup.rs), then run 'make peers'", file=sys.stderr)
        return False
    print(f"Building the peer {recipe.name}, once: up to two minutes", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=INSTALLED, prefix=".build-") as scratch:
        command = ["cargo", "build", "--quiet", "--release", "--locked", "--target-dir", scratch]
        environment = {name: value for name, value in os.environ.items() if name not in OVERRIDES}
        if subprocess.run(command, cwd=recipe, env=environment, check=False).returncode != 0:
            print(f"cargo could not build {recipe.name}: its rows will be skipped", file=sys.stderr)
            return False
        staged = Path(scratch, "staged")
        shutil.copytree(recipe / "include", staged / "include")
        (staged / "lib").mkdir()
        shutil.move(Path(scratch, "release", f"lib{recipe.name}.a"), staged / "lib")
        (staged / wanted).touch()
        if cpu:
            (staged / BUILT_FOR).write_text(cpu)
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
