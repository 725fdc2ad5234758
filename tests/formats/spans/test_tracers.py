"""The habits of particular tracers and frameworks."""

import csv
import json

import pytest

from tests.formats.spans.shapes import START
from tests.formats.spans.test_counting import asks_for, chat, span, texts, tool

FAILURE = "Exit code 1\nFAILED test_dates.py"
ROOT = span("root", lasts=20)


def billed(name, at, lasts, response=None, reply="Done."):
    facts = {"gen_ai__usage__output_tokens": 5, "gen_ai__response__id": response}
    return chat(name, "root", at, ["Go."], reply, lasts=lasts, **facts)


@pytest.mark.parametrize(
    ("second", "tokens"),
    [
        (billed("sdk", 2, 1, "r1", reply=None), 5),
        (billed("sdk", 2, 1), 5),
        (billed("sdk", 2, 1, "r2"), 10),
        (billed("sdk", 2, 1, reply="Another answer."), 10),
        (billed("sdk", 9, 1, "r1"), 10),  # a cache, or a server with one id for all
    ],
)
def test_sibling_spans_count_once_only_if_they_are_one_call(read, second, tokens):
    [session] = read([ROOT, billed("tracer", 1, 4, "r1"), second]).sessions
    assert session.counts.output_tokens == tokens
    assert "Done." in texts(session, "assistant")


def test_twins_count_once_when_each_is_a_trace_of_its_own(read):
    twins = [billed("tracer", 1, 4, "r1"), billed("sdk", 2, 1, "r1") | {"trace_id": "t2"}]
    for twin in twins:
        twin["attributes"]["session.id"] = "s1"
    [session] = read(twins).sessions
    assert (session.counts.turns, session.counts.output_tokens) == (1, 5)


@pytest.mark.parametrize("listed", ["llm__input_messages__0__message__content", "input__value"])
def test_a_graph_that_shows_its_oldest_message_still_has_its_turns(read, listed):
    said, spans = ["Plan the trip.", "Planned.", "Make it shorter.", "Shortened."], []
    for n in (0, 2):
        shown = {"input__value": said[n], "llm__input_messages__0__message__role": "user"}
        shown |= {listed: said[0], "session__id": "s1"}
        spans.append(span("graph", None, n * 5, trace=f"t{n}", lasts=4, **shown))
        spans.append(chat("call", "graph", n * 5 + 1, said[: n + 1], said[n + 1], trace=f"t{n}"))
    [session] = read(spans).sessions
    assert texts(session, "user") == said[::2]


@pytest.mark.parametrize(
    "output",
    [
        FAILURE,
        {"type": "tool", "data": {"content": FAILURE, "tool_call_id": "c1"}},
        {"output": {"type": "tool", "content": FAILURE, "tool_call_id": "c1"}, "kwargs": {}},
    ],
)
def test_a_result_saved_as_json_is_unwrapped(read, output):
    asked = chat("call", "root", 1, ["Test it."], asks_for("bash", command="pytest"))
    [session] = read(
        [ROOT, asked, tool("run", "root", 3, output__value=json.dumps(output))]
    ).sessions
    assert texts(session, "tool_result") == [FAILURE]


def test_a_result_under_another_id_finds_its_call(read):
    call = {"role": "assistant", "parts": [{"type": "tool_call", "id": "fc_1", "name": "bash"}]}
    result = {"role": "tool", "tool_call_id": "call_9", "content": FAILURE}
    first, second = chat("a", "root", 1, ["Go."], call), chat("b", "root", 3, ["Go.", call, result])
    [session] = read([ROOT, first, second]).sessions
    results = [(e.tool, e.call_id) for e, _ in session.events if e.kind == "tool_result"]
    assert results == [("bash", "fc_1")]


def test_a_pause_for_approval_is_no_failure_and_its_call_counts_once(read):
    paused = tool("try", "root", 3, "refund", session__id="s1")
    paused["status"] = {
        "code": "ERROR",
        "message": "GraphInterrupt((Interrupt(value='Invalid?'),))",
    }
    resumed = [
        span("root", None, 30, trace="t2", input__value="Command(resume=True)", session__id="s1"),
        tool("again", "root", 31, "refund", trace="t2", output__value="Refunded."),
    ]
    asked = chat("call", "root", 1, ["Refund it."], asks_for("refund"))
    [session] = read([ROOT, asked, paused, *resumed]).sessions
    assert (session.counts.turns, session.counts.tool_calls) == (1, 1)
    assert (texts(session, "tool_result"), session.counts.signal_counts) == (["Refunded."], {})


