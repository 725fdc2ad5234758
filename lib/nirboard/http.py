"""One POST with retries, for the webhook and the judge.

No error quotes the address or the answer, since either may hold a secret.
"""

import re
from collections.abc import Callable, Collection
from typing import Any, Protocol

import httpx
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
    wait_random,
)


class RetrySettings(Protocol):
    """How long to wait for a server, and how often to try."""

    @property
    def timeout_seconds(self) -> float: ...
    @property
    def attempts(self) -> int: ...
    @property
    def backoff_seconds(self) -> float: ...
    @property
    def max_wait_seconds(self) -> float: ...


class PostError(Exception):
    """A POST failed. The message has no subject, as in "answered HTTP 404".

    `body` is the answer, if it was read. It is for telling causes apart, and never for showing.
    """

    def __init__(self, reason: str, status: int | None = None, body: bytes = b"") -> None:
        super().__init__(reason)
        self.status, self.body = status, body


class UnavailableError(PostError):
    """The server is busy or out of reach. It may have asked for a wait of `retry_after` seconds."""

    def __init__(self, reason: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(reason, status)
        self.retry_after = retry_after


def post(
    url: str,
    settings: RetrySettings,
    *,
    retry_on: Collection[int],
    read_body: bool,
    client: httpx.Client | None = None,
    before_each: Callable[[], None] = lambda: None,
    **request: Any,
) -> httpx.Response:
    """Send a POST and return its successful answer, or raise `PostError`.

    It is tried again if the server is out of reach, or answers 5xx or a status in `retry_on`.
    Redirects are never followed, so the request goes to the configured host alone.
    `request` holds httpx's own arguments, such as `json` and `headers`.
    """
    stream = client.stream if client else httpx.stream

    def attempt() -> httpx.Response:
        before_each()
        try:
            with stream(
                "POST", url, timeout=settings.timeout_seconds, follow_redirects=False, **request
            ) as response:
                _check_status(response, retry_on, response.read() if read_body else b"")
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ImportError) as error:
            # The last three come from a bad host name, certificate file or proxy setting.
            raise UnavailableError(f"could not be reached ({type(error).__name__})") from None
        return response

    return _retrying(settings)(attempt)


def _check_status(response: httpx.Response, retry_on: Collection[int], body: bytes) -> None:
    status = response.status_code
    reason = f"answered HTTP {status}"
    if status in retry_on or response.is_server_error:
        raise UnavailableError(reason, status, _wait_asked(response.headers))
    if not response.is_success:
        raise PostError(reason, status, body)


def _wait_asked(headers: httpx.Headers) -> float:
    """The seconds that the server asks for, or 0. OpenAI and Azure also give milliseconds."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", wait := headers.get(name, "")):
            return float(wait) / per_second
    return 0


def _retrying(settings: RetrySettings) -> Retrying:
    """Wait as long as the server asks, or else back off with jitter, up to the longest wait."""
    backoff = wait_exponential(settings.backoff_seconds) + wait_random(0, settings.backoff_seconds)

    def wait(state: RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        asked = error.retry_after if isinstance(error, UnavailableError) else 0
        return min(asked or backoff(state), settings.max_wait_seconds)

    return Retrying(
        retry=retry_if_exception_type(UnavailableError),
        stop=stop_after_attempt(settings.attempts),
        wait=wait,
        reraise=True,
    )
