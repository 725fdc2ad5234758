"""Codex rollouts: lines of `{timestamp, type, payload}`. Only the first names the session."""

import re
from collections.abc import Iterator
from typing import Any, Final

from nirboard import identity
from nirboard.events import Event
from nirboard.formats.agents.codex import code_mode, rollouts
from nirboard.formats.agents.codex.attributes import attributes_of, described, is_subagent
from nirboard.formats.agents.codex.endings import McpResults, OwnStops, ending
from nirboard.formats.agents.processes import POLLS, RUNNING, LateExits, unwrap
from nirboard.formats.agents.stages import in_stages
from nirboard.formats.agents.totals import as_hints
from nirboard.formats.messages import (
    first,
    mapping,
    message_events,
    service_tier,
    text_of,
    usage_fields,
)
from nirboard.formats.messages.people import attribute, is_automatic
from nirboard.formats.reader import Reader
from nirboard.formats.records import Record, passed_over

_NAME: Final = "codex"
_SILENT_TYPES: Final = ("compacted", "world_state", "inter_agent_communication_metadata")
_TYPES: Final = (
    "session_meta", "turn_context", "response_item", "event_msg", "token_usage_record", "compacted",
)  # fmt: skip
_ENVELOPE: Final = frozenset({"timestamp", "ordinal", "type", "payload", "metadata"})

# Notices that repeat an item, or say nothing that is counted.
_SILENT_NOTICES: Final = (
    "agent_message", "agent_reasoning", "agent_reasoning_raw_content", "context_compacted",
    "entered_review_mode", "exited_review_mode", "item_completed", "patch_apply_end",
    "sub_agent_activity", "task_complete", "thread_goal_updated", "thread_rolled_back",
    "token_count", "turn_aborted", "turn_complete", "web_search_end",
)  # fmt: skip

_REQUEST_AFTER_CONTEXT: Final = "## My request for Codex:"
_APPROVED_PLANS: Final = ("PLEASE IMPLEMENT THIS PLAN:", "A previous agent produced the plan below")
_BRIEFING_OF_A_FORK: Final = "You are the newly spawned agent."
_STILL_RUNNING: Final = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)
_NOT_CARRIED_OUT: Final = re.compile(
    r"(?:apply_patch verification|collab spawn|exec_command|write_stdin) failed"
    r"|failed to parse function arguments|failed in sandbox|execution error|unsupported call"
    r"|(?:exec command |patch )?(?:rejected|aborted) by user"
)


def recognises(record: Record) -> bool:
    """A type that is new to us is known by its envelope alone."""
    if "payload" not in record or not isinstance(kind := record.get("type"), str):
        return False
    is_bare = "timestamp" in record and record.keys() <= _ENVELOPE
    return kind in _TYPES or (is_bare and "_" in kind and kind.islower() and kind.isidentifier())


def decode(record: Record) -> Iterator[Event]:
    for event in _events(record["type"], mapping(record["payload"])):
        event.thread, event.time = identity.FILE, record.get("timestamp")
        if event.kind == "meta" and event.event_id is None:
            names = event.session_id, event.call_id, event.model, event.text, event.hints
            event.event_id = identity.digest(event.time, *names)
        yield event


def _events(kind: str, payload: Record) -> list[Event]:
    match kind:
        case "session_meta":
            return [_header(payload), _description(payload)]
        case "turn_context":
            return [_turn(payload), *_permissions(payload)]
        case "token_usage_record":
            return [_bill(payload)]
        case "response_item":
            return list(_item(payload))
        case "event_msg":
            return _notice(payload)
    return [] if kind in _SILENT_TYPES else [passed_over(kind)]


def _header(payload: Record) -> Event:
    source = mapping(payload.get("source"))
    spawn = mapping(mapping(source.get("subagent")).get("thread_spawn"))
    has_history = first(payload, "forked_from_id", "subagent_history_start_ordinal")
    return Event(
        kind="meta",
        session_id=payload["id"],
        parent_id=first(payload | spawn, "forked_from_id", "parent_thread_id"),
        subagent=is_subagent(payload),
        hints={rollouts.HEADER: rollouts.FORK if has_history else "new"},
    )


def _description(header: Record) -> Event:
    logs_ends = header.get("history_mode") == "paginated"
    return described(attributes_of(header), {code_mode.LOGS_ENDS: "1"} if logs_ends else None)


def _permissions(context: Record) -> list[Event]:
    policy = context.get("approval_policy")
    return [described({"permission_mode": policy})] if isinstance(policy, str) else []


