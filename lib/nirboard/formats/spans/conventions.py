"""What a span's attributes mean.

Instrumentations mix conventions freely, even on one span, so each fact is looked for under all
its names: OpenTelemetry GenAI's, OpenInference's, MLflow's, Langfuse's and their forerunners'.
"""

from ast import literal_eval
from dataclasses import replace
from typing import Any, Final

import orjson

from nirboard.formats.messages import first, mapping
from nirboard.formats.spans.span import Attributes, Role, Span

SESSION: Final = (
    "langfuse.session.id", "mlflow.trace.session", "gen_ai.conversation.id", "session.id",
    "gcp.vertex.agent.session_id", "traceloop.association.properties.session_id",
    "ai.telemetry.metadata.sessionId",
)  # fmt: skip
USER: Final = (
    "langfuse.user.id", "mlflow.trace.user", "user.id", "enduser.id", "enduser.pseudo.id",
    "traceloop.association.properties.user_id", "ai.telemetry.metadata.userId",
)  # fmt: skip
INPUT: Final = (
    "gen_ai.input.messages", "mlflow.spanInputs", "langfuse.observation.input", "input.value",
    "ai.prompt.messages", "gen_ai.prompt", "gcp.vertex.agent.llm_request", "traceloop.entity.input",
)  # fmt: skip
OUTPUT: Final = (
    "gen_ai.output.messages", "mlflow.spanOutputs", "langfuse.observation.output", "output.value",
    "gen_ai.completion", "gen_ai.output", "gcp.vertex.agent.llm_response",
    "traceloop.entity.output",
)  # fmt: skip
TOOL_NAME: Final = ("gen_ai.tool.name", "tool.name", "ai.toolCall.name")
CALL_ID: Final = (
    "gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id", "tool_call_id",
)  # fmt: skip

_KIND = (
    "langfuse.observation.type", "openinference.span.kind", "mlflow.spanType",
    "gen_ai.operation.name", "traceloop.span.kind", "llm.request.type",
)  # fmt: skip
_KINDS = {
    Role.MODEL: "llm chat_model generation chat text_completion completion generate_content",
    Role.TOOL: "tool execute_tool",
    Role.AGENT: "agent invoke_agent",
    Role.HELPER: "embedding embeddings retriever retrieval rerank reranker guardrail evaluator",
    Role.STEP: "chain workflow invoke_workflow task parser prompt create_agent",
}
_ROLES = {kind: role for role, kinds in _KINDS.items() for kind in kinds.split()}

_ANSWERING_MODEL = (
    "gen_ai.response.model", "langfuse.observation.model.name", "llm.model_name",
    "mlflow.llm.model",
)  # fmt: skip
_REQUESTED_MODEL = ("gen_ai.request.model", "ai.model.id", "model")

# Events that only carry attributes too large or too private for the span itself.
_OVERFLOW = (
    "gen_ai.client.inference.operation.details", "gen_ai.content.prompt",
    "gen_ai.content.completion",
)  # fmt: skip

# Google's ADK adds this span after the real spans of parallel calls.
_SUMMARY_OF_TOOLS = "(merged tools)"

# LiteLLM writes each call over the last on the application's span. Only this child keeps them all.
_LITELLM_RAW = "raw_gen_ai_request"
_RAW_FIELDS = ("messages", "choices", "content", "usage")
_RAW_WORDS = ("id", "model", "role", "stop_reason")


def plain(span: Span) -> Span:
    """With every attribute on the span itself, and none in MLflow's extra layer of JSON."""
    attributes = dict(span.attributes)
    for name, carried in span.events:
        if name in _OVERFLOW:
            attributes.update(carried)
    if "mlflow.spanType" in attributes or "mlflow.traceRequestId" in attributes:
        attributes = {name: unquoted(value) for name, value in attributes.items()}
    if span.name == _LITELLM_RAW:
        attributes = _raw_exchange(attributes) | attributes
    return replace(span, attributes=attributes)


def _raw_exchange(attributes: Attributes) -> Attributes:
    """The provider's request and response, from `llm.PROVIDER.NAME` in Python's syntax."""
    fields = {name.split(".", 2)[-1]: value for name, value in attributes.items()}
    try:
        parsed = {name: literal_eval(fields[name]) for name in _RAW_FIELDS if name in fields}
    except (SyntaxError, ValueError, RecursionError):  # cut short, so its parent must do
        return {}
    if "usage" not in parsed or fields.keys().isdisjoint(("choices", "stop_reason")):
        return {}
    response = {name: fields[name] for name in _RAW_WORDS if name in fields}
    return {
        "gen_ai.operation.name": "chat",
        "input.value": parsed.pop("messages", None),
        "output.value": response | parsed,
    }


def unquoted(value: Any) -> Any:
    """A string or null that was saved as JSON."""
    if isinstance(value, str) and (value == "null" or value.startswith('"')):
        try:
            return orjson.loads(value)
        except orjson.JSONDecodeError:
            return value
    return value


def role_of(attributes: Attributes) -> Role:
    """Older tracers log an embedding like any other model call, and it must not be ranked."""
    role = _declared_role(attributes)
    is_embedding = role is Role.MODEL and "embed" in (model_of(attributes) or "").lower()
    return Role.HELPER if is_embedding else role


def _declared_role(attributes: Attributes) -> Role:
    if attributes.get("gen_ai.tool.name") == _SUMMARY_OF_TOOLS:
        return Role.STEP
    for name in _KIND:
        if role := _ROLES.get(str(attributes.get(name)).lower()):
            return role
    if first(attributes, *TOOL_NAME):
        return Role.TOOL
    names_a_model = first(attributes, "gen_ai.request.model", "gen_ai.response.model")
    return Role.MODEL if names_a_model else Role.STEP


def model_of(attributes: Attributes) -> str | None:
    """The model that answered, else the one that was asked for."""
    name = (
        first(attributes, *_ANSWERING_MODEL)
        or response_of(attributes).get("model")
        or mapping(generation_of(attributes).get("response_metadata")).get("model_name")
        or first(attributes, *_REQUESTED_MODEL)
        or mapping(attributes.get("llm.invocation_parameters")).get("model")
        or mapping(attributes.get("invocation_params")).get("model")
        or _request_of(attributes).get("model")
    )
    return name if isinstance(name, str) else None


def response_id_of(attributes: Attributes) -> Any:
    return (
        attributes.get("gen_ai.response.id")
        or response_of(attributes).get("id")
        or mapping(generation_of(attributes).get("response_metadata")).get("id")
    )


def generation_of(attributes: Attributes) -> Attributes:
    """The message that a LangChain model returned, with its usage and the provider's ids."""
    match mapping(first(attributes, *OUTPUT)).get("generations"):
        case [[{"message": dict(message)}, *_], *_]:
            return mapping(message.get("kwargs")) or message
    return {}


def response_of(attributes: Attributes) -> Attributes:
    """The provider's own response, if the span's output is that and not the application's data."""
    output = mapping(first(attributes, *OUTPUT))
    is_response = not output.keys().isdisjoint(("choices", "stop_reason"))
    return output if is_response or output.get("object") == "response" else {}


def _request_of(attributes: Attributes) -> Attributes:
    given = mapping(first(attributes, *INPUT))
    return {} if given.keys().isdisjoint(("messages", "contents", "input")) else given
