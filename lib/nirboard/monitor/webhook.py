"""Posts alerts and their ends. The address is a secret, so no message or log line holds it."""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from html import escape
from typing import Any, Final

import httpx
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
)

from nirboard.monitor.alert import Alert, Resolution
from nirboard.monitor.settings import WebhookSettings

_PASSING: Final = (408, 425, 429)

#: Slack advises messages of no more than 4,000 characters.
_SLACK_LENGTH: Final = 3500


class RefusedError(Exception):
    """A message was not delivered. Another may be."""


class UnavailableError(RefusedError):
    """Another try may succeed, after `wait` seconds if the server said so."""

    def __init__(self, reason: str, wait: float | None = None) -> None:
        super().__init__(reason)
        self.wait = wait


def post(address: str, body: Mapping[str, Any], settings: WebhookSettings) -> None:
    backoff = wait_exponential(settings.backoff_seconds)

    def wait(state: RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        asked = error.wait if isinstance(error, UnavailableError) else None
        return min(asked or backoff(state), settings.max_wait_seconds)

    retrying = Retrying(
        retry=retry_if_exception_type(UnavailableError),
        stop=stop_after_attempt(settings.attempts),
        wait=wait,
        reraise=True,
    )
    with _unlogged():
        retrying(_post, address, json.dumps(body), settings.timeout_seconds)


def body_of(message: Alert | Resolution, run: Mapping[str, Any], form: str) -> dict[str, Any]:
    """`run` has the run's `run_id`, `track`, `simulated` and `report`."""
    status = "firing" if isinstance(message, Alert) else "resolved"
    if form == "json":
        return {"status": status, **asdict(message), **run}
    if isinstance(message, Alert):
        label, lines = "Alert", message.lines()
    else:
        label, lines = "Recovered" if message.recovered else "Closed", [message.detail]
    traffic = f"{'simulated ' * run['simulated']}{run['track']} sessions"
    head = [f"{label}: {message.title}", f"nirboard incident {message.incident}, on {traffic}"]
    text = "\n".join([*head, *lines])[:_SLACK_LENGTH]
    return {
        "text": escape(f"{text}\nReport: {run['report']}", quote=False),
        "mrkdwn": False,
        "parse": "none",
        "unfurl_links": False,
        "unfurl_media": False,
    }


def _post(address: str, content: str, timeout: float) -> None:
    """The answer's body is never read: it may echo the address, or have no end."""
    headers = {"Content-Type": "application/json"}
    try:
        with httpx.stream(
            "POST",
            address,
            content=content,
            headers=headers,
            timeout=timeout,
            follow_redirects=False,
        ) as response:
            reason = f"it answered HTTP {response.status_code}"
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ImportError) as error:
        # The last three come from a bad host name, certificate file or proxy setting.
        raise UnavailableError(f"it could not be reached ({type(error).__name__})") from None
    if response.status_code in _PASSING or response.is_server_error:
        seconds = response.headers.get("retry-after", "")
        raise UnavailableError(reason, float(seconds) if seconds.isdecimal() else None)
    if not response.is_success:
        raise RefusedError(reason + ", and redirects are not followed" * response.is_redirect)


@contextmanager
def _unlogged() -> Iterator[None]:
    """httpx logs each request's whole address, and httpcore its host and the answer's headers."""
    loggers = {logger: logger.level for logger in map(logging.getLogger, ("httpx", "httpcore"))}
    for logger in loggers:
        logger.setLevel(logging.WARNING)
    try:
        yield
    finally:
        for logger, level in loggers.items():
            logger.setLevel(level)
