"""The demo says what happened, also when that is not what its plot hopes for."""

from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from nirboard.canary.result import CanaryResult
from nirboard.demo.narration import describe_look, describe_run, describe_truth
from nirboard.events import Rejection
from tests.stats import boards


def run_with(new_rate):
    table = boards.stack(boards.block("new", 1000, rate=new_rate), boards.block("old", 1000))
    return SimpleNamespace(summary=SimpleNamespace(board=boards.make_board(table)))


@pytest.mark.parametrize(
    ("rate", "words"),
    [(0.7, "new has overtaken old, by +20.0 pp"), (0.51, "still be noise"), (0.3, "new is behind")],
)
def test_a_model_overtakes_only_beyond_noise(rate, words):
    assert words in " ".join(describe_run(run_with(rate), ("new", "old")))


def test_a_planted_effect_that_was_missed_is_counted():
    [words] = describe_truth(run_with(0.7), {"success": {"new": 1 / 6, "old": 0.5}})
    assert words.startswith("1 of 2 ")


def test_a_canary_that_did_not_decide_is_not_rolled_back():
    look = CanaryResult(
        candidate="new", incumbent="old", as_of=datetime.now(UTC), decision="continue", reasons=[],
        bounds=[], sessions={}, more_sessions=None,
    )  # fmt: skip
    assert " ".join(describe_look(look)).endswith("decide yet. The allocation stays as it is.")


def test_a_failed_gate_is_told_with_its_cause():
    summary = SimpleNamespace(
        board=None, rejections=[Rejection("not valid JSON", 1200, None, None)]
    )
    result = SimpleNamespace(summary=summary, failed=lambda _: [SimpleNamespace(description="X.")])
    words = " ".join(describe_run(result))
    assert words.endswith("1,200 records are rejected: not valid JSON. Not met: X.")
