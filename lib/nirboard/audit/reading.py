"""Reads a stored session into the few lines that show why it counted, on Spark's executors.

The session is scored again as it is read, and redacted again, so that newer rules apply too.
"""

import json
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Final, Self

from pydantic import TypeAdapter

from nirboard.audit.findings import Exhibit, ExhibitLine
from nirboard.audit.marks import Marker
from nirboard.audit.subject import Focus, Subject
from nirboard.events import Event
from nirboard.local.scoring import Scoring, SessionReader, Stored
from nirboard.privacy import Anonymiser, Key
from nirboard.signals import Session, Signal
from nirboard.signals.calls import OpenCalls
from nirboard.signals.tasks.task import ScoredSession

_MOST_MATCHES: Final = 5
_EVENTS_BEFORE: Final = 1  # shown before a match, besides the call that it answers
_OPENING: Final = 6  # events shown where no one event makes the number
_WHOLE: Final = 2000  # events shown of a session that was asked for by its id

# What a newer rule hides here is only shown, and never stored, so its key guards nothing.
_PASSING_KEY: Final = Key(b"pseudonyms that are shown once and dropped")
_TEXTS: Final = ("text", "command", "arguments")
UNSPOKEN: Final = ("usage", "meta")
_EXHIBIT: Final = TypeAdapter(Exhibit)


@dataclass(frozen=True)
class Packed:
    """An exhibit on its way to the driver."""

    exhibit: str

    @classmethod
    def of(cls, exhibit: Exhibit) -> Self:
        return cls(_EXHIBIT.dump_json(exhibit).decode())

    def open(self) -> Exhibit:
        return _EXHIBIT.validate_json(self.exhibit)


class ExhibitReading:
    """Reads one session into an exhibit.

    With no `subject`, a session is shown whole, with every signal.
    """

    def __init__(self, scoring: Scoring, subject: Subject | None) -> None:
        self._reader, self.marker = SessionReader(scoring), Marker(scoring.specification)
        self._anonymiser = Anonymiser(_PASSING_KEY, scoring.rules, "full")
        self._open_calls = scoring.specification.limits.open_calls
        self._subject = subject

    def __call__(
        self, session: str, stored: Iterable[Stored], formats: Collection[str]
    ) -> Iterator[Packed]:
        choice = _Choice(self._subject, self.marker, OpenCalls(self._open_calls))
        for result in self.scored(session, stored, formats):
            if isinstance(result, Session):
                yield Packed.of(choice.exhibit(result))
            elif result[0].kind not in UNSPOKEN:
                choice.add(*result)

    def scored(
        self, session: str, stored: Iterable[Stored], formats: Collection[str]
    ) -> Iterator[tuple[Event, Sequence[Signal]] | ScoredSession]:
        """Give each event, redacted again, with its signals, and then the session's row."""
        return self._reader.score(session, (self._redacted(one.event) for one in stored), formats)

    def _redacted(self, event: Event) -> Event:
        """On a copy of the texts alone, as the ids are pseudonyms already."""
        texts = Event(kind=event.kind, **{name: getattr(event, name) for name in _TEXTS})
        self._anonymiser.anonymise(texts)
        return replace(event, **{name: getattr(texts, name) for name in _TEXTS})


class _Choice:
    """Chooses lines as they stream past. What it holds does not grow with the session."""

    def __init__(self, subject: Subject | None, marker: Marker, calls: OpenCalls) -> None:
        self._subject, self._marker, self._calls = subject, marker, calls
        self._focus = (subject.focus or Focus({})) if subject else None
        self._opening = _WHOLE if subject is None else 0 if subject.focus else _OPENING
        self._chosen: dict[int, ExhibitLine] = {}
        self._before: deque[ExhibitLine] = deque(maxlen=_EVENTS_BEFORE)
        self._events = self._matches = self._shown = 0
        self._asked = False

    def add(self, event: Event, signals: Sequence[Signal]) -> None:
        self._events += 1
        line, focus = line_of(event, self._events), self._focus
        call = self._pair(event, line.place)
        if line.place <= self._opening or (event.kind == "user" and not self._asked):
            self._chosen[line.place] = line
        signals = [signal for signal in signals if focus is None or focus.takes(signal)]
        if signals or (focus and event.kind in focus.kinds):
            self._matches += 1
            if self._shown < _MOST_MATCHES if focus else line.place <= _WHOLE:
                self._show(line, signals, call)
        self._before.append(line)
        self._asked |= event.kind == "user"

    def exhibit(self, counts: Session) -> Exhibit:
        column = self._subject and self._subject.column
        return replace(
            blank_exhibit(counts, counts.started),
            events=self._events,
            matches=self._matches,
            matches_shown=self._shown,
            amount=getattr(counts, column, None) if column else None,
            lines=[line for _, line in sorted(self._chosen.items())],
        )

    def _pair(self, event: Event, place: int) -> ExhibitLine | None:
        """The line of the call that a result answers."""
        if event.kind == "tool_call":
            self._calls.open(replace(event, seq=place))
        call = self._calls.close(event) if event.kind == "tool_result" else None
        return line_of(call, call.seq or 0) if call else None

    def _show(self, line: ExhibitLine, signals: Sequence[Signal], call: ExhibitLine | None) -> None:
        self._shown += 1
        for shown in (*([call] if call else self._before), line):
            self._chosen.setdefault(shown.place, shown)
        if call and call.text and signals:
            self._chosen[call.place].marks = [(0, len(call.text))]
        self._marker.mark(line, signals, has_call=call is not None)


def blank_exhibit(row: Session, started: int | None) -> Exhibit:
    """Describe a session, or its task that began at `started`, without any of its lines."""
    return Exhibit(
        session=row.session,
        model=row.model,
        scenario=row.scenario,
        repository=row.attributes.get("repository"),
        started=datetime.fromtimestamp(started // 10**6, UTC).isoformat() if started else None,
        events=0,
        matches=0,
        matches_shown=0,
        amount=None,
        lines=[],
    )


def line_of(event: Event, place: int) -> ExhibitLine:
    text = event.command or (event.arguments if event.kind == "tool_call" else event.text)
    is_gone = bool(event.erased and text)
    return ExhibitLine(
        place=place, kind=event.kind, speaker=_speaker(event), text=None if is_gone else text or ""
    )


def _speaker(event: Event) -> str:
    status = "error" if event.is_error else None
    details = {
        "assistant": event.model,
        "tool_call": event.tool,
        "tool_result": status if event.exit_code is None else f"exit {event.exit_code}",
    }
    detail = details.get(event.kind) if event.value is None else json.dumps(event.value)
    kind = event.kind.removeprefix("tool_").replace("_", " ")
    return " ".join(filter(None, ("sub-agent" if event.subagent else None, kind, detail)))
