"""`make generate` links exactly what is used, and its check notices every kind of difference."""

import shutil

from curvebench_scripts.paths import ROOT
from curvebench_scripts.tree import write
from curvebench_scripts.tree.sources import Sources, c_source, implementation, shared
from curvebench_scripts.tree.write import differences, update, with_repeats_linked


def test_only_included_headers_are_linked():
    sources = (
        shared("invert.c", divstep="divstep/portable.h")
        | c_source("parameters.h", [])
        | c_source("unused.h", [])
    )
    assert set(sources.resolved()) == {"invert.c", "divstep.h", "field.h", "word.h", "parameters.h"}


def test_a_long_text_is_stored_once():
    linked = with_repeats_linked(
        {"a/table.h": "x" * 999, "b/table.h": "x" * 999, "a/api.h": "y", "b/api.h": "y"}
    )
    assert linked[ROOT / "b/table.h"] == ROOT / "a/table.h"
    assert linked[ROOT / "b/api.h"] == "y"


def test_differences_are_found_and_mended(tmp_path):
    folder = tmp_path / "ref"
    files = {folder / name: "text" for name in ("same", "edited", "deleted")} | {
        folder / "link": folder / "same"
    }
    for path, content in files.items():
        update(path, content)
    assert not list(differences(files, {folder}))

    (folder / "edited").write_text("other text")
    (folder / "deleted").unlink()
    (folder / "stray").touch()
    update(folder / "link", "text")
    changed = list(differences(files, {folder}))
    assert {path.name for path in changed} == {"edited", "deleted", "stray", "link"}
    for path in changed:
        update(path, files.get(path))
    assert not list(differences(files, {folder}))


def test_a_copy_of_a_generated_directory_is_not_ours_to_remove(tmp_path, monkeypatch):
    monkeypatch.setattr(write, "ROOT", tmp_path)
    files = with_repeats_linked(implementation("crypto_dh/curve/ref", Sources(), {}))
    for path, content in write.with_directories_marked(files).items():
        update(path, content)
    ours = tmp_path / "crypto_dh/curve/ref"
    for name in ("re", "ref2"):
        shutil.copytree(ours, ours.with_name(name))
    assert write.generated_directories() == {ours}
