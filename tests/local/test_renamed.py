"""A user's id leaves ids and file names, and no session is split or scored otherwise for it."""

import pytest

from nirboard.config import ConfigFiles
from nirboard.local.inspection import inspect_files
from tests.logs import write

USER = "akimura77"
SESSION = {"session_id": f"chat-{USER}"}
CHAT = [
    SESSION | {"kind": "user", "text": "Hello"},
    SESSION | {"kind": "user", "text": "Fix the test", "user_id": USER},
    SESSION | {"kind": "assistant", "model": "model-a", "text": "Done."},
]
OUTCOME = SESSION | {"kind": "outcome", "value": 1}


@pytest.mark.parametrize("order", [1, -1])
def test_an_outcome_with_no_user_still_finds_its_session(tmp_path, order):
    chat = write(tmp_path / USER / "chat.jsonl", [*CHAT, '{"torn'])
    found = inspect_files([chat, write(tmp_path / "outcomes.jsonl", [OUTCOME])][::order])
    [session] = found.sessions
    assert (session.counts.model, session.counts.success) == ("model-a", 1)
    assert len(found.rejected) == 1
    assert USER not in repr((found.sessions, found.rejected))


def test_no_keep_setting_changes_a_signal_or_a_count(tmp_path):
    output = "collected 9 items\n" * 400 + "bash: pytset: command not found\n[main 3f2a9c1] Mend\n"
    events = [
        {"kind": "user", "text": "```\nKeyError: 'total'\n```\nFix the export"},
        {"kind": "tool_call", "model": "model-a", "call_id": "c", "command": "pytset; git commit"},
        {"kind": "tool_result", "call_id": "c", "exit_code": 0, "text": output},
        {"kind": "assistant", "model": "model-a", "text": "Done."},
        {"kind": "user", "text": "No, that's wrong:\n```\nKeyError: 'total'\n```"},
    ]
    log, scores = write(tmp_path / "log.jsonl", [{"session_id": "s"} | e for e in events]), []
    for keep in ("essentials", "excerpts", "full"):
        config = write(tmp_path / keep / "nirboard.yaml", [f"privacy: {{keep: {keep}}}"])
        [session] = inspect_files([log], ConfigFiles.at(config.parent)).sessions
        signals = [(s.name, s.rule, s.score) for _, found in session.events for s in found]
        scores.append((signals, session.counts.shell_errors, session.counts.success))
    assert scores[0][1] == 1
    assert scores[0] == scores[1] == scores[2]
