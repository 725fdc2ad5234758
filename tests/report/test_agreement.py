"""On many seeded boards, whatever a page says of two models, it says everywhere."""

import re
from itertools import permutations

import numpy as np
import pytest

from nirboard.report.markdown import render_markdown
from tests.report.pages import first_screen, page_of, texts
from tests.report.summaries import evenly_routed, sessions_of, summary_of
from tests.stats.boards import study

SEEDS = [
    seed if seed < 12 else pytest.param(seed, marks=pytest.mark.thorough) for seed in range(80)
]


def drawn(seed):
    """Gaps of about two standard errors, where different tests are likeliest to part."""
    rng = np.random.default_rng(seed)
    size, models = int(rng.choice([15, 150, 400, 400])), int(rng.integers(2, 6))
    rates = 0.55 + rng.normal(0, 0.9 / size**0.5, models)
    roster = {f"m{n}": (np.clip(rate, 0.1, 0.9), size) for n, rate in enumerate(rates)}
    facts = {"predecessors": {"m1": "m0"}}
    options = evenly_routed(roster, **facts) if seed % 4 else {"study": study(**facts)}
    return summary_of(sessions_of(roster, seed=seed), options)


def ranges_in(table):
    cells = zip(
        texts(table, "td.rank .among-all small"), texts(table, "tbody .model bdi"), strict=False
    )
    return {model: tuple(map(int, ends.split("–"))) for ends, model in cells}


def check_marks(table):
    """A mark is filled only for a model that beats another, or is beaten."""
    ranges = ranges_in(table)
    for (best, worst), mark in zip(ranges.values(), table.select("tbody .mark"), strict=False):
        assert "better" not in mark["class"] or worst < len(ranges)
        assert "worse" not in mark["class"] or best > 1
        assert worst > 1 or "better" in mark["class"]


def check_finding(words, ranges):
    first = [model for model, (best, _) in ranges.items() if best == 1]
    named = re.findall(r"m\d", words)
    if "No clear difference" in words:
        assert first == list(ranges)
    else:
        assert named == first[:3]
    assert "clearly best" not in words or ranges[named[0]] == (1, 1)


def beaten_in(page, models):
    lines = page.select(".matrix tbody tr")
    return {
        (model, other)
        for model, line in zip(models, lines, strict=True)
        for other, cell in zip(models, line.select("td"), strict=True)
        if "better" in cell["class"]
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_no_two_statements_on_a_page_disagree(seed):
    summary = drawn(seed)
    page, decision = page_of(summary), summary.board.decision
    assert len(first_screen(page).split()) <= 150
    for table in page.select("table.board"):
        check_marks(table)
    for holder in page.select("#board .card:has(.result), details.fold:has(.board)"):
        check_finding(texts(holder, ".result")[0], ranges_in(holder))

    ranges = ranges_in(page.select_one("#scenario-all .board"))
    beaten = beaten_in(page, list(ranges))
    for model, ends in ranges.items():
        losses, wins = (sum(pair[side] == model for pair in beaten) for side in (1, 0))
        assert ends == (1 + losses, len(ranges) - wins)
    for words in texts(page, ".generations p"):
        if words.startswith("Success"):
            sides = [pair in beaten for pair in permutations(("m1", "m0"))]
            assert ["ahead of" in words, "behind" in words] == sides

    tagged = texts(page, ".strip:has(em.better) bdi")
    assert tagged == ([decision.winner] if decision.winner else [])
    assert all(ranges[model] == (1, 1) for model in tagged)
    if "within chance" in decision.text:
        assert (1, 1) not in ranges.values()
    if ranges:
        plotted = texts(page, ".strip:not(.ruler) > span:last-child")
        assert plotted == texts(page, "#scenario-all td.value b")
        assert re.findall(r"[\d.]+%", decision.text) == plotted[:2]
    everything = page.main.get_text(" ") + render_markdown(summary)
    if summary.board.verdict != "randomised":
        assert not re.search(r"clearly best|Best for|Best on|as good as", everything)
    for scenario, model in re.findall(r"Best for (\w+): (m\d)", everything):
        assert any(
            f"in {scenario}." in caption and f"{model} is clearly best" in caption
            for caption in texts(page, "#board .caption")
        )
