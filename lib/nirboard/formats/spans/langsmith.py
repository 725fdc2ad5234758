"""LangSmith: runs, each a row or nested in its parent, and the feedback on them."""

import re
from collections.abc import Iterator
from typing import Any

from nirboard.events import Event
from nirboard.formats.messages import first, mapping, structure, usage_fields
from nirboard.formats.records import Record
from nirboard.formats.spans import conventions
from nirboard.formats.spans.decoding import span_events, trace_events
from nirboard.formats.spans.envelopes import listed, time_of
from nirboard.formats.spans.ratings import is_from_users, rating
from nirboard.formats.spans.span import BILLED, Attributes, Span, trace_id

# A run's own `session_id` is its project. The conversation is named in its metadata.
_THREAD = ("session_id", "thread_id", "conversation_id")
_JUDGES_PROJECT = "evaluators"
_SPEAKER = re.compile(r"^(System|Human|AI|Tool): ", re.MULTILINE)


def recognises(record: Record) -> bool:
    entry = _entries(record)[0]
    return _is_run(entry) or _is_feedback(entry)


def decode(record: Record) -> Iterator[Event]:
    for entry in _entries(record):
        if _is_feedback(entry):
            yield from _feedback(entry)
        elif entry.get("session_name") != _JUDGES_PROJECT:
            yield from _run(entry, trace_id(first(entry, "trace_id", "id")), parent=None)


def _entries(record: Record) -> list[Record]:
    """The API answers with a page of runs."""
    return listed(record["runs"]) if "cursors" in record and record.get("runs") else [record]


def _is_run(record: Record) -> bool:
    return "run_type" in record and "id" in record and "start_time" in record


def _is_feedback(record: Record) -> bool:
    return "feedback_source" in record and "run_id" in record and "key" in record


def _run(run: Record, trace: str, parent: str | None) -> Iterator[Event]:
    span = Span(
        trace_id=trace,
        span_id=str(run["id"]),
        parent_id=first(run, "parent_run_id") or parent,
        name=run.get("name"),
        start=time_of(run["start_time"]),
        end=time_of(run.get("end_time")),
        failed=bool(run.get("error")),
        status_message=run.get("error"),
        attributes=_attributes(run),
    )
    yield from span_events([span])
    if run["run_type"] == "llm":  # feedback may name the call, and not its trace
        yield from trace_events(trace, names=[span.span_id])
    for child in listed(run.get("child_runs")):
        yield from _run(child, trace, span.span_id)


def _attributes(run: Record) -> Attributes:
    extra, inputs, outputs = (mapping(run.get(name)) for name in ("extra", "inputs", "outputs"))
    metadata = mapping(extra.get("metadata"))
    attributes = {
        "openinference.span.kind": run["run_type"],
        "session.id": first(metadata, *_THREAD) or run.get("thread_id"),
        "user.id": metadata.get("user_id"),
        "input.value": inputs,
        "output.value": outputs["output"] if outputs.keys() == {"output"} else outputs,
        "tool_call_id": extra.get("tool_call_id"),
    }
    if run["run_type"] != "llm":  # its tokens would be the sum of its calls'
        return attributes
    return attributes | {
        "input.value": _transcript(inputs.get("prompts")) or inputs,
        "model": metadata.get("ls_model_name"),
        "invocation_params": extra.get("invocation_params"),
        "gen_ai.usage.cost": run.get("total_cost"),
        BILLED: _usage(run, [outputs, conventions.generation_of(attributes), metadata]),
    }


def _usage(run: Record, holders: list[Record]) -> Attributes:
    """The SDK's count where the run has kept it, or else the server's columns."""
    counted = next(filter(None, (holder.get("usage_metadata") for holder in holders)), None)
    columns = run | {"prompt_tokens_details": run.get("prompt_token_details")}
    return usage_fields(counted or columns, cache_included=True)


def _transcript(prompts: Any) -> list[Record]:
    """LangChain's older tracers flatten a chat into one text, with a speaker before each part."""
    match structure(prompts):
        case [str(text)] if _SPEAKER.match(text):
            parts = _SPEAKER.split(text)[1:]
            said = zip(parts[::2], parts[1::2], strict=True)
            return [{"role": role, "content": content.strip()} for role, content in said]
    return []


def _feedback(row: Record) -> Iterator[Event]:
    """`app` is a person in LangSmith's own pages. `api` may be a button or a script."""
    source, run = mapping(row["feedback_source"]).get("type"), first(row, "trace_id", "run_id")
    if run and (source == "app" or (source in ("api", None) and is_from_users(row["key"]))):
        yield rating(
            rating_id=row["id"],
            name=row["key"],
            value=first(row, "score", "value"),
            time=time_of(first(row, "modified_at", "created_at")),
            withdrawn=False,
            trace=trace_id(run),
        )
