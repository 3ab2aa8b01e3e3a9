"""git's own checkout is the oracle."""

import pytest
from toy_repository import git

from curvebench.build.sources import files_under
from curvebench.errors import UserError
from curvebench.gate import snapshot
from curvebench.gate.repository import Repository


def put(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        if content.startswith("->"):
            (root / name).symlink_to(content[2:])
        else:
            (root / name).write_text(content)


def read(repo, *patterns):
    return snapshot.read_snapshot(Repository(repo.root), "HEAD", "", patterns)


def contents(directory):
    return {name: path.read_bytes() for name, path in files_under(directory).items()}


@pytest.fixture
def linked(repo):
    put(repo.directory, {"outside.h": "outside"})
    files = {
        "crypto_dh/p/i/api.h": '#include "crypto_verify_toy.h"',
        "crypto_dh/p/i/naïve name.c": "->../../../shared/first",
        "crypto_dh/p/i/through.h": "->../../../alias/deep.h",
        "crypto_dh/p/i/absolute.h": f"->{repo.root}/shared/absolute.h",
        "crypto_dh/p/i/outside.h": "->../../../../outside.h",
        "crypto_dh/p/i/dangling.h": "->nowhere",
        "crypto_dh/p/curvebench.toml": 'vectors = "../../data/p.json"',
        "crypto_dh/q/i/api.h": "",
        "crypto_verify/toy/ref/api.h": "",
        "crypto_verify/unused/ref/api.h": "",
        "shared/first": "->second",
        "shared/second": "two links away",
        "shared/absolute.h": "absolute",
        "alias": "->real",
        "real/deep.h": "deep",
        "data/p.json": "[]",
        "README": "",
        ".gitattributes": "* export-ignore\n",
        ".gitignore": "ignored.c\n",
    }
    put(repo.root, files)
    repo.commit()
    return repo


def test_a_snapshot_has_what_a_build_can_reach_and_no_more(linked, tmp_path):
    expected = contents(linked.root / "crypto_dh")
    (linked.root / "shared/absolute.h").write_text("edited since")
    tree = read(linked).write(tmp_path / "copy")
    assert contents(tree / "crypto_dh") == expected
    names = ("crypto_verify/toy/ref/api.h", "data/p.json", "crypto_verify/unused", "README")
    assert [(tree / name).exists() for name in names] == [True, True, False, False]


@pytest.mark.parametrize(
    ("name", "matters"),
    [
        ("README", False),
        ("shared/unrelated", False),
        ("shared/second", True),
        ("real/deep.h", True),
        ("crypto_dh/p/i/ignored.c", True),
        ("crypto_dh/p/i/nowhere", True),
        ("crypto_verify/toy/fast/api.h", True),
        ("crypto_sign/p/i/api.h", True),
    ],
)
def test_the_working_tree_is_compared_by_content(linked, name, matters):
    put(linked.root, {name: "edited"})
    assert read(linked).equals_working_tree() != matters


def test_only_the_matching_primitives_of_a_large_tree_are_read(linked, monkeypatch):
    monkeypatch.setattr(snapshot, "LARGE_TREE", 1)
    assert list(read(linked, "q/i").files) == ["crypto_dh/q/i/api.h"]
    assert read(linked, "q*").equals_working_tree()
    put(linked.root, {"crypto_dh/q2/i/api.h": "", "crypto_dh/r/by/q3": "->../../../x", "x/api.h": ""})
    assert not read(linked, "q*").equals_working_tree()
    linked.commit()
    assert set(read(linked, "q*").files) == {"crypto_dh/q/i/api.h", "crypto_dh/q2/i/api.h", "x/api.h"}


def test_a_submodule_is_read_at_its_recorded_commit(repo, tmp_path):
    library = repo.directory / "library"
    put(library, {"field.h": "recorded"})
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(library, *words)
    repo.git("submodule", "add", library, "vendor")
    put(repo.root, {"crypto_dh/p/i/api.h": "->../../../vendor/field.h"})
    repo.commit()
    put(repo.root, {"vendor/field.h": "edited"})
    assert (read(repo).write(tmp_path / "copy") / "crypto_dh/p/i/api.h").read_text() == "recorded"
    repo.git("submodule", "deinit", "--force", "vendor")
    with pytest.raises(UserError, match="git submodule update"):
        read(repo)


def test_a_range_starts_with_the_commit_that_it_builds_on(repo):
    hashes = [repo.commit(f"Commit {n}") for n in range(4)]
    line = Repository(repo.root).line
    assert [commit.hash for commit in line("HEAD~2..")] == hashes[1:]
    assert [commit.hash for commit in line("main")] == hashes
    assert [commit.subject for commit in line("HEAD..HEAD")] == ["Commit 3"]
    for wrong, message in (("HEAD..HEAD~1", "not an ancestor"), ("HEAD~1...HEAD", "two dots")):
        with pytest.raises(UserError, match=message):
            line(wrong)
