"""The results of tau2-bench: one file, or `results.json` beside a folder of simulations."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from nirboard import identity
from nirboard.errors import UnreadableError
from nirboard.events import Event
from nirboard.formats.benchmarks.trials import BenchmarkTrial, Roles, trial_events
from nirboard.formats.containers.peeking import peek
from nirboard.formats.messages import mapping, message_events, text_of, tool_call, usage_fields
from nirboard.formats.reader import Reader
from nirboard.formats.records import BESIDE, Record


def roles(paths: Sequence[Path]) -> Roles:
    """Tell each simulation that has a file of its own which model and domain it ran with."""
    apart = {
        path: path.parent.parent / "results.json"
        for path in paths
        if path.parent.name == "simulations"
    }
    runs = {path: peek(path) for path in set(apart.values()) & set(paths)}
    settings = {path: _settings(run) for path, run in runs.items() if _is_run(run)}
    found: Roles = {path: settings[run] for path, run in apart.items() if run in settings}
    return found | {path: None for path in settings if not runs[path].get("simulations")}


def recognises(record: Record) -> bool:
    return _is_run(record) or {"task_id", "termination_reason", "reward_info"} <= record.keys()


def _is_run(record: Record) -> bool:
    return "tasks" in record and {"agent_info", "user_info"} <= mapping(record.get("info")).keys()


def _settings(run: Record) -> Record:
    agent, place = (mapping(run["info"].get(name)) for name in ("agent_info", "environment_info"))
    return {"model": agent.get("llm"), "domain": place.get("domain_name")}


def decode(record: Record) -> list[Event]:
    if _is_run(record):
        settings = _settings(record)
        return [e for one in record.get("simulations") or () for e in _simulation(one, settings)]
    if "model" not in mapping(record.get(BESIDE)):
        raise UnreadableError("a tau2 simulation names no model; name the folder with results.json")
    return _simulation(record, record[BESIDE])


def _simulation(simulation: Record, settings: Record) -> list[Event]:
    model, messages = settings["model"], simulation.get("messages") or []
    task = "/".join(
        str(part) for part in (settings["domain"], simulation["task_id"]) if part is not None
    )
    trial = BenchmarkTrial(
        session=identity.digest(simulation["id"], model, task, simulation.get("trial")),
        task=task,
        model=model,
        score=mapping(simulation.get("reward_info")).get("reward"),
        started=simulation.get("start_time"),
    )
    is_greeting = (
        bool(messages) and messages[0]["role"] == "assistant" and not messages[0].get("usage")
    )
    events = []
    for message in messages[is_greeting:]:  # the harness greets the user in the agent's name
        for event in _message(message, model):
            event.time = message.get("timestamp")
            events.append(event)
    return trial_events(trial, events)


def _message(message: Record, model: str | None) -> Iterator[Event]:
    """Give a message's events. The simulated user's own tools and bill are not the agent's."""
    said = {"role": message["role"], "content": message.get("content")}
    if message["role"] == "user":
        yield from message_events(said)
    elif message["role"] == "assistant":
        calls = message.get("tool_calls") or ()
        events = message_events(said)
        events += [tool_call(call["name"], call.get("arguments"), call.get("id")) for call in calls]
        usage = usage_fields(message.get("usage"), cache_included=True)
        if usage or message.get("cost"):
            events.append(Event(kind="usage", cost_usd=message.get("cost") or None, **usage))
        for event in events:
            event.model = model
            yield event
    elif message["role"] == "tool":
        for answer in message.get("tool_messages") or [message]:
            if answer.get("requestor") != "user":
                text, failed = text_of(answer.get("content")), bool(answer.get("error"))
                yield Event(
                    kind="tool_result", call_id=answer.get("id"), text=text, is_error=failed
                )


READER = Reader(name="tau2", recognises=recognises, decode=decode, uses_neighbours=True)
