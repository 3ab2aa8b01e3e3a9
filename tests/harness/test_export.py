"""From `new` through `checksum` to `export`, with a faulty specimen for each rule of a submission."""

import os
import subprocess
import tarfile

import pytest
from toy_tree import COMMAND, SPECIMENS, on_x86

from curvebench.operations import operation_names

ASSEMBLY_END = '\n.section .note.GNU-stack,"",%progbits\n'


def build(toys, command, *more):
    return toys.call(command, "--cache", toys.cache, "--config", toys.config, *more)


def export(toys, *more, status=0):
    """The messages, and the files of the tarball if there is one."""
    output = toys.directory / "out.tar.gz"
    output.unlink(missing_ok=True)
    finished = build(toys, "export", "-o", output, *more)
    assert (finished.returncode, output.exists()) == (status, status == 0), finished.stderr
    if status:
        return finished.stderr, None
    with tarfile.open(output) as archive:
        assert all(member.isfile() or member.isdir() for member in archive)
        return finished.stderr, {m.name: archive.extractfile(m).read() for m in archive if m.isfile()}


def names_in(files, directory):
    return {name.removeprefix(directory) for name in files if name.startswith(directory)}


def test_each_skeleton_compiles_and_gets_no_pass_until_it_is_written(toys):
    for operation in operation_names():
        assert toys.call("new", f"{operation}/mine/me/ref").returncode == 0
    reasons = [row["reason"] for row in toys.rows("check", status=1)]
    assert len(reasons) == len(operation_names())
    assert all("returns -1 for valid inputs" in reason for reason in reasons)


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("crypto_dh/toy", "all three parts"),
        ("dh/toy/ref", "crypto_dh"),
        ("crypto_dh/My_Curve/ref", "lowercase"),
        ("crypto_dh/toy/../../x", "only ASCII"),
        ("crypto_dh/toy/ref", "exists already"),
    ],
)
def test_new_refuses_a_bad_path(toys, path, message):
    toys.add("ref", operation="dh")
    assert message in toys.refusal("new", path)


def test_new_starts_a_tree_in_the_current_directory_and_copies_known_sizes(toys):
    subprocess.run(
        [*COMMAND, "new", "crypto_dh/toy/ref"], cwd=toys.directory, check=True, capture_output=True
    )
    assert (toys.directory / "crypto_dh/toy/ref/dh.c").exists()
    ref = toys.add("ref", operation="dh")
    toys.call("new", "crypto_dh/toy/fast")
    assert (ref.with_name("fast") / "api.h").read_text() == (ref / "api.h").read_text()


def test_checksums_are_written_once_and_only_if_all_builds_agree(toys):
    primitive = toys.add("ref", operation="dh").parent
    other = toys.add("other", operation="dh")
    (other / "dh.c").write_text((SPECIMENS / "dh.c").read_text().replace("pk[i] + sk[i]", "pk[i] ^ sk[i]"))
    assert build(toys, "checksum").returncode == 1
    assert not list(primitive.glob("checksum*"))
    assert build(toys, "checksum", "ref").returncode == 0
    assert build(toys, "checksum", "other").returncode == 0
    assert {row["implementation"]: row["verified"] for row in toys.rows("check", status=1)} == {
        "ref": "checksum",
        "other": "none",
    }


def test_code_with_randomness_of_its_own_gets_no_checksum(toys):
    """SUPERCOP seeds random() with the process id, so it would never see the same one again."""
    ref = toys.add("ref", operation="dh", files={"fault.h": "#include <stdlib.h>\n"})
    text = (ref / "dh.c").read_text()
    (ref / "dh.c").write_text(text.replace("randombytes(sk, 8);", "memset(sk, random(), 8);"))
    finished = build(toys, "checksum")
    assert (finished.returncode, list(ref.parent.glob("checksum*"))) == (1, [])
    assert "randomness or state of its own" in finished.stdout


def test_a_tarball_holds_what_the_build_uses_and_is_reproducible(toys):
    clutter = {"Makefile": "", "notes.h": "", "crypto_dh.h": "", "curvebench.toml": "", "LICENSE": "free\n"}
    ref = toys.add("ref", operation="dh", claim=True, files=clutter | {"implementors": "Someone\n"})
    (ref / "fault.h").rename(toys.root / "shared.h")
    (ref / "fault.h").symlink_to(toys.root / "shared.h")
    (ref.parent / "description").write_text("A toy\n")
    toys.add("peer", operation="dh", files={"curvebench.toml": '[peer]\nname = "libc"\nheader = "stdio.h"'})
    toys.add("vax", operation="dh", files={"architectures": "vax"})
    notes, files = export(toys, "toy")
    assert names_in(files, "crypto_dh/toy/") == {"checksumsmall", "checksumbig", "description"} | {
        f"ref/{name}"
        for name in (
            "api.h",
            "dh.c",
            "fault.h",
            "goal-constbranch",
            "goal-constindex",
            "implementors",
            "LICENSE",
        )
    }
    assert files["crypto_dh/toy/checksumbig"].decode() == toys.rows("check", "ref")[0]["checksumbig"] + "\n"
    assert all(words in notes for words in ("peer is left out", "vax is left out", "no file designers"))
    first = (toys.directory / "out.tar.gz").read_bytes()
    os.utime(ref / "dh.c", (1, 1))
    (ref / "dh.c").chmod(0o700)
    export(toys, "toy")
    assert (toys.directory / "out.tar.gz").read_bytes() == first


