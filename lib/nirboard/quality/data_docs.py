"""Writes Great Expectations' Data Docs pages so that they read offline.

As rendered, each page loads scripts and styles from six hosts, and a logo whose address names the
context. All of that goes, and one small stylesheet takes its place.
"""

import json
from collections.abc import Sequence
from pathlib import Path

from bs4 import BeautifulSoup
from great_expectations.core import ExpectationSuiteValidationResult
from great_expectations.render.renderer import ValidationResultsPageRenderer
from great_expectations.render.view import DefaultJinjaPageView
from markupsafe import Markup

from nirboard.quality.coverage import Coverage
from nirboard.quality.gate import Gate
from nirboard.quality.history import HISTORY_LINK, keep_coverage
from nirboard.quality.pages import render

_NEEDS_THE_NETWORK = "script, style, link, img, nav, footer, [data-toggle=collapse]"
_STATUS_ICONS = {"fa-check-circle": "✓", "fa-times": "✗", "fa-exclamation-triangle": "!"}


def write_data_docs(
    gate: Gate,
    coverage: Coverage,
    folder: Path,
    *,
    run_id: str,
    simulated: bool,
    faults: Sequence[str] = (),
) -> None:
    """Write one page with every suite's result, and the same results as JSON.

    `faults` explain a refusal further than its checks do.
    """
    view = DefaultJinjaPageView()  # it compiles its templates once
    pages = {table: _render(view, result) for table, result in gate.results.items()}
    results = {table: result.to_json_dict() for table, result in gate.results.items()}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "results.json").write_text(json.dumps(results, indent=2), encoding="utf-8")
    keep_coverage(coverage, folder)
    run = {"run_id": run_id, "simulated": simulated, "coverage": coverage, "faults": faults}
    page = render("run.html", gate=gate, pages=pages, history=HISTORY_LINK, **run)
    (folder / "index.html").write_text(page, encoding="utf-8")


def _render(view: DefaultJinjaPageView, result: ExpectationSuiteValidationResult) -> Markup:
    document = ValidationResultsPageRenderer(run_info_at_end=True).render(result)
    page = BeautifulSoup(view.render(document), "html.parser")
    for element in page.select(_NEEDS_THE_NETWORK):
        element.extract()
    for name, mark in _STATUS_ICONS.items():
        for icon in page.select(f"i.{name}"):
            icon.string = mark
    sections = page.select("div.ge-section")
    for element in (child for section in sections for child in [section, *section.find_all()]):
        element.attrs = {"class": element.attrs["class"]} if "class" in element.attrs else {}
    return Markup("".join(map(str, sections)))
