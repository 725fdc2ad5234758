"""`nirboard inspect`: what log files would give, shown without Spark or a lake."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from rich.text import Text
from typer import Option

from nirboard.cli import options
from nirboard.cli.console import TerminalProgress, err, out, plain, print_json
from nirboard.errors import InputError
from nirboard.events import USAGE_FIELDS, Event
from nirboard.home import DEFAULT_HOME
from nirboard.time_range import moment_of
from nirboard.words import few, plural

if TYPE_CHECKING:
    from nirboard.local.inspection import InspectedSession, Inspection
    from nirboard.signals import Signal
    from nirboard.signals.tasks.task import Task

_LINES_SHOWN = 3
_CAUSES_SHOWN = 10
_LINE_WIDTH = 200
_KIND_WIDTH = 13
_KIND_STYLES = {"user": "bold cyan", "assistant": "green", "api_error": "red"}
_TASK_FIELDS = ("start", "outcome", "rework", "model")
_EVENT_FIELDS = (
    "model", "tool", "call_id", "command", "arguments", "exit_code", "is_error", "value",
    *USAGE_FIELDS, "subagent", "reason",
)  # fmt: skip


def inspect(
    paths: options.Files,
    config: options.Config = None,
    home: Annotated[
        Path | None, Option(help="Note in this home's audit record that text was shown.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show the sessions, redacted events and signals in log files. Needs no Spark."""
    from nirboard.config import ConfigFiles
    from nirboard.formats.listing import find_logs
    from nirboard.local.inspection import inspect_files
    from nirboard.privacy.audit import audit

    listing = find_logs(paths, outside=[home or DEFAULT_HOME])
    if listing.skipped:
        skipped = few([path.name for path in listing.skipped])
        TerminalProgress().warn(f"skipped, as not JSON, CSV or Parquet files: {skipped}")
    if not listing.files:
        raise InputError(f"no log files in {few([str(path) for path in paths])}")
    inspection = inspect_files(listing.files, ConfigFiles.at(config), listing.skipped)
    if home:
        audit(home, "inspect", files=len(listing.files), sessions=len(inspection.sessions))
    for session in inspection.sessions:
        if as_json:
            print_json(_as_json(session))
        else:
            _show(session)
    if not as_json:
        _show_causes(inspection.sessions)
    _report(inspection)


def _as_json(session: "InspectedSession") -> dict[str, Any]:
    """Holds no place and no pseudonym, so that the same events print the same however saved."""
    from nirboard.local.causes import error_causes

    counts = session.counts
    return {
        "session_id": counts.session,
        "model": counts.model,
        "format": counts.format,
        "scenario": counts.scenario,
        "track": counts.track,
        "probability": counts.probability,
        "success": counts.success if counts.has_verdict else None,
        "confirmed": counts.confirmed if counts.has_any_verdict else None,
        "attended": bool(counts.attended),
        "tasks": [
            {name: getattr(task, name) for name in _TASK_FIELDS} for task in counts.task_rows
        ],
        "cost_usd": counts.cost if counts.has_cost else None,
        "counts": {
            "human_turns": counts.turns,
            "tool_calls": counts.tool_calls,
            "output_tokens": counts.output_tokens,
            "tokens": counts.tokens,
            "model_switches": counts.model_switches,
        },
        "causes": [asdict(cause) for cause in error_causes([session])],
        "events": [_event_as_json(*pair) for pair in session.events],
    }


def _event_as_json(event: Event, signals: Sequence["Signal"]) -> dict[str, Any]:
    given = {name: value for name in _EVENT_FIELDS if (value := getattr(event, name)) is not None}
    return {
        "kind": event.kind,
        "text": event.text,
        "time": None if event.time is None else moment_of(event.time).isoformat(),
        **given,
        "signals": [{k: v for k, v in asdict(one).items() if k != "event"} for one in signals],
    }


def _show(session: "InspectedSession") -> None:
    counts = session.counts
    facts = [
        counts.format,
        counts.started is not None and f"{moment_of(counts.started):%Y-%m-%d %H:%M} UTC",
        plural(counts.turns, "human turn"),
        plural(counts.tool_calls, "tool call"),
        counts.has_tokens and plural(counts.output_tokens, "output token"),
        f"${counts.cost:,.4f}" if counts.has_cost else "cost unknown",
        counts.has_verdict and ("success" if counts.success else "no success"),
        not counts.attended and "unattended",
    ]
    out.print(plain(f"{counts.session}  {counts.model or 'no model'}", "bold"))
    out.print(plain(" · ".join(str(fact) for fact in facts if fact), "dim"))
    lines = []
    tasks = {task.start: (number, task) for number, task in enumerate(counts.task_rows, start=1)}
    for place, (event, signals) in enumerate(session.events):
        if place in tasks:
            lines.append(_task_line(*tasks[place]))
        if event.kind not in ("usage", "meta") or event.reason:
            lines += _event_lines(event, signals)
    out.print(Text("\n").join(lines), end="\n\n", no_wrap=True, overflow="ellipsis")


