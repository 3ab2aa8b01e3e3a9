"""Run clang-format and clang-tidy on the hand-written C.

A file that says "Generated" in its first lines is left out. Shared source is compiled where it is used:
through an implementation directory that links it. Specimens under tests/ are faulty on purpose, so they are
only formatted.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(sys.executable).parent
HARNESS = ROOT / "harness/curvebench"
INCLUDES = [HARNESS / "support/include", HARNESS / "native", *ROOT.glob("scripts/project/peers/*/include")]
# These compile only with text that Python supplies at run time, so they are only formatted.
FRAGMENTS = [HARNESS / "papers", HARNESS / "native/subroutines", ROOT / "scripts/benchmarks"]
FLAGS = ["-Wall", "-Wextra", "-Wno-unused-function", "-fwrapv", "-march=native", "-D_GNU_SOURCE"]
# Followed deep into unrolled limb loops, the analyser takes minutes and loses track of what they wrote.
FLAGS += ["-Xclang", "-analyzer-config", "-Xclang", "mode=shallow"]


def is_generated(path: Path) -> bool:
    with path.open("rb") as file:
        return b"Generated" in file.read(300)


def c_files(*folders: Path) -> Iterator[Path]:
    for folder in folders:
        yield from sorted(path for path in folder.rglob("*.[ch]") if not is_generated(path))


def units(sources: list[Path]) -> list[Path]:
    """The files to compile: few, but every hand-written file lies beside or is one of them."""
    chosen: list[Path] = []
    covered: set[Path] = set()
    for folder in sorted({path.parent for path in sources}):
        if folder.is_relative_to(ROOT / "arith") or folder in FRAGMENTS:
            continue
        own = [path for path in sources if path.parent == folder]
        fresh = {path.resolve() for path in own} - covered
        new_header = any(path.suffix == ".h" and not path.name.endswith("api.h") for path in fresh)
        covered |= fresh
        chosen += [path for path in own if path.suffix == ".c" and (new_header or path.resolve() in fresh)]
    return chosen


def tidy(unit: Path, hand_written: list[Path]) -> bool:
    """Lint one file, with stand-ins for the headers that the harness would write."""
    with tempfile.TemporaryDirectory() as scratch:
        stubs = Path(scratch)
        for operation in ("crypto_scalarmult", "crypto_dh", "crypto_sign", "crypto_hash", "crypto_verify"):
            sizes = ("BYTES", "SCALARBYTES", "PUBLICKEYBYTES", "SECRETKEYBYTES")
            (stubs / f"{operation}.h").write_text(
                '#include "api.h"\n'
                + "".join(f"#define {operation}_{size} CRYPTO_{size}\n" for size in sizes)
            )
        byte = "unsigned char *"
        (stubs / "crypto_hash_sha512.h").write_text(
            f"#define crypto_hash_sha512_BYTES 64\n"
            f"int crypto_hash_sha512({byte}, const {byte}, unsigned long long);"
        )
        for size in (16, 32):
            (stubs / f"crypto_verify_{size}.h").write_text(
                f"int crypto_verify_{size}(const {byte}, const {byte});"
            )
        only = json.dumps(
            [{"name": str(path)} for path in hand_written if path.parent in (unit.parent, *INCLUDES)]
        )
        macros = ["CRYPTO_NAMESPACE(x)=ns_##x", "CRYPTO_SHARED_NAMESPACE(x)=ns_##x"]
        macros += ["CRYPTO_ALIGN(n)=__attribute__((aligned(n)))"]
        command = [str(TOOLS / "clang-tidy"), "--quiet", f"--line-filter={only}", str(unit), "--", *FLAGS]
        command += [f"-I{path}" for path in (unit.parent, stubs, *INCLUDES)]
        result = subprocess.run(
            [*command, *(f"-D{macro}" for macro in macros)], capture_output=True, text=True, check=False
        )
    print(result.stdout, end="")
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--format", action="store_true", help="rewrite the files' layout, and lint nothing")
    parser.add_argument("paths", nargs="*", type=Path, help="only these folders (default: all)")
    options = parser.parse_args()
    folders = [path.resolve() for path in options.paths] or [
        *ROOT.glob("crypto_*"),
        *(ROOT / name for name in ("arith", "harness", "scripts", "tests")),
    ]
    sources = list(c_files(*folders))
    real = [str(path) for path in sources if not path.is_symlink()]
    mode = ["-i"] if options.format else ["--dry-run", "--Werror"]
    passed = not real or subprocess.run([TOOLS / "clang-format", *mode, *real], check=False).returncode == 0
    if options.format:
        return int(not passed)
    sources = [path for path in sources if not path.is_relative_to(ROOT / "tests")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda unit: tidy(unit, sources), units(sources)))
    return int(not (passed and all(results)))


if __name__ == "__main__":
    sys.exit(main())
