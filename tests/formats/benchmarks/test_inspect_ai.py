import json
import zipfile

import pytest

HEADER = {"eval": {"task": "quiz", "model": "openai/gpt-5", "task_id": "t"}}
CALL = {"id": "c", "function": "bash", "arguments": {"cmd": "attachment://long"}}
MESSAGES = [
    {"role": "user", "content": "Count the files"},
    {"role": "assistant", "content": [{"type": "text", "text": "Ok"}], "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c", "content": "", "error": {"message": "Timed out"}},
]


def sample(name, value, epoch=1, **more):
    usage = {"input_tokens": 80, "input_tokens_cache_read": 10, "output_tokens": 10}
    return (
        {"id": name, "epoch": epoch, "input": "Count the files", "target": "3"}
        | {
            "messages": MESSAGES,
            "attachments": {"long": "ls | wc -l"},
            "scores": value and {"match": {"value": value}},
            "model_usage": {"openai/gpt-5": usage, "openai/o3": usage},
        }
        | more
    )


SAMPLES = [
    sample(1, "C"),
    sample(1, "I", 2),
    sample(2, "P"),
    sample(3, None, error={"message": "x"}),
]
EXPECTED = [("gpt-5", f"quiz/{name}", value) for name, value in [(1, 0), (1, 1), (2, 0), (3, 0)]]


def test_each_epoch_of_each_sample_is_one_session(trials):
    assert trials({"log.json": HEADER | {"samples": SAMPLES}}) == EXPECTED


@pytest.mark.parametrize("header", ["header.json", "_journal/start.json"])
def test_an_archive_gives_the_same_sessions(trials, tmp_path, header):
    members = {f"samples/{one['id']}_epoch_{one['epoch']}.json": one for one in SAMPLES}
    with zipfile.ZipFile(tmp_path / "log.eval", "w") as archive:
        for name, content in (members | {header: HEADER, "summaries.json": SAMPLES}).items():
            archive.writestr(name, json.dumps(content))
    assert trials({}) == EXPECTED


def test_a_sample_has_its_calls_and_not_its_graders_tokens(inspect):
    [session] = inspect({"log.json": HEADER | {"samples": SAMPLES[:1]}}).sessions
    assert [event.command for event, _ in session.events if event.command] == ["ls | wc -l"]
    assert (session.counts.shell_failures, session.counts.tokens) == (1, 100)


def test_a_score_on_another_scale_is_rejected(inspect):
    found = inspect({"log.json": HEADER | {"samples": [sample(1, 1), sample(2, 7)]}})
    assert (found.sessions, len(found.rejected)) == ([], 1)
