"""Trees as SUPERCOP's contributors write them: other operations, libraries, and subroutines of their own."""

import json
import shutil

import pytest
from toy_tree import by_name

from curvebench import catalog
from curvebench.build.dependencies import dependencies
from curvebench.paths import SUPPORT

CLAIM = {"goal-constbranch": "", "goal-constindex": ""}
SHA512_SMALL = "8220572f58bd4730be165c9739d8d4b0fd2e0229dbe01e25b4aed23f00f23b70"
HASH = """#include "crypto_hash.h"
{includes}
int crypto_hash(unsigned char *h, const unsigned char *m, unsigned long long n) {{
    unsigned char sum = 0;
    {body}
    *h = sum;
    return 0;
}}
"""
SUM = "while (n--) sum += m[n];"
BLOCKS = """#include "crypto_hashblocks.h"
int crypto_hashblocks(unsigned char *state, const unsigned char *m, unsigned long long n) {{
    {before}
    while (n--) *state += m[n];
    return 0;
}}
"""
KEM = """#include "crypto_kem.h"
#include "randombytes.h"
int crypto_kem_keypair(unsigned char *pk, unsigned char *sk) {{ randombytes(sk, 1); *pk = *sk; return 0; }}
int crypto_kem_enc(unsigned char *c, unsigned char *k, const unsigned char *pk) {{
    randombytes(k, 1);
    *c = *k + *pk;
    return 0;
}}
int crypto_kem_dec(unsigned char *k, const unsigned char *c, const unsigned char *sk) {{
    *k = *c {sign} *sk;
    return 0;
}}
"""


def put(toys, path, files):
    for name, text in files.items():
        (toys.root / path / name).parent.mkdir(parents=True, exist_ok=True)
        (toys.root / path / name).write_text(text)


def add_hash(toys, path, includes="", body=SUM, source="hash.c", **more):
    code = HASH.format(includes=includes, body=body)
    put(toys, f"crypto_hash/{path}", {"api.h": "#define CRYPTO_BYTES 1\n", source: code, **more})


def add_blocks(toys, name, before="", files=CLAIM):
    api = "#define CRYPTO_STATEBYTES 1\n#define CRYPTO_BLOCKBYTES 1\n"
    put(toys, f"crypto_hashblocks/sum/{name}", {"api.h": api, "b.c": BLOCKS.format(before=before), **files})


def add_caller(toys, name, header="crypto_hashblocks_sum", **more):
    add_hash(toys, f"sum/{name}", f'#include "{header}.h"', f"{header}(&sum, m, n);", **more)


def test_the_hash_test_gives_the_official_checksums_of_sha512(toys):
    shutil.copytree(SUPPORT / "crypto_hash", toys.root / "crypto_hash")
    (row,) = toys.rows("check", "ref")
    assert (row["verified"], row["checksumsmall"], row["constant_time"]) == ("checksum", SHA512_SMALL, "pass")


def test_a_kem_is_checked_and_timed(toys):
    sizes = ("BYTES", "PUBLICKEYBYTES", "SECRETKEYBYTES", "CIPHERTEXTBYTES")
    api = "".join(f"#define CRYPTO_{size} 1\n" for size in sizes)
    for name, sign in (("right", "-"), ("wrong", "+")):
        put(toys, f"crypto_kem/toy/{name}", {"api.h": api, "kem.c": KEM.format(sign=sign)})
    rows = toys.rows("run", status=1)
    assert [row["metric"] for row in rows if row["status"] == "ok"] == [
        "enc_cycles",
        "dec_cycles",
        "keypair_cycles",
    ]
    assert "not the key that was encapsulated" in by_name(rows)["wrong"]["reason"]
    vector = {"name": "x", "function": "crypto_kem_enc", "inputs": ["00"], "output": "00", "returns": 0}
    put(toys, "crypto_kem/toy", {"curvebench.toml": 'vectors = "v.json"', "v.json": json.dumps([vector])})
    assert "function must be crypto_kem_dec" in toys.refusal("check")


