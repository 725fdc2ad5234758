"""Posts alerts and their ends. The address is a secret, so no message or log line holds it."""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from html import escape
from typing import Any, Final

from nirboard import http
from nirboard.monitor.alert import Alert, Resolution
from nirboard.monitor.settings import WebhookSettings

_RETRY_ON: Final = (408, 425, 429)

#: Slack advises messages of no more than 4,000 characters.
_SLACK_LENGTH: Final = 3500


def post(address: str, body: Mapping[str, Any], settings: WebhookSettings) -> None:
    """Post one message, or raise `PostError`.

    The answer's body is never read: it may echo the address, or have no end.
    """
    with _unlogged():
        http.post(
            address,
            settings,
            retry_on=_RETRY_ON,
            read_body=False,
            content=json.dumps(body),
            headers={"Content-Type": "application/json"},
        )


def body_of(message: Alert | Resolution, run: Mapping[str, Any], form: str) -> dict[str, Any]:
    """Write an alert or its end as a webhook's body, in the `json` or the `slack` form.

    `run` has the run's `run_id`, `track`, `simulated` and `report`.
    """
    status = "firing" if isinstance(message, Alert) else "resolved"
    if form == "json":
        return {"status": status, **asdict(message), **run}
    if isinstance(message, Alert):
        label, lines = "Alert", message.lines()
    else:
        label, lines = "Recovered" if message.recovered else "Closed", [message.detail]
    traffic = f"{'simulated ' if run['simulated'] else ''}{run['track']} sessions"
    head = [f"{label}: {message.title}", f"nirboard incident {message.incident}, on {traffic}"]
    text = "\n".join([*head, *lines])[:_SLACK_LENGTH]
    return {
        "text": escape(f"{text}\nReport: {run['report']}", quote=False),
        "mrkdwn": False,
        "parse": "none",
        "unfurl_links": False,
        "unfurl_media": False,
    }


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
