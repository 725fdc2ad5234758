import json

import pytest

from nirboard.events import Event
from nirboard.privacy import Anonymiser
from nirboard.privacy.results import Essentials

FILLER = "".join(f"row {number} of a private report\n" for number in range(40))


@pytest.fixture(scope="module")
def kept(key, rules):
    anonymiser = Anonymiser(key, rules, "essentials")

    def keep(text, **fields):
        anonymiser.anonymise(event := Event(kind="tool_result", text=text, **fields))
        return event.text

    return keep


def test_a_success_with_nothing_to_tell_is_one_digest(kept):
    assert kept(FILLER, exit_code=0).startswith("[digest:")
    assert kept(FILLER, exit_code=0) == kept(FILLER, exit_code=0) != kept(f"{FILLER}.", exit_code=0)
    assert len(kept(FILLER, exit_code=0)) == len("[digest:]") + 12


@pytest.mark.parametrize(
    "line",
    [
        "[main 3f2a9c1] Mend the export",
        "   3f2a9c1..8be01d4  main -> main",
        "https://code.example.org/shop/api/pull/412",
        "===== 12 passed in 0.31s =====",
        "bash: pytset: command not found",
    ],
)
def test_a_needed_line_stays_between_digests(kept, line):
    text = kept(f"{FILLER}{line}\n{FILLER}", exit_code=0)
    assert line in text.split("\n")
    assert "private" not in text


def test_a_failure_keeps_its_ends_without_their_secrets(kept, noise):
    secret = noise(20)
    text = kept(f"DB_PASSWORD={secret}\n{FILLER * 2}it broke with password={secret}", exit_code=1)
    assert text.endswith("it broke with password=[REDACTED:password]")
    assert secret not in text
    assert "[digest:" in text


def test_a_kept_line_is_redacted_with_the_lines_that_are_not(kept, noise):
    secret = noise(12)
    assert secret not in kept(
        f"{FILLER}user,password\n" + "a,b\n" * 30 + f"e,{secret}", exit_code=1
    )


@pytest.mark.parametrize(
    "text",
    [
        f"Exit code: 2\nWall time: 1 s\nOutput:\n{FILLER}",
        json.dumps({"output": FILLER, "metadata": {"exit_code": 0}}),
        f"{FILLER}3 passed\n[The command completed with exit code 0.]",
        f"Traceback (most recent call last):\n{FILLER}KeyError: 'a'\n{FILLER[:60]}",
    ],
)
def test_choosing_again_changes_nothing(kept, key, rules, text):
    once = kept(text)
    assert once != text
    assert Essentials(key, rules).of(Event(kind="tool_result", text=once)) == once


def test_a_team_can_name_more_lines(own_rules, key):
    rules = own_rules("excerpts: {result_lines: {rows: '^row 7 '}}")
    result = Event(kind="tool_result", text=FILLER, exit_code=0)
    assert "row 7 of a private report" in Essentials(key, rules).of(result)
