"""The newest releases of real producers log a known conversation, and nirboard must find it."""

import os
import subprocess

import pytest

from nirboard.local.inspection import inspect_files
from tests.gateways.proxy import BUNDLED, installed
from tests.producers import converse, model

pytestmark = pytest.mark.producers

# Not pinned, so that a change in what they write fails here first.
PACKAGES = (
    "openai", "anthropic", "langchain", "langchain-openai", "langgraph", "litellm",
    "opentelemetry-sdk", "opentelemetry-exporter-otlp-proto-common",
    *(
        f"{tracer}-instrumentation-{library}"
        for tracer in ("openinference", "opentelemetry")
        for library in ("openai", "anthropic", "langchain")
    ),
)  # fmt: skip

# A producer gets these variables and no others, so it has no key and knows no other host.
OFFLINE = {
    "OPENAI_API_KEY": "none",
    "ANTHROPIC_API_KEY": "none",
    "DO_NOT_TRACK": "1",
    "LANGSMITH_TRACING": "false",
    "TRACELOOP_TELEMETRY": "false",
    "HF_HUB_OFFLINE": "1",
    "LITELLM_MODE": "PRODUCTION",  # so that it looks for no .env file
    **{f"LITELLM_LOCAL_{name}": "True" for name in BUNDLED},
}

SDKS = (
    "openai_chat",
    "openai_stream",
    "openai_responses",
    "anthropic_messages",
    "anthropic_stream",
)
TRACERS = ("openinference", "openllmetry", "openinference openllmetry")
SETUPS = [
    *(f"{client} {tracers}" for client in SDKS for tracers in TRACERS),
    "openai_chat openllmetry_events",
    "langgraph_agent openinference",
    "langgraph_agent openllmetry",
    "langgraph_agent openinference openinference:openai",
    "langgraph_agent langsmith",
    "litellm_completion litellm_payloads",
    "litellm_completion litellm_otel",
]


@pytest.fixture(scope="module")
def python(pytestconfig):
    """The interpreter of an environment that is kept between runs, and brought up to date."""
    return installed(pytestconfig.cache.mkdir("producers"), "--upgrade", *PACKAGES)


@pytest.fixture(scope="module")
def address():
    with model.serving() as own:
        yield own


@pytest.mark.parametrize("setup", SETUPS)
def test_the_turns_calls_and_tokens_are_found_once(setup, python, address, tmp_path):
    variables = OFFLINE | {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    command = [python, converse.__file__, address, *setup.split()]
    subprocess.run(command, cwd=tmp_path, env=variables, check=True, timeout=300)

    found = inspect_files([tmp_path / "log.jsonl"])

    assert not found.rejected
    [session] = found.sessions
    events = [event for event, _ in session.events]
    own = [event for event in events if not event.subagent]
    assert [event.text for event in own if event.kind == "user"] == list(converse.TURNS)
    assert [event.text for event in own if event.kind == "assistant"] == [model.REPLY] * 2
    assert [event.command for event in events if event.kind == "tool_call"] == [model.COMMAND]
    assert [event.text for event in events if event.kind == "tool_result"] == [converse.RESULT]
    assert session.counts.signal_counts["shell_error"] == 1
    assert session.counts.model == (converse.CLAUDE if "anthropic" in setup else converse.GPT)
    assert session.counts.output_tokens == 3 * model.OUTPUT
    assert session.counts.tokens == 3 * (model.FRESH + model.CACHED + model.OUTPUT)
    assert sum(event.cache_read_tokens or 0 for event in events) == 3 * model.CACHED
