"""Documents as one HTML page that needs no other file and no network."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from curvebench_reports.document import Document, Table, plain


def _base64(data: bytes) -> str:
    return b64encode(data).decode()


def _body(block: Table) -> str:
    """Escaped here, since a template takes several times as long for each cell."""
    openings = ['<td class="n">' if is_numeric else "<td>" for is_numeric in block.numeric]
    return "".join(f"<tr>{''.join(map(str.__add__, openings, map(escape, line)))}\n" for line in block.lines)


def as_html(document: Document) -> str:
    template, style, script = (
        files(__name__).joinpath(f"page.{suffix}").read_text("utf-8") for suffix in ("html", "css", "js")
    )
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"plain": plain, "base64": _base64, "body": _body}
    return environment.from_string(template).render(
        blocks=[(type(block).__name__, block) for block in document],
        style=style,
        script=script,
        script_hash=_base64(sha256(script.encode()).digest()),
    )
