"""Calls an OpenAI-compatible chat endpoint.

No error quotes a response, which may echo text or a key.
"""

import json
import os
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Final
from urllib.parse import urlsplit

import httpx

from nirboard import http
from nirboard.errors import ConfigError
from nirboard.review.settings import JudgeSettings

_RETRY_ON: Final = (408, 409, 429)
_ABOUT_THE_TURN: Final = (400, 413, 422)
#: Reasoning models take these parameters only under another name.
_RENAMED: Final = {"max_tokens": "max_completion_tokens"}


class RequestError(Exception):
    """A request got no completion."""


class TurnRefusedError(RequestError):
    """The endpoint refused a request, perhaps only for this turn's length or content."""


class EndpointError(RequestError):
    """The endpoint refused a request in a way that it would refuse every other."""


@dataclass(frozen=True)
class Completion:
    """The judge's answer, and the tokens that it cost."""

    content: str
    tokens: int


class Pace:
    """Spaces the requests of all threads evenly."""

    def __init__(self, per_minute: float) -> None:
        self._gap = 60 / per_minute
        self._free_at = 0.0
        self._lock = threading.Lock()

    def delay(self, now: float) -> float:
        """Books the next free moment, and says how far off it is."""
        with self._lock:
            start = max(now, self._free_at)
            self._free_at = start + self._gap
        return start - now


class Endpoint:
    """A connection to the judge's endpoint, which keeps to the configured pace."""

    def __init__(self, settings: JudgeSettings) -> None:
        self._settings = settings
        self._pace = Pace(settings.requests_per_minute)
        base = urlsplit(settings.endpoint or "")
        self._url = base._replace(path=f"{base.path}/chat/completions").geturl()
        headers = _authorisation(settings.key_variable, is_azure=bool(base.query))
        self._client = httpx.Client(headers=headers)
        self._unsupported: set[str] = set()

    def close(self) -> None:
        self._client.close()

    def complete(self, request: Mapping[str, Any]) -> Completion:
        """Ask for one completion, with retries, or raise `RequestError`.

        A parameter that the model says it does not support is left out from then on. That is how
        reasoning models answer `temperature`, and no list of their names would stay true.
        """
        sent = {self._name_of(name): value for name, value in request.items()}
        sent = {name: value for name, value in sent.items() if name not in self._unsupported}
        try:
            return _completion(self._post(sent))
        except http.PostError as error:
            optional = sent.keys() & self._settings.parameters.keys()
            if error.status != 400 or not (refused := _unsupported(error.body, optional)):
                raise self._refusal(error) from None
        self._unsupported |= refused
        return self.complete(request)

    def _name_of(self, parameter: str) -> str:
        return _RENAMED.get(parameter, parameter) if parameter in self._unsupported else parameter

    def _post(self, request: Mapping[str, Any]) -> httpx.Response:
        return http.post(
            self._url,
            self._settings,
            retry_on=_RETRY_ON,
            read_body=True,
            client=self._client,
            before_each=lambda: time.sleep(self._pace.delay(time.monotonic())),
            json=request,
        )

    def _refusal(self, error: http.PostError) -> RequestError:
        status, reason = error.status, f"the endpoint {error}"
        if isinstance(error, http.UnavailableError):
            return RequestError(reason)
        if status in _ABOUT_THE_TURN:
            return TurnRefusedError(f"{reason}; check judge.model and judge.parameters")
        if status in (401, 403):
            return EndpointError(f"{reason}; set {self._settings.key_variable}")
        return EndpointError(f"{reason}; check judge.endpoint and judge.model")


def _unsupported(answer: bytes, parameters: set[str]) -> set[str]:
    """The parameters that an error calls unsupported. A proxy may keep only its message."""
    try:
        error = json.loads(answer)["error"]
        named, said = error.get("param"), f"{error.get('code')} {error.get('message')}"
    except (ValueError, LookupError, TypeError, AttributeError):
        return set()
    if "support" not in said:
        return set()
    return {name for name in parameters if name == named} or {n for n in parameters if n in said}


def _authorisation(variable: str, *, is_azure: bool) -> dict[str, str]:
    """Azure's versioned API takes a key in a header of its own, and a token as a bearer."""
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise ConfigError(f"{variable} holds characters that no API key has; set it again")
    headers = {"Authorization": f"Bearer {key}"} | ({"api-key": key} if is_azure else {})
    return headers if key else {}


def _completion(response: httpx.Response) -> Completion:
    try:
        body = response.json()
        content = body["choices"][0]["message"].get("content")
        tokens = (body.get("usage") or {}).get("total_tokens")
    except (ValueError, LookupError, TypeError, AttributeError):
        raise RequestError("the endpoint's answer is no chat completion") from None
    # Where a server reports no usage, three bytes a token errs on the side of the budget.
    guess = (len(response.request.content) + len(response.content)) // 3
    return Completion(
        content if isinstance(content, str) else "",
        tokens if isinstance(tokens, int) and tokens > 0 else guess,
    )
