"""OpenTelemetry log records. docs/reference/formats/traces.md is the manual.

A collector batches the records of all its producers together, so one reader takes them all:
the events of `claude_code` and `codex`, and the model calls of `genai`.
"""

from collections.abc import Iterable, Iterator

from nirboard.events import Event
from nirboard.formats.agents.processes import LateExits
from nirboard.formats.agents.stages import in_stages
from nirboard.formats.logs import claude_code, codex, envelopes, genai
from nirboard.formats.logs.settling import settle_harness_events
from nirboard.formats.reader import Reader, Vantage
from nirboard.formats.records import Record, passed_over
from nirboard.formats.spans import settling

_NAME = "otel_logs"
_HARNESSES = {"claude_code": claude_code.decode, "codex": codex.decode}


def _decode(record: Record) -> Iterator[Event]:
    logs = envelopes.logs_in(record)
    unknown = ["resourceMetrics"] if envelopes.holds_metrics(record) else []
    yield from genai.decode([log for log in logs if log.name in genai.NAMES])
    for log in logs:
        harness = _HARNESSES.get(log.name.partition(".")[0])
        if harness and (events := harness(log)) is not None:
            yield from events
        elif log.name not in genai.NAMES:
            unknown.append(log.name)
    yield from map(passed_over, dict.fromkeys(unknown))


def _assemble(events: Iterable[Event]) -> Iterator[Event]:
    return settling.assemble(in_stages(_NAME, LateExits)(settle_harness_events(events)))


READER = Reader(
    name=_NAME,
    recognises=envelopes.holds_logs,
    decode=_decode,
    assemble=_assemble,
    vantage=Vantage.TRACER,
)
