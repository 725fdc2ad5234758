import base64
import json
from itertools import pairwise

import pytest

from tests.formats.requests import shapes

A = shapes.examples()[0]
PROBE = "litellm-internal-health-check"


def call(minute, words, reply, *, model="claude-sonnet-4-6", usage=None, **request):
    roles = ["user", "assistant"] * len(words)
    messages = [{"role": role, "content": text} for role, text in zip(roles, words, strict=False)]
    return {
        "timestamp": f"2026-11-02T08:{minute:02}:00Z",
        "request": {"model": model, "messages": messages, **request},
        "response": {
            "id": f"msg_{minute}",
            "type": "message",
            "model": model,
            "content": [{"type": "text", "text": reply}] if isinstance(reply, str) else reply,
            "usage": {"input_tokens": 1000, "output_tokens": 100, **(usage or {})},
        },
    }


@pytest.mark.parametrize(
    "mark",
    [
        {"request_tags": [PROBE]},
        {"request_tags": json.dumps([PROBE])},
        {"api_key": PROBE},
        {"metadata": {"internal_call_origin": "autorouter_classifier"}},
    ],
)
def test_the_gateways_own_calls_are_no_sessions(read, mark):
    found = read([row | mark for row in shapes.litellm_spend_logs([A])])
    assert (found.sessions, found.rejected) == ([], [])


@pytest.mark.parametrize(
    "user", [json.dumps({"device_id": "d1", "session_id": "s-9"}), "user_d1_account__session_s-9"]
)
def test_claude_codes_session_outlasts_compaction_and_holds_its_subagents(read, user):
    own = {"metadata": {"user_id": user}}
    agent = {"system": "Agent threads always have their cwd reset.", "tools": [{"name": "Read"}]}
    haiku = "claude-haiku-4-5"
    sessions = read([
        call(0, ["Sort the shelves"], "Shelves", model=haiku, system="Give it a title.", **own),
        call(1, ["Sort the shelves"], "Sorted.", **own),
        call(2, ["No, that is wrong. Look again."], "Seen.", model=haiku, **agent, **own),
        call(3, ["Now label them"], "Labelled.", **own),
    ]).sessions  # fmt: skip
    (row,) = (session.counts for session in sessions if session.counts.session == "s-9")
    assert (row.model, row.turns, row.output_tokens) == ("claude-sonnet-4-6", 2, 300)


def chained(name):
    rows = shapes.litellm_payloads([A])
    for n, row in enumerate(rows):
        row["id"] = row["response"]["id"] = name(f"resp_{n}")
    for n, (_, row) in enumerate(pairwise(rows)):
        row["messages"] = row["messages"][-1:]
        row["model_parameters"] = {"previous_response_id": f"resp_{n}"}
    return rows


def test_a_chain_holds_through_the_ids_that_litellm_wraps(only):
    head = b"litellm:custom_llm_provider:openai;model_id:m;response_id:"
    row = only(chained(lambda own: "resp_" + base64.b64encode(head + own.encode()).decode())).counts
    assert (row.turns, row.model) == (3, A.model)


def test_pieces_of_a_chain_that_cannot_be_joined_count_for_no_model(read):
    rows = [session.counts for session in read(chained(lambda own: f"sealed-{own}")).sessions]
    assert [row.model for row in rows if "unjoined" not in row.attributes] == [A.model]
    assert {row.model for row in rows if row.attributes.get("unjoined") == "chain"} == {None}


def test_conversations_merged_by_their_examples_count_for_no_model(only):
    rows = [call(n, ["hot", "cold", word], "?") for n, word in enumerate(("up", "wet", "far"))]
    row = only(rows).counts
    assert (row.model, row.attributes["unjoined"]) == (None, "examples")


