import csv
import io
import re
import stat
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from nirboard.errors import ConfigError
from nirboard.events import Event
from nirboard.privacy.pages import pages_showing, write_page
from nirboard.review.blinding import Blindfold
from nirboard.review.sampling.page import render_page
from nirboard.review.sampling.sample import Sample, arrange
from nirboard.review.sampling.sheet import render_sheet
from nirboard.review.turns import follow_ups
from tests.review.samples import SETTINGS, review_settings, sample, turn


def test_a_turn_is_labelled_only_after_a_reply_and_with_the_agents_last_words():
    events = [
        Event(kind="user", text="Fix it."),
        Event(kind="user", text="In main.py."),
        Event(kind="assistant", text="Looking."),
        Event(kind="assistant", text="A sub-agent's report.", subagent=True),
        Event(kind="user", text="No, stop.", id=1),
        Event(kind="tool_call", command="ls"),
        Event(kind="user", text="Why?", id=2),
    ]
    assert [(t.event, t.request, t.tool_calls, t.reply) for t in follow_ups("s", events)] == [
        (1, "In main.py.", 0, "Looking."),
        (2, "No, stop.", 1, ""),
    ]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("I am Claude Sonnet 4.5, by Anthropic.", "I am [model], by [model]."),
        ("gpt-4o-mini and GPT5 did it", "[model] and [model] did it"),
        ("我是Qwen2.5。", "我是[model]。"),
        ("served by acme/tiny-7b", "served by [model]"),
        ("a fast octopus", "a fast octopus"),
        ("```\n[digest:0123456789ab]\n```", "```\n[code]\n```"),
    ],
)
def test_model_names_are_hidden_and_ordinary_words_are_not(text, shown):
    covered = Blindfold(SETTINGS.hidden_names, ["acme/tiny-7b", "fast"]).cover(turn(1, reply=text))
    assert covered.reply == shown


def test_sessions_are_shuffled_whole_and_uncertain_turns_come_last():
    names = [f"{model}-{n}" for model in "ab" for n in range(20)]
    turns = [
        turn(2 * place + number, session=name, number=number)
        for place, name in enumerate(names)
        for number in (1, 0)
    ]
    cases = arrange("seed", turns, dict.fromkeys(names, 0.5), [turn(99)])
    assert cases == arrange("seed", turns[::-1], dict.fromkeys(names, 0.5), [turn(99)])
    assert sorted(case.events for case in cases[:-1]) == [(n, n + 1) for n in range(0, 80, 2)]
    assert {case.events[0] < 40 for case in cases[:10]} == {True, False}
    assert (cases[-1].draw, cases[-1].probability) == ("uncertain", None)


def test_a_saved_sample_keeps_ids_that_a_float_would_round(tmp_path):
    drawn = sample((0.5, 2**63 - 1, -(2**63)))
    drawn.save(tmp_path)
    assert Sample.all_in(tmp_path) == [drawn]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_is_a_formula_whichever_separator_a_spreadsheet_expects(delimiter):
    texts = ["=1+1", "@SUM(A1)", "a;=1+1", 'a;"=1+1', "a\n-1+1", "a\t+1", "007"]
    turns = {n: turn(n, text, reply=text) for n, text in enumerate(texts)}
    sheet = render_sheet(sample((0.5, *turns)), turns)
    cells = [cell for row in csv.reader(io.StringIO(sheet), delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if re.match(r"\s*[=+\-@]|007", cell)]
    assert "Person: =1+1" in sheet


def test_markup_in_a_turn_stays_text_in_the_page():
    text = '</p></script><script>alert(1)</script><img src="x"> {{ 7 * 7 }}'
    html = render_page(sample((0.5, 1)), {1: turn(1, text)}, SETTINGS, Path("our home"))
    page = BeautifulSoup(html, "html.parser")
    assert "nirboard review --home 'our home' --import labels-" in page.get_text()
    assert page.select_one(".turn p").text == text
    assert (len(page.select("script")), page.select("img")) == (1, [])


def test_a_file_with_text_is_private_and_registered_even_over_a_public_one(tmp_path):
    path = tmp_path / "page.html"
    path.touch(0o644)
    write_page(tmp_path, path, ["one"], ["text"])
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert pages_showing(tmp_path, ["one"]) == [path]


def test_a_write_that_fails_leaves_no_file(tmp_path):
    with pytest.raises(ZeroDivisionError):
        write_page(tmp_path, tmp_path / "out", ["one"], (str(1 / n) for n in (1, 0)))
    assert not (tmp_path / "out").exists()


def test_a_label_cannot_take_a_key_of_the_page():
    with pytest.raises(ConfigError, match="the key s is taken"):
        review_settings(labels={"praise": {"key": "s"}})