@pytest.mark.parametrize(
    "response",
    [
        {"choices": [{"message": {"role": "assistant", "content": "Done."}}]},
        {"role": "assistant", "stop_reason": "end", "content": [{"type": "text", "text": "Done."}]},
    ],
)
def test_litellms_calls_are_found_though_their_parent_keeps_only_the_last(read, response):
    fields = response | {"messages": [{"role": "user", "content": "Go."}]}
    fields["usage"] = {"output_tokens": 5}
    raw = {f"llm.some.{name}": str(value) for name, value in fields.items()}
    calls = [span(f"c{n}", "app", n, **raw) | {"name": "raw_gen_ai_request"} for n in (1, 3)]
    last_sent = ["Go.", "Done.", {"role": "tool", "tool_call_id": "t", "content": "ok"}]
    parent = chat("app", None, 0, last_sent, "Done.", lasts=9, gen_ai__usage__output_tokens=5)
    [session] = read([parent, *calls]).sessions
    assert texts(session, "user") == ["Go."]
    assert (texts(session, "assistant"), session.counts.output_tokens) == (["Done."] * 2, 10)


def langfuse(**details):
    return {"langfuse.observation.usage_details": json.dumps(details)}


WRITES = {"input_cache_creation_5m": 20, "input_cache_creation_1h": 30}


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ({"gen_ai.usage.input_tokens": 107, "gen_ai.usage.cache_read_tokens": 100}, (7, 100, 0)),
        ({"gen_ai.usage.input_tokens": 57, "gen_ai.usage.cache_creation_tokens": 50}, (7, 0, 50)),
        (langfuse(input_tokens=107, input_tokens_details={"cached_tokens": 100}), (7, 100, 0)),
        (langfuse(input_tokens=107, cache_read_input_tokens=100), (107, 100, 0)),
        (langfuse(input=7, output=1, input_cache_creation=50, **WRITES), (7, 0, 50)),
        (langfuse(input=7, output=1, input_cache_creation=4, total=62, **WRITES), (7, 0, 54)),
    ],
)
def test_cached_tokens_are_counted_once(read, attributes, expected):
    [session] = read([chat("call", sent=["Hi."], reply="Hello.", **attributes)]).sessions
    [bill] = [event for event, _ in session.events if event.kind == "usage"]
    counts = bill.input_tokens, bill.cache_read_tokens or 0, bill.cache_write_tokens or 0
    assert counts == expected


def mlflow_trace():
    said = {"mlflow.spanInputs": '{"question": "Why?"}', "mlflow.spanOutputs": '"Because."'}
    root = span("agent", **said, mlflow__spanType='"UNKNOWN"')
    info = {"trace_id": "t1", "trace_metadata": {"mlflow.trace.session": "s1"}}
    return {"info": info, "data": {"spans": [root]}}


def test_an_mlflow_chat_with_no_model_span_keeps_its_turns(read):
    [session] = read([mlflow_trace()]).sessions
    assert (texts(session, "user"), texts(session, "assistant")) == (["Why?"], ["Because."])
    assert session.counts.model is None


def test_mlflows_frame_is_read_from_csv(inspect_files, tmp_path):
    trace = mlflow_trace()
    row = trace["info"] | trace["data"] | {"trace": json.dumps(trace)}
    with (tmp_path / "traces.csv").open("w", newline="") as file:
        csv.writer(file).writerows([row, row.values()])
    [session] = inspect_files([tmp_path / "traces.csv"]).sessions
    assert (session.counts.session, texts(session, "user")) == ("s1", ["Why?"])


def langsmith_runs():
    shared = {"trace_id": "r1", "session_id": "project", "prompt_tokens": 107, "total_cost": "0.5"}
    root = shared | {
        "id": "r1",
        "run_type": "chain",
        "start_time": START,
        "extra": {"metadata": {"thread_id": "s1"}},
        "inputs": {"question": "Why?"},
    }
    call = shared | {
        "id": "r2",
        "parent_run_id": "r1",
        "run_type": "llm",
        "start_time": START + 1,
        "extra": {"metadata": {"ls_model_name": "model-a"}},
        "inputs": {"prompts": ["System: Be brief.\nHuman: Why?"]},
        "outputs": {"generations": [[{"text": "Because."}]]},
        "prompt_token_details": {"cache_read": 100},
        "completion_tokens": 3,
    }
    return root, call


@pytest.mark.parametrize("is_nested", [False, True])
def test_langsmith_runs_are_read_as_rows_or_as_a_tree(read, is_nested):
    root, call = langsmith_runs()
    [session] = read([root | {"child_runs": [call]}] if is_nested else [call, root]).sessions
    counts = session.counts
    assert (texts(session, "user"), texts(session, "assistant")) == (["Why?"], ["Because."])
    assert (counts.session, counts.model, counts.tokens, counts.cost) == ("s1", "model-a", 110, 0.5)


@pytest.mark.parametrize(("source", "verdicts"), [("api", 1), ("app", 1), ("model", 0)])
def test_langsmith_feedback_counts_if_a_person_gave_it(read, source, verdicts):
    row = {"id": "f1", "run_id": "r2", "key": "thumbs", "score": True, "created_at": START + 9}
    [session] = read(langsmith_runs(), [row | {"feedback_source": {"type": source}}]).sessions
    assert (session.counts.has_verdict, session.counts.success) == (verdicts, verdicts)
