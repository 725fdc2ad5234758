"""Two weeks of a trial of prompts, in which the new prompt collapses and the task mix shifts."""

from types import SimpleNamespace

import pytest

from nirboard.board.build import check_fields
from nirboard.config import ConfigFiles
from nirboard.errors import ConfigError
from tests import logs
from tests.command import nirboard

WEEK = 7 * 24 * 60
SETTINGS = """
board: {window: 7d, design: randomised, treatment: attributes.prompt, covariates: [history]}
routing: {periods: [{shares: {old: 0.5, new: 0.5}}]}
"""


def week_of(week, wins, coding):
    return [
        event
        for n in range(400)  # fewer would leave the baseline too uncertain for an NIR
        for prompt in wins
        for event in logs.session(
            f"{week}-{prompt}-{n}",
            "the only model",
            success=n % 4 < wins[prompt],
            minute=week * WEEK + 25 * n,
            user=f"person {n}",
            scenario="coding" if n // 4 % 5 < coding else "chat",
            attributes={"prompt": prompt},
        )
    ]


def stumbling(n):
    """A session whose second turn corrects the model, which then errs in every other session."""
    events = [
        {"kind": "user", "text": "List the files.", "assigned_model": "clumsy"},
        {"kind": "tool_call", "model": "clumsy", "call_id": "a", "command": "ls"},
        {"kind": "tool_result", "call_id": "a", "text": "README.md", "exit_code": 0},
        {"kind": "assistant", "model": "clumsy", "text": "There is one file."},
        {"kind": "user", "text": "No, that's wrong. I asked for the hidden files too."},
        {"kind": "tool_call", "model": "clumsy", "call_id": "b", "command": "ls --hidden"},
        {"kind": "tool_result", "call_id": "b"}
        | (
            {"text": "ls: unrecognized option '--hidden'", "exit_code": 2}
            if n % 2
            else {"text": ".git", "exit_code": 0}
        ),
    ]
    later = {"session_id": f"clumsy-{n}", "time": "2026-04-01T09:00:00Z"}
    return [{**later, "seq": i, **event} for i, event in enumerate(events)][::-1]


@pytest.fixture(scope="module")
def weeks(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("weeks")
    config, home = logs.write(folder / "team.yaml", [SETTINGS]), folder / "home"
    records = week_of(0, {"old": 2, "new": 3}, 1) + week_of(1, {"old": 2, "new": 1}, 4)
    records += [event for n in range(8) for event in stumbling(n)]
    common = ("--home", home, "--config", config, "--as-of")
    first = nirboard(
        "run", logs.write(folder / "logs.jsonl", records), *common, "2026-03-08", "--json"
    )
    second = nirboard("leaderboard", *common, "2026-03-15")
    return SimpleNamespace(first=first, second=second, at=common[:4])


@pytest.mark.thorough
def test_any_logged_field_can_be_the_treatment(weeks):
    assert weeks.first.json["verdict"] == "randomised"
    assert weeks.first.board()["new"]["nir"] == pytest.approx(0.2)
    assert {check["table"] for check in weeks.first.json["checks"]} >= {"design"}
    assert "CUPED cannot use history" in " ".join(weeks.first.json["notes"])
    assert "adjusted by CUPED for history" in weeks.second.out


@pytest.mark.thorough
def test_compare_shows_what_moved_and_what_else_differed(weeks):
    found = nirboard("compare", *weeks.at, "--json").json
    new = next(
        m for m in found["trend"]["movements"] if (m["metric"], m["model"]) == ("success", "new")
    )
    assert found["before"] == weeks.first.json["run_id"]
    assert (new["before"], new["after"]) == pytest.approx((0.2, -1 / 3))
    assert (new["moved"], new["overtaken_by"]) == (True, ["old"])
    assert "Task mix: scenario=coding went from 20% to 80% of sessions." in found["differences"]
    refused = nirboard("compare", "nothing", *weeks.at, expect=2)
    assert "0 runs have an id like nothing" in refused.err


@pytest.mark.thorough
def test_errors_and_corrections_are_placed_by_turn(weeks):
    rows = nirboard("turns", *weeks.at[:2], "--window", "1d", "--json").json["rows"]
    found = {(row["metric"], row["turn"]): row["rate"] for row in rows}
    assert found == {
        ("errors", "under 2"): 0,
        ("errors", "2 to under 4"): 0.5,
        ("corrections", "2 to under 4"): 1,
    }


@pytest.mark.thorough
def test_the_self_test_runs_on_the_lake(weeks):
    assert "shuffled 40 times" in nirboard("selftest", "--trials", 40, *weeks.at).out


@pytest.mark.parametrize(
    "change", [{"strata": ["events"]}, {"by": ["user_id"]}, {"treatment": "success"}]
)
def test_outcomes_and_people_are_no_fields_to_compare_by(change):
    with pytest.raises(ConfigError, match=r"attributes\.NAME"):
        check_fields(ConfigFiles().settings({"board": change}).board)
