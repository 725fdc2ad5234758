"""Claude Code and Codex, as a fleet logs them centrally."""

import json

import pytest

from tests.formats.logs.otlp import batch, claude, codex, record
from tests.formats.spans.test_counting import span, texts

MODEL = "claude-sonnet-4-5"


def request(at, model=MODEL, **more):
    counts = {"input_tokens": 10, "cache_read_tokens": 100, "output_tokens": 5, "cost_usd": 0.25}
    return claude(at, "api_request", model=model, request_id=f"req_{at}", **counts, **more)


def completed(at, **more):
    counts = {"input_token_count": 110, "cached_token_count": 100, "output_token_count": 5}
    return codex(at, "sse_event", event__kind="response.completed", **counts | more)


def signals(session):
    return [(signal.name, signal.cause) for _, found in session.events for signal in found]


CHAT = [
    claude(0, "user_prompt", prompt="Tidy the imports."),
    request(1, "claude-haiku-4-5", query_source="generate_session_title"),
    request(2, query_source="repl_main_thread", speed="normal"),
    claude(2.1, "assistant_response", model=MODEL, request_id="req_2", response="Tidied."),
    claude(3, "user_prompt", prompt="No, that is wrong."),
    claude(4, "api_error", model=MODEL, error="Overloaded"),
    request(5),
]


@pytest.mark.parametrize("lines", [[batch(*CHAT)], [*map(batch, CHAT[::-1]), batch(*CHAT)]])
def test_claude_code_counts_once_however_it_is_batched(read, lines):
    [session] = read(lines).sessions
    counts = session.counts
    assert texts(session, "user") == ["Tidy the imports.", "No, that is wrong."]
    assert texts(session, "assistant") == [None, "Tidied.", None]
    assert (counts.model, counts.model_switches, counts.api_errors) == (MODEL, 0, 1)
    assert (counts.tokens, counts.cost, counts.corrected) == (345, 0.75, 1)
    assert counts.attributes == {"harness": "claude_code", "harness_version": "9.1"}
    assert not any(event.service_tier for event, _ in session.events)


@pytest.mark.parametrize(
    "logged",
    [
        lambda at: [claude(at, "user_prompt", prompt="<REDACTED>"), request(at + 1)],
        lambda at: [codex(at, "user_prompt", prompt="[REDACTED]"), completed(at + 1)],
    ],
)
def test_withheld_prompts_are_turns_that_give_no_clean_record(read, logged):
    [session] = read([batch(*logged(0), *logged(2), *logged(4))]).sessions
    assert texts(session, "user") == [None] * 3
    assert (session.counts.has_readable_person, signals(session)) == (0, [])


def test_only_a_command_that_the_model_answers_is_a_turn(read):
    records = [
        claude(0, "user_prompt", prompt="<REDACTED>", command_name="compact"),
        request(1, query_source="compact"),
        claude(2, "user_prompt", prompt="/ship the parser", command_name="custom"),
        request(3),
        claude(4, "user_prompt", prompt="<task-notification>done</task-notification>"),
        request(5),
    ]
    [session] = read([batch(*records)]).sessions
    assert texts(session, "user") == ["/ship the parser"]


@pytest.mark.parametrize(("source", "interrupts"), [("user_reject", 1), ("config", 0), ("hook", 0)])
def test_only_a_persons_refusal_is_an_interrupt(read, source, interrupts):
    call = {"tool_name": "Bash", "tool_use_id": "t1"}
    call["tool_parameters"] = json.dumps({"full_command": "make deploy"})
    refusal = claude(2, "tool_decision", decision="reject", source=source, **call)
    echo = claude(3, "tool_result", success="false", decision_type="reject", **call)
    [session] = read([batch(CHAT[0], request(1), refusal, echo)]).sessions
    assert (session.counts.commands, session.counts.interrupted) == (1, interrupts)
    assert ("shell_error", "model") not in signals(session)


