"""Which files of a tree go into a submission, and in what form SUPERCOP's scripts need them."""

import codecs
import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from curvebench.build import headers
from curvebench.build.plan import COMPILED, Plan
from curvebench.build.sources import files_under
from curvebench.catalog import MANIFEST, Implementation, Primitive

GOALS = {"goal-constbranch", "goal-constindex"}
_OF_IMPLEMENTATION = re.compile(
    r"api\.h|architectures|implementors|(goal|warning)-[\w-]+|(LICEN[CS]E|COPYING)[\w.-]*"
)
_OF_PRIMITIVE = re.compile(r"checksum(small|big)|description|designers|used|goal-[\w-]+")


@cache
def _release() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("release.toml").read_text())


def supercop_offers(primitive: Primitive) -> bool:
    return primitive.name in _release()["subroutines"].get(primitive.operation.name, ())


def name_is_taken(implementation: Implementation) -> bool:
    """Not in a SUPERCOP tree, where one of that name is an update."""
    taken = _release()["taken"].get(implementation.primitive.path, ())
    return implementation.name in taken and not (implementation.tree / "OPERATIONS").exists()


def _unix_text(content: bytes) -> bytes:
    """A carriage return hides an #include from SUPERCOP, and a byte-order mark breaks a header that it pastes."""
    text = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    return text if text.endswith(b"\n") or not text else text + b"\n"


def implementation_files(plan: Plan) -> dict[str, bytes]:
    """What its compiler may read, less the headers that SUPERCOP writes; and its labels and licence."""
    implementation = plan.implementation
    generated = {f"{implementation.operation.name}.h", *headers.primitive_headers(implementation, b"", "")}
    built = plan.files.keys() | plan.glue.keys()
    files = {}
    for name, path in files_under(implementation.directory).items():
        is_label = bool(_OF_IMPLEMENTATION.fullmatch(name))
        if (is_label or name in built) and name not in (*generated, MANIFEST):
            is_text = is_label or name.endswith((*COMPILED, ".h"))
            files[name] = _unix_text(path.read_bytes()) if is_text else path.read_bytes()
    files["api.h"] = files["api.h"].replace(b"\tCRYPTO_", b" CRYPTO_")
    return files


def primitive_files(primitive: Primitive) -> dict[str, bytes]:
    labels = [path for path in primitive.directory.iterdir() if _OF_PRIMITIVE.fullmatch(path.name)]
    files = {path.name: _unix_text(path.read_bytes()) for path in labels if path.is_file()}
    return files | {f"checksum{size}": f"{value}\n".encode() for size, value in primitive.checksums.items()}
