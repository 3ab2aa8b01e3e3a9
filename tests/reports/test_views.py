"""What the views compare, and what they keep apart."""

import itertools
import json
import subprocess
import sys

import pytest
from made_up import build, failed, report, save, save_history
from markdown_it import MarkdownIt

from curvebench.errors import UserError
from curvebench.store import Store


@pytest.fixture
def db(tmp_path):
    path = tmp_path / "results.sqlite"
    results = [
        build("fast", 100),
        build("fast", 110, compiler="clang"),
        build("fast", 300, "ref"),
        build("fast", 50, "vartime", timing="unclaimed"),
        build("slow", 400, security_bits=123),
        build("slow", 20, "leaky", timing="fail", security_bits=123),
        build("slow", 200, "lib", timing="unclaimed", peer="lib", security_bits=123),
        build("tiny", 10, security_bits=75),
        build("foreign", 5, security_bits=None, vectors_refused=0),
        failed("slow", "crashes"),
        failed("slow", "needs avx512f", "wide", "skipped"),
    ]
    save(path, "a", results)
    save(path, "b", [build("fast", 150), build("tiny", 15, security_bits=None)])
    save(path, "b", [build("slow", 900, counter="tsc")])
    return path


def tables(db, *arguments):
    """The lines of each Markdown table, by its title."""
    found, title, cells = {}, "", []
    tokens = MarkdownIt().enable("table").parse(report(db, "--format", "markdown", *arguments).stdout)
    for token, following in itertools.pairwise(tokens):
        text = "".join(child.content for child in following.children or ())
        if token.type == "heading_open":
            title = text
        elif token.type in ("th_open", "td_open"):
            cells[-1].append(text)
        elif token.type == "tr_open":
            cells.append([])
        elif token.type == "tbody_close":
            found[title], title, cells = (
                [dict(zip(cells[0], line, strict=True)) for line in cells[1:]],
                "",
                [],
            )
    return found


def pick(lines, *columns):
    return [tuple(line[column] for column in columns) for line in lines]


def test_like_is_ranked_with_like(db):
    found = tables(db, "--view", "best", "--host", "a")
    assert {title: pick(lines, "primitive", "implementation") for title, lines in found.items() if title} == {
        "crypto_dh: constant time": [("fast", "asm"), ("slow", "lib"), ("slow", "asm")],
        "crypto_dh: variable time, or no claim": [("slow", "leaky"), ("fast", "vartime"), ("slow", "lib")],
        "crypto_dh: constant time; security level not stated": [("foreign", "asm")],
        "crypto_dh: constant time; below 128-bit security": [("tiny (75-bit)", "asm")],
    }
    assert pick(
        found["crypto_dh: constant time"], "#", "bits", "keys", "code", "tables", "refused", "timing"
    ) == [
        ("1", "125", "32/64", "12,345", "678", "7", "pass"),
        ("", "123", "32/64", "", "", "7", "peer"),
        ("2", "123", "32/64", "12,345", "678", "7", "pass"),
    ]
    assert pick(found[""], "status", "reason") == [("failed", "crashes"), ("skipped", "needs avx512f")]


@pytest.mark.parametrize(
    ("view", "figures"), [("best", ["100"]), ("ranking", ["100", "300"]), ("builds", ["100", "110", "300"])]
)
def test_depths(db, view, figures):
    found = tables(db, "fast", "--view", view, "--host", "a", "--constant-time-only")
    assert [line["cycles"] for lines in found.values() for line in lines] == figures


def test_hidden_columns(db):
    (lines,) = tables(db, "tiny", "--host", "a", "--hide", "#, co*,tables,±,ver*,[brk]*").values()
    assert lines == [
        {"primitive": "tiny (75-bit)", "implementation": "asm", "cycles": "10", "timing": "pass"}
    ]


def test_hosts_that_count_ticks_have_their_own_table(db):
    found = tables(db, "--view", "hosts")
    assert pick(found["crypto_dh: constant time; cycles, in core cycles"], "primitive", "a", "b (rdpmc)") == [
        ("fast", "100", "150"),
        ("slow, lib (peer)", "200", ""),
        ("slow", "400", ""),
    ]
    ticks = found["crypto_dh: constant time; cycles, in time-stamp ticks, NOT core cycles"]
    assert pick(ticks, "primitive", "b (tsc)") == [("slow", "900")]
    weak = found["crypto_dh: constant time; below 128-bit security; cycles, in core cycles"]
    assert pick(weak, "primitive", "a", "b (rdpmc)") == [("tiny (75-bit)", "10", "15")]


def test_a_ratio_needs_the_same_host_and_counter(db):
    arguments = ("slow/asm", "tiny", "--view", "ratio", "--baseline", "fast")
    rows = json.loads(report(db, *arguments, "--format", "json").stdout)
    assert {(row["host"], row["primitive"]): row["baseline_ratio"] for row in rows} == {
        ("a", "slow"): 4,
        ("a", "tiny"): 0.1,
        ("b", "tiny"): 0.1,
        ("b", "slow"): None,
    }
    text = report(db, *arguments).stdout
    assert "ratio: to crypto_dh/fast/asm" in text
    assert "No ratios for crypto_dh on b" in text


def test_history_follows_parents_and_shows_the_steps(db):
    save_history(db, "a", "fast", [100, 100, 110, None, 99])
    (lines,) = tables(db, "--view", "history").values()
    assert pick(lines, "subject", "figure", "ratio", "verdict") == [
        ("Change 0", "100", "", "baseline"),
        ("Change 2", "110", "1.1000", "slower"),
        ("Change 3", "", "", "broken"),
        ("Change 4", "99", "0.9000", "faster"),
    ]
    assert len(json.loads(report(db, "--view", "history", "--commits", 2, "--format", "json").stdout)) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--view ratio", "--baseline"),
        ("--baseline asm", "one primitive"),
        ("--view history", "curvebench history"),
        ("--host c", "There are 'a', 'b'"),
        ("--metric cycle", "Did you mean cycles"),
        ("--hide tabels", "Did you mean tables"),
        ("--plot hosts", "-o hosts.svg"),
        ("--plot lengths --format svg", "--lengths"),
        ("vartime --constant-time-only", "Leave out"),
    ],
)
def test_wrong_use_says_what_to_do(db, arguments, message):
    with pytest.raises(UserError, match=message):
        report(db, *arguments.split())


def test_an_empty_database_says_what_to_run(tmp_path):
    with Store(tmp_path / "db"), pytest.raises(UserError, match="`curvebench run`"):
        report(tmp_path / "db", "--format", "html")


@pytest.mark.parametrize("arguments", ["--help", "list kummer --format html", "report --help"])
def test_quick_commands_load_no_plotting_library(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "curvebench", *arguments.split()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert " click\n" in imports
    assert not {"pandas", "matplotlib", "numpy"} & set(imports.split())
