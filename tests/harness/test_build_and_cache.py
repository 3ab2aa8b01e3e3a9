"""What is found, what is skipped, what is rebuilt, and what is not."""

import os
import shutil
import subprocess
import sys

import pytest
from toy_tree import by_name

from curvebench import host
from curvebench.catalog import discover
from curvebench.patterns import matching

NO_STACK = '.section .note.GNU-stack,"",%progbits\n'


def entries(toys, suffix):
    return set((toys.cache / "entries").glob(f"*{suffix}"))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("glv256", "a"),
        ("glv*/amd64-*", "ab"),
        ("./crypto_dh/", "b"),
        ("smith/sse3", "c"),
        ("glv", ""),
        ("", ""),
    ],
)
def test_patterns_match_whole_parts(pattern, expected):
    paths = {
        "crypto_sign/glv256/amd64-adx": "a",
        "crypto_dh/glv256b/amd64-avx2": "b",
        "crypto_sign/x/smith/sse3": "c",
    }
    assert sorted(paths[path] for path in matching(paths, pattern)) == list(expected)


def test_discovery_follows_supercop(toys):
    nested = toys.add("smith/sse3")
    (nested / "circle").symlink_to("..")
    (nested / "broken").symlink_to("nowhere")
    toys.add("off").chmod(0o1755)
    assert [item.path for item in discover(toys.root)] == ["crypto_scalarmult/toy/smith/sse3"]
    assert toys.rows("check")[0]["status"] == "ok"


def test_skips_say_why(toys):
    peer = '[peer]\nname = "absent"\nheader = "absent.h"\ninstall = "ask for it"\n'
    toys.add("feature", files={"curvebench.toml": '\ufeffcpu_features = ["avx512_4fmaps"]\r\n'})
    toys.add("architecture", files={"architectures": "x86amd64\r\nsparc"})
    toys.add("peer", files={"curvebench.toml": peer})
    for command, status in (("list", 0), ("check", 2)):
        rows = by_name(toys.rows(command, status=status))
        assert {row["status"] for row in rows.values()} == {"skipped"}
        assert rows["feature"]["reason"] == "this CPU lacks avx512_4fmaps"
        assert "sparc" in rows["architecture"]["reason"]
        assert rows["peer"]["reason"] == "absent is not installed: ask for it"


@pytest.mark.parametrize(
    "include", ['#include "deep/factor.h"', '#define NAME "deep/factor.h"\n#include NAME']
)
def test_an_edit_behind_a_link_and_an_include_is_seen(toys, include):
    directory = toys.add("ref", files={"fault.h": include})
    shared = toys.directory / "shared.h"
    (directory / "deep").mkdir()
    (directory / "deep/factor.h").symlink_to(shared)
    checksums = []
    for factor in (3, 5):
        shared.write_text(f"#define ANOTHER_GROUP {factor}\n")
        os.utime(shared, (0, 0))
        checksums.append(toys.rows("check")[0]["checksumsmall"])
    assert checksums[0] != checksums[1]


@pytest.mark.full
def test_shared_files_are_built_once(toys):
    shared = {"table.S": f".globl CRYPTO_NAMESPACE(table)\nCRYPTO_NAMESPACE(table): .quad 7\n{NO_STACK}"}
    compilers = ("--compiler", "cc -O1", "--compiler", "cc -O2")
    toys.add("plain")
    toys.add("plain", operation="dh")
    toys.rows("check", *compilers)
    before = entries(toys, ".o")
    for operation in ("scalarmult", "dh"):
        for name, text in shared.items():
            (toys.root / f"crypto_{operation}/toy/plain" / name).write_text(text)
    verdicts = entries(toys, ".json")
    toys.rows("check", *compilers)
    assert len(entries(toys, ".o") - before) == 1
    assert entries(toys, ".json") == verdicts  # nothing refers to the table, so the machine code is the same


def test_identical_code_is_timed_once(toys):
    toys.add("one")
    toys.add("two")
    one, two = (row for row in toys.rows("run") if row["metric"] == "cycles")
    assert (one["code"], one["cycles"], one["low"]) == (two["code"], two["cycles"], two["low"])


def test_shipped_headers_are_replaced_and_subroutines_linked(toys):
    caller = """#include "crypto_hash_sha512.h"
#include "crypto_verify_32.h"
int absorb, equal, reply; /* names that the driver uses too */
__attribute__((constructor)) static void hash(void) {
    unsigned char digest[crypto_hash_sha512_BYTES];
    crypto_hash_sha512(digest, (const unsigned char *)"abc", 3);
    if (digest[0] != 0xdd || crypto_verify_32(digest, digest + 1) != -1) __builtin_trap();
}
"""
    toys.add(
        "ref",
        files={"fault.h": caller, "crypto_scalarmult.h": "#error", "stray.c": "int main() { return 1; }"},
    )
    (row,) = toys.rows("check")
    assert "crypto_hash/sha512/" in row["subroutines"]


@pytest.mark.skipif(not shutil.which("c++"), reason="needs a C++ compiler")
@pytest.mark.full
def test_cxx(toys):
    directory = toys.add("ref", operation="dh")
    (directory / "dh.c").rename(directory / "dh.cpp")
    assert toys.rows("check")[0]["status"] == "ok"


def test_a_configured_compiler_may_be_missing_but_a_typed_one_may_not(toys):
    toys.add("ref")
    toys.config.write_text('compilers = ["no-such-cc -O2", "cc -O2"]')
    assert [row["compiler"] for row in toys.rows("check")] == ["cc -O2"]
    assert "no-such-cc is not installed" in toys.refusal(
        "check", "--compiler", "no-such-cc", "--compiler", "cc"
    )
    assert "does not work" in toys.refusal("check", "--compiler", "cc -fno-such-flag")


def test_the_measuring_half_needs_only_the_standard_library():
    script = "import sys; old = set(sys.modules); import curvebench.pipeline; print(*set(sys.modules) - old)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {name.partition(".")[0] for name in loaded.split()} - sys.stdlib_module_names == {"curvebench"}


def test_the_reason_is_the_error_and_not_a_line_that_mentions_one(toys):
    source = "void on_error(void) {\n int error;\n error: ;\n}\nint f(void) { return missing; }\n"
    toys.add("ref", files={"errors.c": source})
    (row,) = toys.rows("check", status=1)
    assert row["reason"].startswith("does not compile: errors.c:5:")


def test_a_peer_that_was_built_for_another_cpu_is_skipped(toys, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(toys.directory))
    toys.add("peer", files={"curvebench.toml": '[peer]\nname = "native"\nheader = "stdio.h"\n'})
    (prefix := toys.directory / "curvebench/peers/native").mkdir(parents=True)
    for cpu, reason in ((host.cpu_identity(), None), ("a 486", "native was built for another CPU")):
        (prefix / "cpu").write_text(cpu)
        assert toys.rows("list")[0]["reason"] == reason
