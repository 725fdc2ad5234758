"""OpenCode's sessions: the output of `opencode export`, and the files of its `storage` folder."""

from collections.abc import Iterator
from typing import Final

from nirboard.events import REPLY_KINDS, Event
from nirboard.formats.agents.context import context
from nirboard.formats.messages import first, mapping, message_events, tool_call
from nirboard.formats.reader import Reader
from nirboard.formats.records import BESIDE, Record, passed_over

_NAME: Final = "opencode"
_ABORTED_CALL: Final = "Tool execution aborted"
_SILENT_PARTS: Final = (
    "reasoning", "file", "step-start", "step-finish", "snapshot", "patch", "agent", "subtask",
    "compaction",
)  # fmt: skip


def recognises(record: Record) -> bool:
    if isinstance(info := record.get("info"), dict):
        is_export = _is_session(info) and "messages" in record
        return is_export or ("sessionID" in info and "parts" in record)
    if "sessionID" in record:
        return "id" in record and ("role" in record or "messageID" in record)
    return _is_session(record) and "time" in record


def _is_session(info: Record) -> bool:
    return str(info.get("id")).startswith("ses_")


def decode(record: Record) -> list[Event]:
    beside = mapping(record.get(BESIDE))
    session = mapping(beside.get("session"))
    if "messages" in record:
        session = record["info"]
        events = [_describe(session), *(e for held in record["messages"] for e in _message(held))]
    elif "parts" in record:
        events = _message(record)
    elif "messageID" in record:
        if record["type"] not in (*_SILENT_PARTS, "text", "tool", "retry"):
            return [passed_over(record["type"])]
        events = _part(record, beside.get("message") or _likely_message(record))
    elif "role" in record:
        events = list(_ending(record)) or [Event(kind="meta", event_id=record["id"])]
    else:
        session, events = record, [_describe(record)]
    parent = session.get("parentID")
    for event in events:
        event.session_id = session.get("id") or record.get("info", record)["sessionID"]
        event.parent_id, event.subagent = parent, bool(parent)
    return [event for event in events if not (parent and event.kind in ("user", "interrupt"))]


def _describe(session: Record) -> Event:
    """Name the session's setting. `opencode run` forbids questions, since nobody would answer."""
    rules = [
        (rule.get("permission"), rule.get("action")) for rule in session.get("permission") or ()
    ]
    attributes = context(
        _NAME,
        version=session.get("version"),
        directory=session.get("directory"),
        launcher="headless" if ("question", "deny") in rules else None,
    )
    return Event(
        kind="meta",
        event_id="session",
        time=_time(session, "created"),
        attributes=None if session.get("parentID") else attributes,
    )


def _message(message: Record) -> list[Event]:
    info, parts = message["info"], message["parts"]
    if info["role"] == "user":
        return _prompt(parts, info)
    return [*(event for part in parts for event in _part(part, info)), *_ending(info)]


def _likely_message(part: Record) -> Record:
    """Stand in for a stored part's missing message. Only what a model streams is timed."""
    is_typed = part["type"] == "text" and not _time(part, "start")
    return {"id": part["messageID"], "role": "user" if is_typed else "assistant"}


def _prompt(parts: list[Record], info: Record) -> list[Event]:
    """Give a person's turn. The files that it mentions are quoted in synthetic parts."""
    typed = [part for part in parts if part["type"] == "text" and not part.get("synthetic")]
    events = message_events({"role": "user", "content": typed})
    for event in events:
        event.event_id, event.time = info.get("id"), _time(info, "created")
    return events


def _part(part: Record, info: Record) -> list[Event]:
    if info["role"] == "user":
        return _prompt([part], info)
    events = []
    if part["type"] == "text" and not info.get("summary"):  # a summary is written for compaction
        events = message_events({"role": "assistant", "content": part.get("text")})
    elif part["type"] == "tool":
        events = list(_tool(part, part["state"]))
    elif part["type"] == "retry":
        events = [_failure(mapping(part.get("error")))]
    for event in events:
        event.event_id = part.get("id")
        event.time = event.time or _time(part, "start", "created") or _time(info, "created")
        if event.kind in (*REPLY_KINDS, "api_error"):
            event.model, event.request_id = info.get("modelID"), info.get("id")
    return events


def _tool(part: Record, state: Record) -> Iterator[Event]:
    """Give a call and its result. OpenCode hands a malformed call to a tool named `invalid`."""
    if state.get("status") == "pending":  # its arguments are still being written
        return
    name, call_id = part["tool"], part.get("callID")
    call = tool_call(name, state.get("input"), call_id)
    call.time = _time(state, "start")
    yield call
    if state.get("status") in ("completed", "error") and state.get("error") != _ABORTED_CALL:
        yield Event(
            kind="tool_result",
            tool=name,
            call_id=call_id,
            time=_time(state, "end"),
            text=first(state, "error", "output"),
            is_error=state["status"] == "error" or name == "invalid",
            exit_code=mapping(state.get("metadata")).get("exit"),
        )


def _ending(info: Record) -> Iterator[Event]:
    """Give a reply's bill, and its error if it has one."""
    events = [*_bill(mapping(info.get("tokens")), info.get("cost"))]
    if error := mapping(info.get("error")):
        is_stop = error.get("name") == "MessageAbortedError"
        events.append(Event(kind="interrupt") if is_stop else _failure(error))
    for event in events:
        event.event_id, event.time = info.get("id"), _time(info, "completed", "created")
        if event.kind != "interrupt":
            event.model, event.request_id = info.get("modelID"), info.get("id")
        yield event


def _bill(tokens: Record, cost: float | None) -> Iterator[Event]:
    """Bill a reply. A subscription's cost is logged as 0, and is left to the price table."""
    cache = mapping(tokens.get("cache"))
    counts = [tokens.get("input"), cache.get("read"), cache.get("write"), tokens.get("output")]
    fresh, read, written, output = (count or 0 for count in counts)
    reasoning = tokens.get("reasoning") or 0
    # Older releases count reasoning within the output, as OpenAI does.
    if reasoning > output or tokens.get("total") == fresh + read + written + output + reasoning:
        output += reasoning
    if any(counts):
        yield Event(
            kind="usage",
            input_tokens=fresh,
            cache_read_tokens=read,
            cache_write_tokens=written,
            output_tokens=output,
            cost_usd=cost or None,
        )


def _failure(error: Record) -> Event:
    return Event(
        kind="api_error", text=mapping(error.get("data")).get("message", error.get("name"))
    )


def _time(holder: Record, *moments: str) -> int | None:
    return first(mapping(holder.get("time")), *moments) or None


READER = Reader(name=_NAME, recognises=recognises, decode=decode, uses_neighbours=True)