def test_an_edited_turn_or_a_log_that_starts_late_keeps_its_model(only):
    edits = [call(n, ["hot", "cold", word], "?") for n, word in enumerate(("up", "wet"), 1)]
    later = call(5, ["hot", "cold", "up", "?", "far"], "near")
    assert only([call(0, ["hot"], "cold"), *edits]).counts.model
    assert only([edits[0], later]).counts.model


@pytest.mark.parametrize("in_content", [True, False])
def test_a_stated_fallback_counts_for_the_model_that_declined(only, in_content):
    hop = {"type": "fallback", "from": {"model": "claude-fable-5-1"}}
    blocks = [*([hop] if in_content else []), {"type": "text", "text": "Yes."}]
    steps = None if in_content else {"iterations": [{"type": "fallback_message"}]}
    row = call(0, ["Well?"], blocks, model="claude-fable-5", usage=steps)
    row["request"]["model"] = "claude-fable-5-1"
    assert only([row]).counts.model == "claude-fable-5-1"


def test_an_advisor_and_a_compaction_are_billed_beside_the_reply(only):
    steps = [
        {"type": "message", "input_tokens": 1000, "output_tokens": 100},
        {"type": "compaction", "input_tokens": 2000, "output_tokens": 0},
        {"type": "advisor_message", "model": "claude-opus-4-8", "output_tokens": 400},
    ]
    row = only([call(0, ["Well?"], "Yes.", usage={"iterations": steps})]).counts
    assert (row.model, row.tokens) == ("claude-sonnet-4-6", 3500)
    assert row.cost == pytest.approx(0.0045 + 0.006 + 0.01)


def test_an_hours_cache_is_billed_at_twice_the_input_price(only):
    hour = {
        "cache_creation_input_tokens": 500,
        "cache_creation": {"ephemeral_1h_input_tokens": 500},
    }
    assert only([call(0, ["Well?"], "Yes.", usage=hour)]).counts.cost == pytest.approx(0.0075)


def chat(usage, **more):
    choices = [{"message": {"role": "assistant", "content": "Yes."}}]
    body = {"id": "c1", "model": "gpt-5.5", "choices": choices, "usage": usage, **more}
    return {"request": {"messages": [{"role": "user", "content": "Well?"}]}, "response": body}


@pytest.mark.parametrize(("total", "output"), [(150, 50), (190, 90)])
def test_reasoning_is_added_only_if_the_total_shows_it_apart(only, total, output):
    usage = {"prompt_tokens": 100, "completion_tokens": 50, "total_tokens": total}
    usage["completion_tokens_details"] = {"reasoning_tokens": 40}
    assert only([chat(usage)]).counts.output_tokens == output


def test_the_tier_that_a_response_states_sets_its_price(only):
    usage = {"prompt_tokens": 1000, "completion_tokens": 100}
    assert only([chat(usage, service_tier="priority")]).counts.cost == pytest.approx(0.02)
    batched = chat(usage) | {"id": "batch_req_1", "custom_id": "a"}
    assert only([batched]).counts.cost == pytest.approx(0.004)


def test_a_failed_server_tool_is_an_error(only):
    failure = {"type": "web_fetch_tool_result_error", "error_code": "url_not_accessible"}
    blocks = [
        {"type": "server_tool_use", "id": "t1", "name": "web_fetch", "input": {"url": "u"}},
        {"type": "web_fetch_tool_result", "tool_use_id": "t1", "content": failure},
    ]
    assert only([call(0, ["Fetch it"], blocks)]).counts.signal_counts["tool_error"] == 1


def test_a_failed_hosted_tool_is_an_error(only):
    def session(status):
        search = {"type": "file_search_call", "id": "fs_1", "status": status}
        reply = {"type": "message", "role": "assistant", "content": "Nothing."}
        body = {"id": "resp_1", "object": "response", "output": [search, reply]}
        return only([{"request": {"model": "gpt-5.5", "input": "Find it"}, "response": body}])

    assert session("failed").counts.signal_counts["tool_error"] == 1
    assert "tool_error" not in session("completed").counts.signal_counts