def _turn(payload: Record) -> Event:
    hints = {rollouts.TURN: payload.get("turn_id") or ""}
    return Event(kind="meta", model=payload.get("model"), hints=hints)


def _notice(payload: Record) -> list[Event]:
    """Replies and calls are read from the items, which every version writes."""
    match payload:
        case {"type": "task_started" | "turn_started"}:
            return [_turn(payload)]
        case {"type": "user_message", "message": text}:
            has_images = payload.get("images") or payload.get("local_images")
            return [Event(kind="user")] if has_images and not text else _prompt(text)
        case {"type": "item_completed", "item": {"type": "UserMessage", "content": content}}:
            return _prompt(content)
        case {"type": "turn_aborted", "reason": "interrupted"}:
            return [Event(kind="interrupt")]
        case {"type": "token_count", "info": {"total_token_usage": dict()} as info}:
            return [_usage(info)]
        case {"type": "exec_command_end" | "mcp_tool_call_end"}:
            return ending(payload)
        case {"type": "item_completed", "item": dict(item)}:
            return ending(item)
        case {"type": "thread_settings_applied", "thread_settings": dict(settings)}:
            tier = service_tier(settings) or rollouts.STANDARD
            return [Event(kind="meta", hints={rollouts.TIER: tier})]
        case {"type": "error" | "stream_error"} | {
            "type": "task_complete" | "turn_complete",
            "error": {"message": _},
        }:
            failure = mapping(payload.get("error")) or payload
            return [Event(kind="api_error", text=text_of(failure.get("message")))]
    return [] if payload.get("type") in _SILENT_NOTICES else [passed_over(payload.get("type"))]


def _prompt(content: Any) -> list[Event]:
    turns = [e for e in message_events({"role": "user", "content": content}) if e.kind == "user"]
    turns = [turn for turn in turns if not is_automatic(turn)]
    for turn in turns:
        attribute(turn)
        if turn.text and turn.text.startswith(_APPROVED_PLANS):
            turn.text = "Implement the plan."  # the model wrote the rest
        elif turn.text:
            turn.text = turn.text.rpartition(_REQUEST_AFTER_CONTEXT)[2].strip()
    return turns


def _usage(info: Record) -> Event:
    """Its id is the total, so a total that is only said again adds no event."""
    total = usage_fields(info["total_token_usage"], cache_included=True)
    latest = usage_fields(info.get("last_token_usage"), cache_included=True)
    hints = as_hints(total)
    return Event(kind="usage", event_id=identity.digest(hints), hints=hints, **(latest or total))


def _bill(record: Record) -> Event:
    """Read one model call's own bill. A compaction is billed nowhere else."""
    usage = {"service_tier": record.get("service_tier")} | record["usage"]
    usage["cache_write_tokens"] = usage.get("cache_write_input_tokens")
    return Event(
        kind="usage",
        event_id=identity.digest(record),
        model=record.get("model"),
        hints={rollouts.ITEMISED: "1"},
        **usage_fields(usage, cache_included=True),
    )


def _item(payload: Record) -> Iterator[Event]:
    if payload.get("role") == "user":
        for prompt in _prompt(payload.get("content")):
            yield Event(kind="meta", text=prompt.text, hints={rollouts.ECHO: "1"})
    elif payload.get("type") != "agent_message":  # one agent's mail to another
        for event in message_events(payload):
            if event.tool == "write_stdin":
                event.hints = {POLLS: str(mapping(event.arguments).get("session_id"))}
            if event.kind != "tool_result":
                yield event
                if event.tool == code_mode.SCRIPT_TOOL:
                    yield from code_mode.nested_calls(event)
            elif not (event.text or "").startswith(_BRIEFING_OF_A_FORK):
                yield _with_status(event)
                yield from code_mode.printed(event.call_id, payload.get("output"))


def _with_status(result: Event) -> Event:
    wrapped = result.text or ""
    unwrap(result)
    if result.exit_code is not None:
        return result
    if running := _STILL_RUNNING.search(wrapped.partition("\nOutput:")[0]):
        result.hints = {RUNNING: running[1]}
    elif _NOT_CARRIED_OUT.match(wrapped):
        result.is_error = True
    return result


READER = Reader(
    name=_NAME,
    recognises=recognises,
    decode=decode,
    assemble=in_stages(
        _NAME, rollouts.Rollouts, code_mode.Scripts, McpResults, LateExits, OwnStops
    ),
    append_only=True,
    version=2,
)
