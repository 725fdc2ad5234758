"""Real files, against counts that were made without any of our code."""

import json

import pytest

from nirboard.formats import agents, files

WITHOUT_REAL_FILES = ("claude_code_stream", "codex_exec")
FOLDERS = tuple(r.name for r in agents.READERS if r.name not in WITHOUT_REAL_FILES)

# A person can type a comment while approving a tool call, such as a question about the edit. It is
# saved as a text block beside the result. The reference count skips such lines whole; we count the
# comment, because a person wrote it and the model answered it.
COMMENTS_ON_APPROVAL = {
    "claude_code/entireio-cli/c7f7b48fb868-0.jsonl.gz": 5,
    "claude_code/entireio-cli/b7bf94398dc9-1.jsonl.gz": 2,
    "claude_code/entireio-cli/d65f53d0e8e2-0.jsonl.gz": 1,
}
# It also skips slash commands that prompt the model, and messages queued while the model worked.
COMMANDS_AND_QUEUED = {
    "claude_code/entireio-cli/0e053674f90a-0.jsonl.gz": 1,
    "claude_code/entireio-cli/fcea11a4ec9d-0.jsonl.gz": 1,
}


@pytest.fixture(scope="module")
def truth(shared):
    return json.loads((shared / "logs" / "truth.json").read_text())["files"]


def sums(found):
    rows = [session.counts for session in found.sessions]
    return {
        "sessions": len(rows),
        "human_turns": sum(row.turns for row in rows),
        "tool_calls": sum(row.tool_calls for row in rows),
        "output_tokens": sum(row.output_tokens for row in rows),
        "cost_usd": round(sum(row.cost for row in rows), 4),
    }


@pytest.mark.parametrize("folder", FOLDERS)
def test_each_file_alone(inspect, shared, truth, folder):
    names = [name for name in truth if name.startswith(f"{folder}/")]
    assert names
    for name in names:
        found, facts = inspect(shared / "logs" / name), truth[name] | truth[name]["extra"]
        got = sums(found)
        got["human_turns"] -= COMMENTS_ON_APPROVAL.get(name, 0) + COMMANDS_AND_QUEUED.get(name, 0)
        listed = {key: facts[key] for key in got if facts.get(key) is not None}
        assert {key: got[key] for key in listed} == pytest.approx(listed, abs=1e-4), name
        assert {event.reason for event in found.rejected} <= {"not valid JSON"}, name


def test_three_forks_hold_their_parents_history_once(inspect, settings, shared, truth):
    forks = [name for name, facts in truth.items() if facts["note"].startswith("sub-agent fork")]
    paths = [shared / "logs" / name for name in forks]
    payloads = [
        item.record["payload"]
        for path in paths
        for chunk in files.split(path)
        for item in files.read_records(chunk, settings.source)
    ]
    calls = {entry["call_id"] for entry in payloads if "name" in entry and "call_id" in entry}
    usages = [entry["info"] for entry in payloads if entry.get("info")]
    bills = {str(info["total_token_usage"]): info["last_token_usage"] for info in reversed(usages)}

    (session,) = inspect(*paths).sessions
    named = [e.call_id for e, _ in session.events if e.kind == "tool_call" and e.call_id]
    assert sorted(named) == sorted(calls)
    assert session.counts.output_tokens == sum(bill["output_tokens"] for bill in bills.values())
    assert session.counts.turns == 8


def test_a_subagent_file_joins_its_parent(inspect, shared):
    folder = shared / "logs" / "claude_code" / "claude-code-log"
    got = sums(inspect(*folder.glob("ef958aa1*.jsonl"), *folder.glob("ef958aa1*/*/*.jsonl")))
    assert list(got.values())[:4] == [1, 2, 40 + 24, 22901 + 7923]


def test_a_run_and_its_export_count_once(inspect, shared):
    found = inspect(*(shared / "logs").glob("*/runme__*"))
    assert list(sums(found).values())[:4] == [1, 1, 21, 3176]
    assert found.sessions[0].counts.track == "benchmark"


def test_a_summarising_agent_is_part_of_its_run(inspect, shared):
    paths = list((shared / "logs" / "atif").glob("*-summarization.trajectory*"))
    assert len(paths) == 2
    assert list(sums(inspect(*paths)).values()) == [1, 1, 7, 1030, 0.0298]


def test_no_other_formats_record_is_claimed(settings, shared, truth):
    others = [name for name in truth if not name.startswith((*FOLDERS, "intercode", "mint"))]
    claimed = {
        (name, reader.name)
        for name in others
        for chunk in files.split(shared / "logs" / name)
        for whole in files.read_records(chunk, settings.source)
        for item in (whole, *whole.members)
        for reader in agents.READERS
        if item.record and reader.recognises(item.record)
    }
    assert others
    assert claimed == set()
