"""Text stays text in every format, and each plot makes a valid file."""

import csv
import io
import json
import re
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree as ET

import pytest
from made_up import HOSTILE, build, failed, report, save, save_fleet, save_hostile
from markdown_it import MarkdownIt

from curvebench_reports.views import PLOTS, VIEWS


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("hostile") / "results.sqlite"
    save_hostile(path)
    return path


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], set()
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.add(data.strip())


def test_json_and_csv(db):
    assert {row["primitive"] for row in json.loads(report(db, "--format", "json").stdout)} >= set(HOSTILE)
    reasons = {row["reason"] for row in csv.DictReader(io.StringIO(report(db, "--format", "csv").stdout))}
    assert reasons == {"", "'=1+1", *HOSTILE} - {"=1+1"}


@pytest.mark.parametrize("view", ["ranking", "hosts"])
def test_markdown_and_html(db, view):
    markdown = report(db, "--view", view, "--format", "markdown").stdout
    rendered = Parsed(
        re.sub("</?code>", "", MarkdownIt().enable(["table", "strikethrough"]).render(markdown))
    )
    assert set(rendered.tags) <= {"h2", "h3", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}
    page = Parsed(report(db, "--view", view, "--format", "html").stdout)
    assert page.tags.count("script") == 1
    assert rendered.texts & page.texts >= set(HOSTILE)


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("plot", PLOTS)
def test_svg(db, plot):
    svg = ET.fromstring(report(db, "--plot", plot, "--host", HOSTILE[0], "--format", "svg").stdout_bytes)
    assert not svg.findall(".//{*}script")
    text = "\n".join(svg.itertext())
    assert all(name in text for name in (["$\\x$", "+20.0%"] if plot == "history" else HOSTILE))


def test_pdf_has_a_page_for_each_panel_and_png_is_one_image(tmp_path):
    save(tmp_path / "db", "a", [build("strong", 200), build("weak", 100, security_bits=75)])
    for name in ("plot.pdf", "plot.png", "plot.svg"):
        report(tmp_path / "db", "-o", tmp_path / name)
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "plot.pdf").read_bytes())) == 2
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert "weak (75-bit) / asm" in (tmp_path / "plot.svg").read_text()


def pdflatex(path):
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", path.name]
    log = subprocess.run(
        command, cwd=path.parent, capture_output=True, text=True, errors="replace", check=False
    )
    assert log.returncode == 0, log.stdout
    assert "Missing character" not in path.with_suffix(".log").read_text(errors="replace")
    return log.stdout


@pytest.mark.full
def test_latex_compiles_alone_and_inside_a_paper(db, tmp_path):
    for view in VIEWS:
        report(db, "--view", view, "--baseline", HOSTILE[3], "-o", tmp_path / f"{view}.tex")
    assert r"\_a\_ \& b \% \#c" in (tmp_path / "ranking.tex").read_text()
    pdflatex(tmp_path / "ranking.tex")
    inputs = "".join(f"\\input{{{view}}}" for view in VIEWS)
    paper = rf"\documentclass{{article}}\usepackage{{booktabs,graphicx}}\begin{{document}}{inputs}\typeout{{THE END}}"
    (tmp_path / "paper.tex").write_text(rf"{paper}\end{{document}}")
    assert "THE END" in pdflatex(tmp_path / "paper.tex")


@pytest.mark.full
def test_latex_tables_fit_the_page(tmp_path):
    save_fleet(tmp_path / "db", 2, 20)
    every_character = " ".join(map(chr, range(0x180)))
    save(
        tmp_path / "db",
        "big",
        [*(build(f"p{n}", 1000 + n) for n in range(100)), failed("p", every_character)],
    )
    report(tmp_path / "db", "--view", "hosts", "-o", tmp_path / "hosts.tex")
    assert "Overfull" not in pdflatex(tmp_path / "hosts.tex")
