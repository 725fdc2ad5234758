"""Real sessions of seven harnesses, against counts that were made without nirboard."""

import json

import pytest

from nirboard.config import ConfigFiles
from nirboard.events import REPLY_KINDS, Event
from nirboard.local.inspection import inspect_files
from nirboard.models import Models

CALL = Event(kind="usage", input_tokens=1, output_tokens=1)

# The truth lists these models, which were chosen and then wrote nothing. They answer for nothing.
SILENT = {
    "person-04/019ef895-3c69-7ad1-8d6f-70336a942221.jsonl.gz": {"gpt-5.5"},
    "person-06/ses_277ed760bffeXZM4Joly2lQJzU.json.gz": {"gemini-3.1-pro-preview"},
}


def comparisons(found, truth, models, silent):
    """Give the name of each figure, the value that was read, and the values that are right."""
    rows = [session.counts for session in found.sessions]
    events = [event for session in found.sessions for event, _ in session.events]
    calls = [event for event in events if event.kind == "tool_call"]
    named = {models.canonical(name) for name in truth["models"]}
    yield "sessions", len(rows), [1]
    yield "faults", [*found.faults, *(event.reason for event in found.rejected)], [[]]
    replying = {event.model for event in events if event.kind in REPLY_KINDS}
    yield "models", (replying or {row.model for row in rows}) - {None}, [named - silent]
    if not truth.get("code_mode"):  # the truth counts a script, and not the calls in it
        yield "tool_calls", len(calls), [truth["tool_calls"]]
    if (turns := truth.get("human_turns")) is not None:
        fewest = turns - truth.get("repeated_prompts", 0)
        yield "human_turns", sum(row.turns for row in rows), range(fewest, turns + 1)
        commands = [truth["shell_commands"], truth.get("shell_call_sites")]
        yield "shell_commands", sum(call.command is not None for call in calls), commands
    has_usage = any(event.input_tokens for event in events)  # output alone cannot be priced
    if has_usage and all(models.cost(name, CALL) is not None for name in named):
        yield "has_cost", all(row.has_cost for row in rows), [True]


@pytest.mark.thorough
def test_every_session_matches_its_truth_and_has_its_cost(shared):
    folder, config = shared / "sessions", ConfigFiles()
    models = Models.load(config)
    truths = json.loads((folder / "truth.json").read_text())["files"]
    wrong = [
        f"{name}: {figure} is {value}, not {right}"
        for name, truth in truths.items()
        for figure, value, right in comparisons(
            inspect_files([folder / name], config), truth, models, SILENT.get(name, set())
        )
        if value not in right
    ]
    assert len(truths) == 689
    assert not wrong, "\n".join(wrong)