def claude_spans():
    bill = {"input_tokens": 10, "cache_read_tokens": 100, "output_tokens": 5, "model": MODEL}
    title = bill | {"model": "claude-haiku-4-5", "output_tokens": 50, "query_source": "title"}
    spans = [
        span("interaction", None, -0.5, lasts=9, user_prompt="Tidy it.", session__id="s1"),
        span("llm_request", "interaction", 1, **bill),
        span("llm_request", "interaction", 1, **title) | {"span_id": "title"},
        span("tool", "interaction", 3, lasts=3, tool_name="Bash", full_command="make tidy"),
        span("tool.execution", "tool", 4, success=False, error="Shell command failed"),
    ]
    return [entry | {"name": f"claude_code.{entry['name']}"} for entry in spans]


def test_claude_codes_traces_give_the_turn_and_the_failed_command(read):
    [session] = read(claude_spans()).sessions
    assert texts(session, "user") == ["Tidy it."]
    assert (session.counts.model, session.counts.tokens, session.counts.commands) == (MODEL, 275, 1)
    assert signals(session) == [("shell_error", None)]


def test_traces_add_nothing_to_the_log_events_of_the_same_session(read):
    [session] = read(claude_spans(), [batch(*CHAT)]).sessions
    assert (session.counts.turns, session.counts.tokens) == (2, 345)


def result(at, name, call_id, arguments, output, lasted=100, success="true"):
    logged = {"arguments": arguments, "output": output, "success": success}
    return codex(at, "tool_result", tool_name=name, call_id=call_id, duration_ms=lasted, **logged)


def test_a_command_in_a_codex_script_counts_once(read):
    error = "cat: notes.txt: No such file or directory"
    records = [
        completed(0, output_token_count=0),
        codex(1, "user_prompt", prompt="Show my notes."),
        codex(2, "api_request", http__response__status_code=429, endpoint="/responses"),
        codex(2.5, "api_request", http__response__status_code=404, endpoint="/models"),
        completed(3),
        result(
            5, "exec_command", "exec-1", '{"cmd": "cat notes.txt"}',
            f"Wall time: 0.1 seconds\nProcess exited with code 1\nOutput:\n{error}",
        ),
        result(6, "exec", "call_1", 'tools.exec_command({cmd: "cat notes.txt"})', error, 2000),
    ]  # fmt: skip
    [session] = read([batch(*records)]).sessions
    counts = session.counts
    assert (counts.tool_calls, counts.commands, counts.unread_commands) == (1, 1, 0)
    assert (counts.model, counts.tokens, counts.api_errors) == ("gpt-5", 225, 1)
    assert signals(session) == [("shell_error", "model")]


def test_a_codex_command_that_outlives_its_call_gets_its_exit_code(read):
    header = "Wall time: 1.0 seconds\nProcess {}\nOutput:\n"
    running, exited = map(header.format, ("running with session ID 7", "exited with code 3"))
    records = [
        completed(1),
        result(2, "exec_command", "call_1", '{"cmd": "make"}', running),
        result(3, "write_stdin", "call_2", '{"session_id": 7}', exited),
    ]
    [session] = read([batch(*records)]).sessions
    codes = {event.call_id: event.exit_code for event, _ in session.events if event.exit_code}
    assert codes == {"call_1": 3}


def test_a_refusal_in_codex_is_one_interrupt(read):
    records = [
        codex(0, "user_prompt", prompt="Clean up the build folder."),
        completed(1),
        codex(4, "tool_decision", call_id="c", decision="denied", source="User"),
        result(5, "shell", "c", '{"command": "make clean"}', "rejected by user", 3000, "false"),
    ]
    [session] = read([batch(*records)]).sessions
    assert session.counts.signal_counts["interrupt"] == 1


def test_a_batch_may_mix_producers_and_unknown_records(read):
    strangers = [claude(1, "new_thing"), record(1, None, "GET /health")]
    found = read([batch(*CHAT, completed(1), *strangers), {"resourceMetrics": []}])
    assert [session.counts.session for session in found.sessions] == ["c1", "s1"]
    assert not found.rejected
