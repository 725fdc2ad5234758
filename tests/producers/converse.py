"""Holds one conversation through a real client, and saves what its tracers wrote.

It runs in the producers' own environment: `python converse.py ADDRESS CLIENT TRACER...`.
"""

import json
import sys
import time
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path

TURNS = ("Please run the tests.", "No, that is wrong. They still fail.")
RESULT = "Exit code 1\nFAILED test_dates.py"
SESSION, GPT, CLAUDE = "chat-1", "gpt-4.1", "claude-sonnet-4-5"

_SCHEMA = {"type": "object", "properties": {"command": {"type": "string"}}}
_FUNCTION = {"name": "bash", "parameters": _SCHEMA}
_TOOLS = [{"type": "function", "function": _FUNCTION}]


def save(record):
    with Path("log.jsonl").open("a") as file:
        file.write(json.dumps(record, default=str) + "\n")


def chat_loop(complete):
    """`complete` adds the model's reply and any results, and says whether it called a tool."""
    history = []

    def ask(text):
        history.append({"role": "user", "content": text})
        while complete(history):
            pass

    return ask


def completions(create):
    def complete(history):
        message = create(list(history)).choices[0].message
        history.append(message.model_dump(include={"role", "content", "tool_calls"}))
        for call in message.tool_calls or ():
            history.append({"role": "tool", "tool_call_id": call.id, "content": RESULT})
        return message.tool_calls

    return chat_loop(complete)


def openai_chat(address):
    client = import_module("openai").OpenAI(base_url=f"{address}/v1")
    create = client.chat.completions.create
    return completions(lambda sent: create(model=GPT, messages=sent, tools=_TOOLS))


def openai_stream(address):
    client = import_module("openai").OpenAI(base_url=f"{address}/v1")
    state_of = import_module("openai.lib.streaming.chat").ChatCompletionStreamState
    options = {"tools": _TOOLS, "stream": True, "stream_options": {"include_usage": True}}

    def create(sent):
        state = state_of()
        for chunk in client.chat.completions.create(model=GPT, messages=sent, **options):
            state.handle_chunk(chunk)
        return state.current_completion_snapshot

    return completions(create)


def openai_responses(address):
    client = import_module("openai").OpenAI(base_url=f"{address}/v1")

    def complete(history):
        tools = [{"type": "function", **_FUNCTION}]
        [item] = client.responses.create(model=GPT, input=list(history), tools=tools).output
        history.append(item.model_dump(exclude_none=True))
        if calls := item.type == "function_call":
            output = {"type": "function_call_output", "call_id": item.call_id, "output": RESULT}
            history.append(output)
        return calls

    return chat_loop(complete)


def anthropic_messages(address, *, streams=False):
    messages = import_module("anthropic").Anthropic(base_url=address).messages
    options = {
        "model": CLAUDE,
        "max_tokens": 99,
        "tools": [{"name": "bash", "input_schema": _SCHEMA}],
    }

    def complete(history):
        if streams:
            with messages.stream(messages=list(history), **options) as stream:
                *_, _ = stream
                [block] = stream.get_final_message().content
        else:
            [block] = messages.create(messages=list(history), **options).content
        history.append({"role": "assistant", "content": [block.model_dump(exclude_none=True)]})
        if calls := block.type == "tool_use":
            result = {"type": "tool_result", "tool_use_id": block.id, "content": RESULT}
            history.append({"role": "user", "content": [result]})
        return calls

    return chat_loop(complete)


def anthropic_stream(address):
    return anthropic_messages(address, streams=True)


def langgraph_agent(address):
    def bash(command: str) -> str:
        """Runs a shell command."""
        return RESULT

    model = import_module("langchain_openai").ChatOpenAI(model=GPT, base_url=f"{address}/v1")
    memory = import_module("langgraph.checkpoint.memory").InMemorySaver()
    graph = import_module("langchain.agents").create_agent(model, [bash], checkpointer=memory)
    config = {"configurable": {"thread_id": SESSION}, "metadata": {"thread_id": SESSION}}
    return lambda text: graph.invoke({"messages": [{"role": "user", "content": text}]}, config)


def litellm_completion(address):
    litellm = import_module("litellm")
    options = {"api_base": f"{address}/v1", "tools": _TOOLS, "litellm_session_id": SESSION}

    def create(sent):
        response = litellm.completion(model=f"openai/{GPT}", messages=sent, **options)
        time.sleep(0.5)  # it logs from another thread
        return response

    return completions(create)


def instrument(package, library, **options):
    module = import_module(f"{package}.instrumentation.{library}")
    name = next(name for name in dir(module) if name.lower() == f"{library}instrumentor")
    getattr(module, name)(**options).instrument()


def openinference(library, _stack):
    instrument("openinference", library)


def openllmetry(library, _stack):
    instrument("opentelemetry", library)


def openllmetry_events(library, _stack):
    """Messages go into log records, beside the spans."""
    instrument("opentelemetry", library, use_attributes=False)


def langsmith(_library, stack):
    collector = stack.enter_context(import_module("langchain_core.tracers.context").collect_runs())
    stack.callback(lambda: [save(run.dict()) for run in collector.traced_runs])


def litellm_payloads(_library, _stack):
    class Recorder(import_module("litellm.integrations.custom_logger").CustomLogger):
        def log_success_event(self, kwargs, response_obj, start_time, end_time):
            save(kwargs["standard_logging_object"])

    import_module("litellm").callbacks.append(Recorder())


def litellm_otel(_library, _stack):
    import_module("litellm").callbacks.append("otel")


@contextmanager
def opentelemetry():
    """Saves spans and log records as OTLP JSON, one to a line, as a collector may."""
    from google.protobuf.json_format import MessageToDict
    from opentelemetry import logs, trace
    from opentelemetry.exporter.otlp.proto.common.log_encoder import encode_logs
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
    from opentelemetry.sdk.logs import LoggerProvider
    from opentelemetry.sdk.logs import export as log_export
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    spans, records = InMemorySpanExporter(), log_export.InMemoryLogRecordExporter()
    tracers, loggers = TracerProvider(), LoggerProvider()
    tracers.add_span_processor(SimpleSpanProcessor(spans))
    loggers.add_log_record_processor(log_export.SimpleLogRecordProcessor(records))
    trace.set_tracer_provider(tracers)
    logs.set_logger_provider(loggers)
    yield tracers.get_tracer("application")
    for span in spans.get_finished_spans():
        save(MessageToDict(encode_spans([span])))
    for log in records.get_finished_logs():
        save(MessageToDict(encode_logs([log])))


def main(address, client, *tracers):
    library = client.partition("_")[0].replace("langgraph", "langchain")
    with ExitStack() as stack:
        application = stack.enter_context(opentelemetry())
        for tracer in tracers:
            name, _, other_library = tracer.partition(":")
            globals()[name](other_library or library, stack)
        ask = globals()[client](address)
        for text in TURNS:
            with application.start_as_current_span("request", attributes={"session.id": SESSION}):
                ask(text)


if __name__ == "__main__":
    main(*sys.argv[1:])
