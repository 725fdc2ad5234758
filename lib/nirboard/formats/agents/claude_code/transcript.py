"""Claude Code's session transcripts: one line for each block of a message."""

import re
from collections.abc import Iterator
from typing import Final

from nirboard import identity
from nirboard.events import Event
from nirboard.formats.agents.claude_code import bills, messages, prompts
from nirboard.formats.agents.context import context
from nirboard.formats.agents.stages import in_stages
from nirboard.formats.messages import mapping
from nirboard.formats.reader import Reader
from nirboard.formats.records import Record, passed_over

_NAME: Final = "claude_code"
_MESSAGES: Final = ("user", "assistant")
_SESSIONLESS: Final = ("summary", "file-history-", "attribution-snapshot")
_FOREIGN_KEYS: Final = frozenset({"kind", "role", "traceId", "messages"})
_COMMON_KEYS: Final = frozenset({"id", "message"})
_UUID: Final = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_BOOKKEEPING: Final = frozenset({
    "system", "attachment", "progress", "summary", "file-history-snapshot", "file-history-delta",
    "attribution-snapshot", "last-prompt", "permission-mode", "mode", "ai-title", "custom-title",
    "agent-name", "pr-link", "bridge-session", "worktree-state", "api-request", "cost-state",
})  # fmt: skip
_MAIN_LOOP: Final = ("sdk", "repl_main_thread")
_HEADLESS: Final = ("sdk-", "mcp", "claude-code-github-action")
_INTERACTIVE: Final = ("cli", "claude-vscode", "claude-desktop")


def recognises(record: Record) -> bool:
    kind = record.get("type")
    if not isinstance(kind, str):
        return False
    if "sessionId" not in record:
        return kind.startswith(_SESSIONLESS) and ("leafUuid" in record or "messageId" in record)
    if "parentUuid" in record:
        return True
    if kind in _MESSAGES:
        return isinstance(record.get("message"), dict)
    if not (kind.islower() and _FOREIGN_KEYS.isdisjoint(record)):
        return False
    is_like_its_own = "-" in kind or _UUID.fullmatch(str(record["sessionId"]))
    return bool(is_like_its_own) or _COMMON_KEYS.isdisjoint(record)


def decode(record: Record) -> list[Event]:
    kind = record["type"]
    if kind not in _BOOKKEEPING and kind not in (*_MESSAGES, "queue-operation"):
        return [passed_over(kind)]
    events = list(_events(record))
    for part, event in enumerate(events):
        if event.event_id is None and record.get("uuid"):
            event.event_id = f"{record['uuid']}/{part}"
    events += _about_session(record, events)
    for event in events:
        event.session_id, event.time = record["sessionId"], record.get("timestamp")
        event.subagent = event.subagent or record.get("isSidechain")
    return events


def _events(record: Record) -> Iterator[Event]:
    """What happened. Its ids are the same in every copy of the session."""
    match record:
        case {"type": "assistant", "isApiErrorMessage": True}:
            yield messages.failure(mapping(record["message"]))
        case {"type": "assistant"}:
            yield from messages.reply(mapping(record["message"]))
        case {"type": "user"}:
            yield from messages.prompt_or_results(record, mapping(record["message"])["content"])
        case {"type": "system", "subtype": "api_error"}:
            yield Event(kind="api_error")
        case {"type": "system", "subtype": "scheduled_task_fire"}:
            yield prompts.scheduler_fired()
        case {"type": "queue-operation"}:
            yield from prompts.queue_operation(record)
        case {"attachment": {"type": "queued_command", "prompt": prompt} as queued}:
            if queued.get("commandMode") in (None, "prompt"):  # sent while the agent was busy
                line = record | queued
                yield from messages.prompt_or_results(line, prompt)
                if not messages.is_from_person(line):
                    yield prompts.not_typed(prompt)


def _about_session(record: Record, happened: list[Event]) -> Iterator[Event]:
    """Copied lines lose to their originals, so what they say of their session has its own id."""
    parent = mapping(record.get("forkedFrom")).get("sessionId")
    if parent and (happened or record["type"] in _MESSAGES):
        yield Event(kind="meta", event_id=f"fork/{record['sessionId']}", parent_id=parent)
    for event in _facts(record, happened):
        event.event_id = identity.digest(record["sessionId"], event.event_id)
        yield event


def _facts(record: Record, happened: list[Event]) -> Iterator[Event]:
    match record:
        case {"type": "cost-state"} if not record.get("hasUnknownModelCost"):
            yield from bills.stated_total(record.get("totalCostUSD"), record.get("modelUsage"))
        case {"type": "api-request", "params": {"model": str(model)}, "querySource": str(source)}:
            if source.startswith(_MAIN_LOOP):
                yield bills.requested(model)
        case {"attachment": {"type": "model", "identity": {"modelId": str(model)}}}:
            if not record.get("isSidechain"):
                yield bills.requested(model)
        case {"type": "user", "uuid": line} if any(event.kind == "user" for event in happened):
            shared = identity.COPY + identity.digest(line, record.get("timestamp"))
            yield Event(
                kind="meta",
                event_id=line,
                request_id=None if record.get("forkedFrom") else shared,
                attributes=_attributes(record),
            )


def _attributes(record: Record) -> dict[str, str]:
    return context(
        _NAME,
        version=record.get("version"),
        directory=str(record.get("cwd") or "").replace("\\", "/").partition("/.claude/")[0],
        launcher=_launcher(str(record.get("entrypoint"))),
        permission_mode=record.get("permissionMode"),
    )


def _launcher(entrypoint: str) -> str | None:
    if entrypoint.startswith(_HEADLESS):
        return "headless"
    return "interactive" if entrypoint.startswith(_INTERACTIVE) else None


READER = Reader(
    name=_NAME,
    recognises=recognises,
    decode=decode,
    assemble=in_stages(
        _NAME,
        prompts.Scheduled,
        prompts.QueuedPrompts,
        prompts.ApprovedPlans,
        bills.FailedModel,
        bills.BilledOnce,
        bills.StatedTotal,
    ),
    unique_ids=True,
    append_only=True,
    version=2,
)
