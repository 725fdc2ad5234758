"""Saves the incident file, and tells the webhook whatever it has not yet been told."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from nirboard.home import write_whole
from nirboard.http import PostError, UnavailableError
from nirboard.monitor.alert import Alert
from nirboard.monitor.incident_file import Incident, IncidentFile
from nirboard.monitor.settings import WebhookSettings
from nirboard.monitor.webhook import body_of, post


def deliver(
    incident_file: IncidentFile,
    path: Path,
    alerts: Sequence[Alert],
    run: Mapping[str, Any],
    settings: WebhookSettings,
) -> list[str]:
    """Save the incidents, post the messages that are still unsent, and return any warnings.

    The file is saved again after each message, so a killed run repeats at most one.
    """
    address, latest = settings.address(), {alert.incident: alert for alert in alerts}
    for incident in incident_file.incidents:
        incident.owed |= address is not None and incident.ended is None
    write_whole(path, incident_file.to_json())
    if address is None:
        return []

    def send(incident: Incident) -> None:
        for message in incident.unsent:
            is_alert = isinstance(message, Alert)
            fresh = latest.get(message.incident, message) if is_alert else message
            post(address, body_of(fresh, run, settings.format), settings)
            incident.alert_sent, incident.ending_sent = True, not is_alert
            write_whole(path, incident_file.to_json())

    reasons = "; ".join(dict.fromkeys(_failures(incident_file.incidents, send)))
    unsent = sum(len(incident.unsent) for incident in incident_file.incidents)
    waiting = "1 message" if unsent == 1 else f"{unsent} messages"
    return [f"The webhook failed: {reasons}. The next run will send {waiting}."] if reasons else []


def _failures(incidents: Sequence[Incident], send: Callable[[Incident], None]) -> Iterator[str]:
    for incident in incidents:
        try:
            send(incident)
        except PostError as error:
            if error.status and 300 <= error.status < 400:
                yield f"it {error}, and redirects are not followed"
            else:
                yield f"it {error}"
            if isinstance(error, UnavailableError):  # each further message would wait as long
                return
