"""Wrong use gets one clear line; output is what it says it is."""

import csv
import io
import json
import sqlite3
from contextlib import closing

import pytest

from curvebench.config import load_config
from curvebench.errors import UserError
from curvebench.results import Measurement, Result, Run
from curvebench.store import Store


def test_mistyped_words_get_near_names(toys):
    toys.add("ref", primitive="glv256")
    assert "Did you mean glv256?" in toys.refusal("run", "glv265")
    assert "Did you mean check" in toys.refusal("chekc")
    assert "--format" in toys.refusal("list", "--formt", "csv")
    assert not toys.db.exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"compiler = []", "unknown key 'compiler'. Did you mean compilers?"),
        (b'compilers = "gcc"', "compilers must be a list of strings"),
        (b"compilers = []", "at least one line"),
        (b"timeout = true", "timeout must be a number"),
        (b"timeout = nan", "timeout must be above 0"),
        (b"message_bytes = [-1]", "message_bytes must hold lengths"),
        (b'yardstick = "curve25519/ref"', "yardstick must be a whole path"),
        (b"timeout 5", "line 1"),
        ("# pasted\ntimeout =\xa05".encode(), r"near 'timeout =\xa05'"),
        (b'timeout = "5"', "timeout must be a number, not '5'"),
        ("timeout = 5".encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_bad_configs(tmp_path, content, message):
    (tmp_path / "bad.toml").write_bytes(content)
    with pytest.raises(UserError, match=r"bad\.toml") as caught:
        load_config(tmp_path / "bad.toml")
    assert message in str(caught.value)


def test_configs_as_people_save_them(tmp_path):
    (tmp_path / "good.toml").write_bytes(b"\xef\xbb\xbftimeout = 5\r\n")
    assert load_config(tmp_path / "good.toml").timeout == 5
    assert len(load_config("supercop").compilers) == 9


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"curvebench.toml": "security = 128"}, "Did you mean security_bits?"),
        ({"vectors.json": "{}"}, "must hold one JSON array"),
        ({"ref/curvebench.toml": 'cpu_features = ["sse4.1"]'}, "feature 'sse4.1'. Did you mean sse4_1?"),
        ({"ref/curvebench.toml": 'cpu_features = ["AVX2", "pclmul"]'}, "Did you mean pclmulqdq?"),
        ({"ref/curvebench.toml": 'cpu_features = ["mulx"]'}, "Did you mean bmi2?"),
        ({"checksumbig": "abc"}, "64 hexadecimal digits"),
        ({"curvebench.toml": 'vectors = "v"', "v": '[{"name": "x"}]'}, "vector 1: add the key function"),
    ],
)
def test_bad_primitive_files(toys, files, message):
    toys.add("ref")
    toys.describe(files)
    assert message in toys.refusal("check")


def test_databases_that_are_not_ours_are_left_alone(toys):
    toys.add("ref")
    assert "`curvebench run`" in toys.refusal("report")
    with Store(toys.db) as store, store.transaction() as database:
        database.execute("PRAGMA user_version = 99")
    before = toys.db.read_bytes()
    assert "newer curvebench" in toys.refusal("run")
    assert toys.db.read_bytes() == before
    toys.db.write_text("Some notes of mine. " * 20)
    assert "not a database" in toys.refusal("report")
    toys.db.unlink()
    with closing(sqlite3.connect(toys.db)) as other:
        other.execute("CREATE TABLE recipes (name)")
    assert "not a curvebench database" in toys.refusal("run")


def store_run(toys, day, host, cycles, implementation="ref", counter="rdpmc"):
    figure = Measurement("cycles", None, cycles, cycles - 1, cycles + 1, counter, 9, "precision")
    result = Result("crypto_dh", "toy", implementation, "cc", measurements=[figure])
    with Store(toys.db) as store:
        store.save(Run(f"{day}{host}", f"2027-01-0{day}", host, {}), [result])


def test_report_shows_the_latest_for_each_host_and_keeps_counters_apart(toys):
    store_run(toys, 2, "a", 200)
    store_run(toys, 1, "a", 100)
    store_run(toys, 1, "b", 300)
    store_run(toys, 3, "b", 400, "other", "tsc")
    assert sorted(row["cycles"] for row in toys.rows("report")) == [200, 300, 400]
    assert [row["cycles"] for row in toys.rows("report", "other")] == [400]
    table = toys.call("report").stdout
    assert table.count("crypto_dh: ") == 3
    assert "NOT core cycles" in table


def test_names_stay_text(toys):
    store_run(toys, 1, "host", 100, '=1+1,"\x1b[2J')
    (row,) = csv.DictReader(io.StringIO(toys.call("report", "--format", "csv").stdout))
    assert (row["implementation"], row["cycles"]) == ("'=1+1,\"\x1b[2J", "100.0")
    assert '=1+1,"\\x1b[2J' in toys.call("report").stdout


def test_output_files(toys):
    toys.add("ref")
    assert toys.call("list", "-o", toys.directory / "out.json").stdout == ""
    assert json.loads((toys.directory / "out.json").read_text())[0]["implementation"] == "ref"
    assert "no directory" in toys.refusal("run", "-o", toys.directory / "absent/out.json")


def test_doctor(toys):
    toys.add("ref")
    topics = {row["topic"] for row in toys.rows("doctor")}
    assert topics >= {
        "counter",
        "contention",
        "turbo",
        "governor",
        "SMT",
        "cores",
        "load",
        "valgrind",
        "compiler",
    }
    problems = [
        row for row in toys.rows("doctor", "--compiler", "absent-cc", status=2) if row["status"] == "problem"
    ]
    assert "absent-cc is not installed" in problems[0]["finding"]


def test_output_never_replaces_a_database(toys):
    toys.add("ref")
    with Store(toys.db):
        pass
    before = toys.db.read_bytes()
    assert "results would be lost" in toys.refusal("list", "-o", toys.db)
    assert toys.db.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("check", "--timeout", "nan"), "not a number above 0"),
        (("check", "--compiler", "cc -E"), "it makes no program"),
        (("list", ""), "A pattern is whole parts"),
        (("export", "toy", "-o", "toy.zip"), "name it toy.tar.gz"),
    ],
)
def test_senseless_arguments(toys, arguments, message):
    toys.add("ref")
    assert message in toys.refusal(*arguments, cwd=toys.directory)


@pytest.mark.parametrize("name", ["checksumbig", "curvebench.toml"])
def test_a_broken_link_drops_no_check(toys, name):
    (toys.add("ref").parent / name).symlink_to("moved")
    assert f"{name}, a link to moved" in toys.refusal("check")


def test_a_name_that_is_not_utf8_is_refused_before_any_work(toys):
    toys.add("caf\udce9")
    assert "is not UTF-8. Rename it" in toys.refusal("run")


def test_a_missing_size_or_function_is_named_as_its_author_would_write_it(toys):
    toys.add("sizeless", files={"api.h": "#define CRYPTO_BYTES 32\n"})
    toys.add("empty", files={"scalarmult.c": ""})
    empty, sizeless = (row["reason"] for row in toys.rows("check", status=1))
    assert "crypto_scalarmult" in empty
    assert "CRYPTO_SCALARBYTES" in sizeless


def test_a_replaced_file_keeps_its_permissions(toys):
    toys.add("ref")
    output = toys.directory / "private.csv"
    output.touch(0o600)
    toys.call("list", "-o", output)
    assert "ref" in output.read_text()
    assert output.stat().st_mode & 0o777 == 0o600
