"""Traces: OpenTelemetry and its relatives. docs/reference/formats/traces.md is the manual.

An envelope gives spans (`envelopes`, `mlflow`, `langfuse`, `langsmith`), their attributes give
events (`conventions`, `content`, `bills`, `decoding`), and `settling` counts each thing once.
"""

from functools import partial

from nirboard.formats.reader import Reader, Vantage
from nirboard.formats.spans import envelopes, langfuse, langsmith, mlflow
from nirboard.formats.spans.decoding import span_events
from nirboard.formats.spans.settling import assemble

_tracer = partial(Reader, assemble=assemble, vantage=Vantage.TRACER, version=2)

# MLflow is asked first, as its traces hold OpenTelemetry spans.
READERS: tuple[Reader, ...] = (
    _tracer(name="mlflow", recognises=mlflow.recognises, decode=mlflow.decode),
    _tracer(name="langfuse", recognises=langfuse.recognises, decode=langfuse.decode),
    _tracer(name="langsmith", recognises=langsmith.recognises, decode=langsmith.decode),
    _tracer(
        name="otel",
        recognises=envelopes.holds_spans,
        decode=lambda record: span_events(envelopes.spans_in(record)),
    ),
)
