"""What one run leaves for the next: the incidents, and which messages have been delivered."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from nirboard.monitor.alert import Alert, Resolution
from nirboard.monitor.scope import AlertKey


@dataclass(kw_only=True)
class Incident:
    """One fault, followed from its first alert to its end.

    Times are seconds since 1970.
    """

    alert: Alert  # as first reported, without session ids, which `forget` could not reach here
    lead: AlertKey
    signs: list[AlertKey]  # all that has been put down to it
    before: float  # the lead's level before it
    clears_at: float  # a change has recovered once its level is back past this
    fired: float
    counting: int | None = None  # the version of the counting by which those levels were found
    ended: float | None = None
    ending: Resolution | None = None
    owed: bool = False  # a webhook was set while it was open
    alert_sent: bool = False
    ending_sent: bool = False

    @property
    def unsent(self) -> list[Alert | Resolution]:
        """What the webhook has yet to be told, in order."""
        messages = [(self.alert, self.alert_sent), (self.ending, self.ending_sent)]
        return [message for message, sent in messages if self.owed and message and not sent]


@dataclass
class IncidentFile:
    """The incidents of one track, as the home keeps them between runs."""

    clock: float = 0  # the time that the latest run was about
    incidents: list[Incident] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> "IncidentFile":
        """Read the file, or start an empty one. A damaged file raises ValueError."""
        return TypeAdapter(cls).validate_json(path.read_bytes()) if path.exists() else cls()

    def to_json(self) -> str:
        return TypeAdapter(IncidentFile).dump_json(self, indent=1).decode()
