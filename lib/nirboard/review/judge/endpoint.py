"""Calls an OpenAI-compatible chat endpoint.

No error quotes a response, which may echo text or a key.
"""

import os
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Final

import httpx

from nirboard import http
from nirboard.errors import ConfigError
from nirboard.review.settings import JudgeSettings

_RETRY_ON: Final = (408, 409, 429)
_ABOUT_THE_TURN: Final = (400, 413, 422)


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
        self._client = httpx.Client(headers=_authorisation(settings.key_variable))

    def close(self) -> None:
        self._client.close()

    def complete(self, request: Mapping[str, Any]) -> Completion:
        """Ask for one completion, with retries, or raise `RequestError`."""
        try:
            response = http.post(
                f"{self._settings.endpoint}/chat/completions",
                self._settings,
                retry_on=_RETRY_ON,
                read_body=True,
                client=self._client,
                before_each=lambda: time.sleep(self._pace.delay(time.monotonic())),
                json=request,
            )
        except http.PostError as error:
            raise self._refusal(error) from None
        return _completion(response)

    def _refusal(self, error: http.PostError) -> RequestError:
        status, reason = error.status, f"the endpoint {error}"
        if isinstance(error, http.UnavailableError):
            return RequestError(reason)
        if status in _ABOUT_THE_TURN:
            return TurnRefusedError(f"{reason}; check judge.model and judge.parameters")
        if status in (401, 403):
            return EndpointError(f"{reason}; set {self._settings.key_variable}")
        return EndpointError(f"{reason}; check judge.endpoint and judge.model")


def _authorisation(variable: str) -> dict[str, str]:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise ConfigError(f"{variable} holds characters that no API key has; set it again")
    return {"Authorization": f"Bearer {key}"} if key else {}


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