def test_files_from_windows_are_shipped_as_supercop_needs_them(toys):
    ref = toys.add("ref", operation="dh")
    build(toys, "checksum")
    _, clean = export(toys, "toy")
    for path in (*ref.iterdir(), *ref.parent.glob("checksum*")):
        text = path.read_text().upper() if "checksum" in path.name else path.read_text()
        path.write_text(
            text.replace("#define CRYPTO", "#define\tCRYPTO").rstrip(), "utf-8-sig", newline="\r\n"
        )
    assert export(toys, "toy")[1] == clean


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"x.c": "int helper(void) { return 1; }"}, "x.c defines the global helper"),
        (
            {"x.c": '#include <stdio.h>\nvoid CRYPTO_NAMESPACE(f)(int x) { printf("%d", x); }'},
            "prints (printf)",
        ),
        (
            {"x.c": "#include <stdlib.h>\nint CRYPTO_NAMESPACE(f)(void) { return rand(); }"},
            "randombytes (rand)",
        ),
        ({"x.S": ".text\n"}, "x.S makes the stack executable"),
        ({"x.S": '.section .note.GNU-stack,"x",%progbits\n'}, "x.S makes the stack executable"),
        ({"dh.S": ASSEMBLY_END}, "both become dh.o"),
        ({"try.c": ""}, "try.c of its own"),
        ({"a b.c": ""}, "cannot handle the file name"),
        (
            {"x.c": '#include "crypto_my_field.h"\n', "crypto_my_field.h": ""},
            "for a subroutine that it lacks",
        ),
        ({"fault.h": "#define ONE_SIDED\n"}, "secrets differ"),
    ],
)
def test_a_breach_stops_the_export(toys, files, message):
    toys.add("ref", operation="dh", claim=True, files=files)
    assert message in export(toys, "toy", "--no-constant-time", status=1)[0]


def test_names_must_suit_ebacs(toys):
    for name, primitive in (("a-b", "toy"), ("a/b", "toy"), ("ref", "Toy_2")):
        toys.add(name, operation="dh", primitive=primitive)
    faults, _ = export(toys, "crypto_dh", status=1)
    assert "same names" in faults
    assert "only lowercase" in faults


def test_no_name_lands_on_one_of_supercops_own(toys):
    toys.add("ref", operation="dh", primitive="kummer")
    assert "crypto_dh/kummer/curvebench/ref/dh.c" in export(toys, "kummer")[1]
    assert "crypto_dh/kummer/smith/ref/dh.c" in export(toys, "kummer", "--prefix", "smith")[1]


@on_x86
def test_goal_files_need_a_pass(toys):
    ref = toys.add("ref", operation="dh", claim=True)
    goal = "crypto_dh/toy/ref/goal-constindex"
    assert goal not in export(toys, "toy", "--no-constant-time")[1]
    assert goal in export(toys, "toy", "--no-constant-time", "--keep-unchecked-goals")[1]
    lookup = "static volatile unsigned char zeros[256]; s[i] = pk[i] + sk[i] + zeros[sk[i]];"
    (ref / "dh.c").write_text((ref / "dh.c").read_text().replace("s[i] = pk[i] + sk[i];", lookup))
    assert "depends on a secret" in export(toys, "toy", "--keep-unchecked-goals", status=1)[0]


def test_a_subroutine_comes_along_unless_supercop_has_it(toys):
    toys.add("ref", primitive="mine")
    toys.add("ref", primitive="nistp256")
    includes = "".join(f'#include "crypto_scalarmult_{name}.h"\n' for name in ("mine", "nistp256"))
    toys.add("ref", operation="dh", files={"fault.h": includes + '#include "crypto_hash_sha512.h"\n'})
    _, files = export(toys, "crypto_dh")
    assert {name.split("/")[1] for name in files} == {"toy", "mine"}
    assert {"used", "checksumbig", "ref/scalarmult.c"} < names_in(files, "crypto_scalarmult/mine/")
