"""Real sessions of seven harnesses, against counts that were made without nirboard."""

import json

import pytest

from nirboard.config import ConfigFiles
from nirboard.events import REPLY_KINDS
from nirboard.local.inspection import inspect_files
from nirboard.models import Models


def differences(path, truth, config, models):
    found = inspect_files([path], config)
    events = [event for session in found.sessions for event, _ in session.events]
    calls = [event for event in events if event.kind == "tool_call"]
    # The truth counts a script as one call, and leaves out what a transcript nests of sub-agents.
    answered = {event.model for event in events if event.kind in REPLY_KINDS} - {None}
    turns = sum(session.counts.turns for session in found.sessions)
    if found.rejected or len(found.sessions) != 1:
        yield "reading"
    if not answered <= {models.describe(name).name for name in truth["models"]}:
        yield "models"
    if truth["models"] and calls and not answered:
        yield "models"
    if len(calls) != truth["tool_calls"] and not truth.get("code_mode"):
        yield "tool_calls"
    if "human_turns" in truth:
        if not 0 <= truth["human_turns"] - turns <= truth.get("repeated_prompts", 0):
            yield "human_turns"
        commands = sum(call.command is not None for call in calls)
        if commands not in (truth["shell_commands"], truth.get("shell_call_sites")):
            yield "shell_commands"
    # Copilot CLI logs its input tokens only when it shuts down.
    has_usage = any(event.input_tokens for event in events)
    is_listed = all(models.describe(name).prices for name in truth["models"])
    if has_usage and is_listed and not all(session.counts.has_cost for session in found.sessions):
        yield "cost"


@pytest.mark.thorough
def test_every_session_matches_its_truth_and_has_its_cost(shared):
    folder, config = shared / "sessions", ConfigFiles()
    models = Models.load(config)
    truths = json.loads((folder / "truth.json").read_text())["files"]
    wrong = {
        name: faults
        for name, truth in truths.items()
        if (faults := list(differences(folder / name, truth, config, models)))
    }
    assert len(truths) == 689
    assert wrong == {}