def _show_causes(sessions: Sequence["InspectedSession"]) -> None:
    from nirboard.local.causes import error_causes

    if causes := error_causes(sessions):
        out.print(plain("Commonest causes of failed calls", "bold"))
    for cause in causes[:_CAUSES_SHOWN]:
        facts = [
            f"{cause.rule} ({cause.cause or 'nobody'})",
            cause.tool,
            cause.repository,
            cause.shape and f"message {cause.shape}",
            plural(cause.sessions, "session"),
            ", ".join(f"{model} {errors:,}" for model, errors in cause.models.items()),
        ]
        out.print(plain(f"{cause.errors:>6,}  {' · '.join(filter(None, facts))}"))
    if rest := causes[_CAUSES_SHOWN:]:
        out.print(
            plain(f"{sum(c.errors for c in rest):>6,}  of {plural(len(rest), 'other cause')}")
        )


def _task_line(number: int, task: "Task") -> Text:
    facts = [f"task {number}", task.outcome, "needed rework" if task.rework else None, task.model]
    return plain("  " + " · ".join(filter(None, facts)), "bold magenta")


def _event_lines(event: Event, signals: Sequence["Signal"]) -> list[Text]:
    lines = [line for line in _summary(event).expandtabs(4).splitlines() if line.strip()] or [""]
    shown = [plain(line[:_LINE_WIDTH]) for line in lines[:_LINES_SHOWN]]
    if hidden := len(lines[_LINES_SHOWN:]):
        shown.append(plain(f"… {plural(hidden, 'more line')}", "dim"))
    for signal in signals:
        cause = f" ({signal.cause})" if signal.cause else ""
        shown.append(plain(f"▸ {signal.name}{cause} {signal.score:.2f}", "bold yellow"))
    label = plain(f"  {event.kind:<{_KIND_WIDTH}}", _KIND_STYLES.get(event.kind, "dim"))
    margins = [label, *[Text(" " * len(label))] * (len(shown) - 1)]
    return [Text.assemble(margin, line) for margin, line in zip(margins, shown, strict=True)]


def _summary(event: Event) -> str:
    if event.kind == "tool_call":
        call = f"{event.tool or ''} {event.arguments or ''}".strip()
        return call if event.command is None else f"$ {event.command}"
    if event.value is not None:
        return f"{'good' if event.value else 'bad'} {event.text or ''}"
    status = (
        f"[exit {event.exit_code}] " if event.exit_code else "[error] " if event.is_error else ""
    )
    return status + (event.text or event.reason or "")


def _report(inspection: "Inspection") -> None:
    warn = TerminalProgress().warn
    places = defaultdict(list)
    for event in inspection.rejected:
        places[event.reason].append(f"{event.source}:{event.line}")
    for reason, found in places.items():
        warn(f"rejected {plural(len(found), 'record')}: {reason} ({few(found)})")
    if inspection.unplaced:
        warn(f"{plural(len(inspection.unplaced), 'event')} found no session in these files")
    for doubt in _without_model(inspection):
        warn(doubt)
    for fault in inspection.faults:
        warn(f"{fault} `nirboard run` would refuse these logs.")
    for remark in inspection.remarks:
        TerminalProgress().note(remark)
    totals = plural(len(inspection.sessions), "session"), plural(inspection.records, "record")
    err.print(plain(f"{' from '.join(totals)}, {len(inspection.rejected):,} rejected", "dim"))


def _without_model(inspection: "Inspection") -> Iterator[str]:
    """Say why sessions count for no model."""
    from nirboard.formats.requests.fragments import CAUSES, UNJOINED
    from nirboard.local.scoring import READER_FAULT, SHARED_ID

    for counts in (session.counts for session in inspection.sessions):
        if fault := counts.attributes.get(READER_FAULT):
            yield f"{counts.session} counts for no model: its reader's assemble raised {fault}"
        if SHARED_ID in counts.attributes:
            yield (
                f"{counts.session} counts for no model: two files use this session_id for runs of "
                "different models; give each run its own, and name the task in task_id"
            )
    for cause, why in CAUSES.items():
        if count := sum(s.counts.attributes.get(UNJOINED) == cause for s in inspection.sessions):
            yield f"left {plural(count, 'session')} without a model: {why}. Log a session_id."
