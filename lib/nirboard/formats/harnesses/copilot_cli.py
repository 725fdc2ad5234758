"""GitHub Copilot CLI's `events.jsonl`, which its SDK writes too."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from nirboard import identity
from nirboard.events import REPLY_KINDS, Event
from nirboard.formats.agents.context import context
from nirboard.formats.agents.processes import POLLS, RUNNING, LateExits
from nirboard.formats.agents.stages import Stage, in_stages
from nirboard.formats.agents.totals import as_hints, total_of
from nirboard.formats.messages import first, mapping, message_events, tool_call, usage_fields
from nirboard.formats.reader import Reader
from nirboard.formats.records import Record, passed_over

_NAME: Final = "copilot_cli"
_FAMILIES: Final = (
    "session.", "user.", "assistant.", "tool.", "system.", "hook.", "permission.", "subagent.",
    "skill.", "abort",
)  # fmt: skip
_EXITED: Final = re.compile(r"<(?:exited|[^<>]* completed) with exit code (-?\d{1,10})>")
_RUNNING: Final = re.compile(r"<command [^<>]*?(?:shellId|sessionId|id): ([\w-]+)")
_NUMBERED_LINES: Final = re.compile(r"\d+\. ")


def recognises(record: Record) -> bool:
    if not isinstance(record.get("data"), dict) or not {"id", "timestamp"} <= record.keys():
        return False
    kind = record.get("type")
    return isinstance(kind, str) and ("parentId" in record or kind.startswith(_FAMILIES))


def decode(record: Record) -> list[Event]:
    kind, data = record["type"], record["data"]
    if not kind.startswith(_FAMILIES):
        return [passed_over(kind)]
    is_subagent = bool(record.get("agentId") or data.get("parentToolCallId"))
    events = list(_events(kind, data))
    for part, event in enumerate(events):
        event.thread, event.time = identity.FILE, record["timestamp"]
        event.event_id, event.subagent = f"{record['id']}/{part}", is_subagent
    return [event for event in events if not (is_subagent and event.kind in ("user", "interrupt"))]


def _events(kind: str, data: Record) -> Iterator[Event]:
    match kind:
        case "session.start":
            yield _describe(data, mapping(data.get("context")))
        case "session.model_change":
            yield Event(kind="meta", model=data.get("newModel"))
        case "user.message" if not first(data, "source") and not data.get(
            "isAutopilotContinuation"
        ):
            yield from message_events({"role": "user", "content": data.get("content")})
        case "assistant.message":
            for event in _reply(data):
                event.model, event.request_id = data.get("model"), data.get("apiCallId")
                yield event
        case "tool.execution_complete" if not data.get("isUserRequested"):
            yield _result(data, mapping(data.get("result")))
        case "abort" if "limit" not in str(data.get("reason")):
            yield Event(kind="interrupt")
        case "session.error":
            yield Event(kind="api_error", text=data.get("message"))
        case "session.shutdown":
            yield from _totals(mapping(data.get("modelMetrics")))


def _describe(start: Record, place: Record) -> Event:
    directory = first(place, "repository", "gitRoot", "cwd")
    return Event(
        kind="meta",
        session_id=start["sessionId"],
        model=start.get("selectedModel"),
        attributes=context(_NAME, version=start.get("copilotVersion"), directory=directory),
    )


def _reply(message: Record) -> Iterator[Event]:
    yield from message_events({"role": "assistant", "content": message.get("content")})
    for request in message.get("toolRequests") or ():
        name, arguments = request["name"], request.get("arguments")
        call = tool_call(name, arguments, request.get("toolCallId"))
        shell = first(mapping(arguments), "shellId", "sessionId")
        if shell and name.startswith(("read_", "write_")):
            call.hints = {POLLS: str(shell)}
        yield call
    if tokens := message.get("outputTokens"):
        yield Event(kind="usage", output_tokens=tokens)


def _result(data: Record, answer: Record) -> Event:
    """Give a call's result. It does not name its tool, so a file is known by how it is shown."""
    text = answer.get("content") or mapping(data.get("error")).get("message") or ""
    result = Event(kind="tool_result", call_id=data.get("toolCallId"), text=text)
    result.is_error = data.get("success") is False
    output, _, status = text.rstrip().rpartition("\n")
    telemetry = mapping(mapping(data.get("toolTelemetry")).get("properties"))
    if telemetry.get("command") == "view":
        result.tool = "view"
    elif ended := _EXITED.fullmatch(status):
        result.text, result.exit_code = output, int(ended[1])
    elif (running := _RUNNING.match(status)) and not status.endswith("stopped>"):
        result.text, result.hints = output, {RUNNING: running[1]}
    elif _NUMBERED_LINES.match(text):
        result.tool = "view"
    return result


def _totals(metrics: Record) -> Iterator[Event]:
    for model, used in metrics.items():
        usage = mapping(used.get("usage"))
        counts = {
            "input_tokens": usage.get("inputTokens"),
            "cache_read_tokens": usage.get("cacheReadTokens"),
            "cache_write_tokens": usage.get("cacheWriteTokens"),
            "output_tokens": usage.get("outputTokens"),
        }
        if any(counts.values()):
            total = usage_fields(counts, cache_included=True)
            yield Event(kind="meta", model=model, hints=as_hints(total))


class SelectedModel(Stage):
    """Gives the selected model to the replies of older releases, which do not name theirs."""

    def __init__(self) -> None:
        self._model: str | None = None

    def feed(self, event: Event) -> Iterator[Event]:
        if event.kind == "meta" and not total_of(event):
            self._model, event.model = event.model or self._model, None
        elif event.kind in (*REPLY_KINDS, "usage") and not event.subagent:
            self._model = event.model = event.model or self._model
        yield event


class ShutdownTotals(Stage):
    """Bills each model's total at the last shutdown, which alone counts input tokens.

    A session that went on after it, or never shut down, has only its output tokens, and no cost.
    """

    def __init__(self) -> None:
        self._totals: dict[str | None, Event] = {}
        self._outputs: dict[str | None, Event] = {}
        self._has_ended = False

    def feed(self, event: Event) -> Iterator[Event]:
        if total := total_of(event):
            self._totals[event.model] = replace(event, kind="usage", hints=None, **total)
            self._has_ended = True
        elif event.kind == "usage":
            earlier = self._outputs.get(event.model)
            tokens = sum(bill.output_tokens or 0 for bill in (earlier, event) if bill)
            self._outputs[event.model] = replace(event, output_tokens=tokens)
            self._has_ended = False
        else:
            yield event

    def finish(self) -> Iterator[Event]:
        for model, bill in (self._totals if self._has_ended else self._outputs).items():
            yield replace(bill, subagent=self._outputs.get(model, bill).subagent)


READER = Reader(
    name=_NAME,
    recognises=recognises,
    decode=decode,
    assemble=in_stages(_NAME, SelectedModel, LateExits, ShutdownTotals),
)
