"""Inspect's evaluation logs: one JSON document, or an `.eval` archive with a member per sample."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Final

from nirboard import identity
from nirboard.errors import UnreadableError
from nirboard.events import Event
from nirboard.formats.benchmarks.trials import BenchmarkTrial, Roles, trial_events
from nirboard.formats.containers.peeking import peek
from nirboard.formats.messages import first, mapping, message_events, text_of, tool_call
from nirboard.formats.reader import Reader
from nirboard.formats.records import BESIDE, Record

_GRADES: Final = {"c": 1, "p": 0.5, "i": 0, "n": 0, "yes": 1, "true": 1, "no": 0, "false": 0}
_SPEC: Final = ("task", "model", "task_id", "run_id", "created", "headline_metric")
_ATTACHMENT: Final = "attachment://"


def roles(paths: Sequence[Path]) -> Roles:
    """Tell each sample in an archive what its header says, and pass over the summaries."""
    headers = {path.parent.parent: path for path in paths if path.match("_journal/start.json")}
    headers |= {path.parent: path for path in paths if path.name == "header.json"}
    logs = {root: log for root, path in headers.items() if _is_log(log := peek(path))}
    specs = {root: {name: log["eval"].get(name) for name in _SPEC} for root, log in logs.items()}
    found: Roles = {}
    for path in paths if specs else ():
        if root := next((folder for folder in path.parents if folder in specs), None):
            is_sample = path.relative_to(root).parts[0] == "samples"
            found[path] = {"eval": specs[root]} if is_sample else None
    return found


def recognises(record: Record) -> bool:
    return _is_log(record) or {"id", "epoch", "input", "target"} <= record.keys()


def _is_log(record: Record) -> bool:
    return isinstance(spec := record.get("eval"), dict) and {"task", "model"} <= spec.keys()


def decode(record: Record) -> list[Event]:
    if _is_log(record):
        return [
            e for sample in record.get("samples") or () for e in _sample(sample, record["eval"])
        ]
    if spec := mapping(record.get(BESIDE)).get("eval"):
        return _sample(record, spec)
    raise UnreadableError("an Inspect sample names no task; name its whole log")


def _sample(sample: Record, spec: Record) -> list[Event]:
    """Give one epoch of one sample. A retried evaluation copies those that ended, ids and all."""
    model, task = spec["model"], f"{spec['task']}/{sample['id']}"
    attempt = sample.get("uuid") or first(spec, "task_id", "run_id", "created")
    trial = BenchmarkTrial(
        session=identity.digest(attempt, model, task, sample.get("epoch")),
        task=task,
        model=model,
        score=None if sample.get("error") else _score(mapping(sample.get("scores")), spec),
        started=sample.get("started_at") or spec.get("created"),
    )
    attachments = mapping(sample.get("attachments"))
    messages = (_resolved(message, attachments) for message in sample.get("messages") or ())
    events = [event for message in messages for event in _message(message, model)]
    if usage := mapping(mapping(sample.get("model_usage")).get(model)):  # a grader's is left out
        events.append(_bill(usage, model))
    return trial_events(trial, events)


def _score(scores: Record, spec: Record) -> Any:
    """Give the value of the headline scorer, or of the first."""
    headline = mapping(spec.get("headline_metric"))
    score = scores.get(headline.get("scorer", "")) or next(iter(scores.values()), None)
    value = mapping(score).get("value")
    if isinstance(value, dict):
        value = value.get(headline.get("score"), value)
    if isinstance(value, str):
        with suppress(ValueError):
            return _GRADES[value.lower()] if value.lower() in _GRADES else float(value)
    return value


def _resolved(value: Any, attachments: Record) -> Any:
    """Put back the long texts that Inspect stores once, and refers to by their hashes."""
    if isinstance(value, dict):
        return {name: _resolved(member, attachments) for name, member in value.items()}
    if isinstance(value, list):
        return [_resolved(member, attachments) for member in value]
    if isinstance(value, str) and value.startswith(_ATTACHMENT):
        return attachments.get(value.removeprefix(_ATTACHMENT), value)
    return value


def _message(message: Record, model: str) -> Iterator[Event]:
    said = {"role": message["role"], "content": message.get("content")}
    if message["role"] == "tool":
        error = mapping(message.get("error"))
        name = message.get("function")
        yield Event(
            kind="tool_result",
            tool="view" if name == "text_editor" else name,  # its answers quote the file
            call_id=message.get("tool_call_id"),
            text=error.get("message") or text_of(message.get("content")),
            is_error=True if error else None,  # a command's exit code is not logged
        )
    elif message["role"] == "user":
        yield from message_events(said)
    elif message["role"] == "assistant" and message.get("source") != "input":
        calls = message.get("tool_calls") or ()
        events = message_events(said)
        events += [tool_call(one["function"], one.get("arguments"), one.get("id")) for one in calls]
        for event in events:
            event.model = model
            yield event


def _bill(usage: Record, model: str) -> Event:
    """Bill a sample. Its total tells whether the input includes the cache, as it once did."""
    fresh, output = usage.get("input_tokens") or 0, usage.get("output_tokens") or 0
    read, written = (usage.get(f"input_tokens_cache_{use}") or 0 for use in ("read", "write"))
    if usage.get("total_tokens") == fresh + output and fresh >= read + written:
        fresh -= read + written
    return Event(
        kind="usage",
        model=model,
        input_tokens=fresh,
        cache_read_tokens=read,
        cache_write_tokens=written,
        output_tokens=output,
        cost_usd=usage.get("total_cost"),
    )


READER = Reader(name="inspect_ai", recognises=recognises, decode=decode, uses_neighbours=True)