def test_the_subroutine_is_the_fastest_of_those_that_work(toys):
    slowly = "for (volatile int i = 0; i < {}; i++) {{}}".format
    add_blocks(toys, "ref", slowly(3000000))
    add_blocks(toys, "some/one", slowly(30000))
    add_blocks(toys, "wrong", "return 0;")
    add_blocks(toys, "crashes", "*(volatile int *)0 = 0;")
    add_blocks(toys, "broken", "not C")
    add_blocks(toys, "elsewhere", files=CLAIM | {"architectures": "vax\n"})
    add_blocks(toys, "unclaimed", files={})
    add_caller(toys, "secret", **CLAIM)
    add_caller(toys, "public", "crypto_hashblocks_sum_publicinputs", **CLAIM)
    add_caller(toys, "careless")
    rows = toys.rows("check", "--no-constant-time")
    assert {row["implementation"]: (row["verified"], row["subroutines"]) for row in rows} == {
        "secret": ("majority", "crypto_hashblocks/sum/some/one"),
        "public": ("majority", "crypto_hashblocks/sum/unclaimed"),
        "careless": ("majority", "crypto_hashblocks/sum/unclaimed"),
    }


def test_a_claim_does_not_cover_a_subroutine_that_makes_none(toys):
    add_blocks(toys, "ref", files={})
    add_caller(toys, "ref", **CLAIM)
    assert toys.rows("check")[0]["constant_time"] == "unclaimed"


def test_subroutines_of_subroutines_are_linked_and_travel_with_a_sweep(toys):
    add_blocks(toys, "ref")
    add_caller(toys, "ref")
    add_hash(toys, "outer/ref", '#include "crypto_hash_sum.h"\n#include "old.h"', "OLD(&sum, m, n);")
    put(toys, "include", {"old.h": "#define OLD crypto_hash_sum\n", "unused.h": ""})
    assert toys.rows("check", "outer")[0]["subroutines"] == "crypto_hash/sum/ref crypto_hashblocks/sum/ref"
    called, headers = dependencies(catalog.choose(toys.root, ["outer"]))
    assert [primitive.path for primitive in called] == ["crypto_hash/sum", "crypto_hashblocks/sum"]
    assert headers == {toys.root / "include/old.h"}


def test_system_libraries_and_cxx_are_linked_and_shipped_headers_replaced(toys):
    gmp = "mpz_t z; mpz_init(z); while (n--) mpz_add_ui(z, z, m[n]); sum = mpz_get_ui(z); mpz_clear(z);"
    add_hash(toys, "sum/gmp", "#include <gmp.h>", gmp)
    add_hash(toys, "sum/openssl", "#include <openssl/crypto.h>", f"sum = CRYPTO_memcmp(m, m, n); {SUM}")
    add_hash(
        toys, "sum/cxx", "#include <vector>", "for (auto x : std::vector<char>(m, m + n)) sum += x;", "h.cpp"
    )
    add_hash(toys, "sum/shipped", **{"crypto_hash.h": "#error the generated header must replace this one\n"})
    rows = [row for row in toys.rows("check") if "is not installed" not in (row["reason"] or "")]
    assert {row["verified"] for row in rows} == {"majority"}


@pytest.mark.parametrize(
    ("include", "status", "reason"),
    [
        ("libkeccak.a.headers/KeccakSponge.h", "skipped", "needs XKCP"),
        ("s2n-bignum.h", "skipped", "needs s2n-bignum"),
        ("crypto_stream_absent.h", "skipped", "calls crypto_stream/absent"),
        ("forgotten.h", "failed", "forgotten.h"),
    ],
)
def test_a_missing_library_is_a_skip_and_a_missing_file_a_failure(toys, include, status, reason):
    add_hash(toys, "sum/ref", f'#include "{include}"')
    put(toys, "include", {"s2n-bignum.h": "/* the release has the header, but the library is not built */"})
    (row,) = toys.rows("check", status=2 if status == "skipped" else 1)
    assert row["status"] == status
    assert reason in row["reason"]


def test_the_sticky_bit_switches_off_all_but_a_directory_in_between(toys):
    for path in ("off/ref", "on/off", "on/between/ref", "on/ref"):
        add_hash(toys, path)
    (toys.root / "crypto_hash/on/link").symlink_to("ref")
    for path in ("off", "on/off", "on/between"):
        (toys.root / "crypto_hash" / path).chmod(0o1755)
    assert [row["implementation"] for row in toys.rows("list")] == ["between/ref", "link", "ref"]
