"""The report as a parsed page."""

from copy import copy
from dataclasses import replace

from bs4 import BeautifulSoup

from nirboard.report.page import render


def page_of(summary, **changes):
    return BeautifulSoup(render(replace(summary, **changes)), "html.parser")


def texts(node, selector):
    found = (element.get_text() for element in node.select(selector))
    return [" ".join(text.replace("\N{MINUS SIGN}", "-").split()) for text in found]


def first_screen(page):
    """The words above the folded parts, with nothing opened."""
    parts = [copy(part) for part in page.select(".banner, .masthead, #decision")]
    for part in parts:
        for folded in part.select("details > :not(summary)"):
            folded.extract()
    return " ".join(" ".join(part.get_text(" ") for part in parts).split())
