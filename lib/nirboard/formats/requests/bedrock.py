"""Amazon Bedrock's model invocation logs, of Converse and InvokeModel calls."""

from typing import Any

from nirboard.events import Event
from nirboard.formats.messages import mapping
from nirboard.formats.records import Record
from nirboard.formats.requests import apis, bodies
from nirboard.formats.requests.call import Call
from nirboard.formats.requests.settling import gateway_reader
from nirboard.models import without_account

_OTHER_MODELS = ("embed", "rerank", "image", "stability.", "nova-canvas", "nova-reel")
_STATUSES = {"ValidationException": 400, "AccessDeniedException": 403}


def recognises(record: Record) -> bool:
    return record.get("schemaType") == "ModelInvocationLog"


def decode(record: Record) -> list[Event]:
    """A large body is replaced by its path in S3, which is never followed."""
    sent, received = mapping(record.get("input")), mapping(record.get("output"))
    request, body = mapping(sent.get("inputBodyJson")), received.get("outputBodyJson")
    model = without_account(record["modelId"])
    if any(word in model for word in _OTHER_MODELS) or apis.is_embedding(request, body):
        return []
    response = bodies.read_response(body)
    return Call(
        request=request,
        response=response,
        id=record.get("requestId"),
        session_id=bodies.session_in(record),
        user_id=bodies.user_in(record, request) or _person(record),
        time=record.get("timestamp"),
        model=model,
        asked_for=model,
        failed=bool(record.get("errorCode")),
        status=_STATUSES.get(record.get("errorCode", "")),
        usage=response.usage or _counts(sent, received),
    ).events()


def _person(record: Record) -> str | None:
    """A role's session is named after the person only under single sign-on."""
    name = str(mapping(record.get("identity")).get("arn")).rpartition("/")[2]
    return name if "@" in name else None


def _counts(sent: Record, received: Record) -> dict[str, Any]:
    named = {
        "inputTokens": sent.get("inputTokenCount"),
        "outputTokens": received.get("outputTokenCount"),
    }
    return bodies.billed(sent | named, cache_included=False)


READER = gateway_reader("bedrock", recognises, decode)
