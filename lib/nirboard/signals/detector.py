"""What a detector is given, and what it gives back."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Final, Protocol, runtime_checkable

from nirboard.events import Event
from nirboard.signals.language.turn import Turn
from nirboard.signals.shell.result import ShellResult

OBJECTIONS: Final = ("complaint", "correction")
FAILURES: Final = ("shell_error", "tool_error")

#: The `rule` of a finding that a judge's label made, and the hint that brings a turn's labels.
JUDGE: Final = "judge"

#: For each signal that the judge was asked about: its cause, "" for no cause, or None if absent.
Judgement = Mapping[str, str | None]


@dataclass(frozen=True, slots=True)
class Signal:
    """A finding, stamped with its event and its name in the specification."""

    event: int
    name: str
    cause: str | None
    score: float
    rule: str
    model: str | None = None  # whose reply or call it counts against
    tool: str | None = None  # of a failure, as in `Finding`
    shape: str | None = None


@dataclass(frozen=True, slots=True)
class Finding:
    """`rule` and `cause` are stored in tables that hold no text: never take them from the log."""

    rule: str
    score: float
    cause: str | None = None
    tool: str | None = None  # what failed: a program that signals.yaml knows, else the call's tool
    shape: str | None = None  # a digest that error messages of one wording share


@dataclass(frozen=True, slots=True)
class Reading:
    """What the rules found in a turn, and the classifier's probabilities, both by label."""

    findings: Mapping[str, Finding]
    probabilities: Mapping[str, float]


@dataclass(slots=True)
class Moment:
    """One event, with what is worked out once for all detectors."""

    event: Event
    memory: dict[str, Any]  # lasts for the session; a detector keeps a bounded state here
    said: Turn | None = None  # on every turn of a person's, the first included
    turn: Turn | None = None  # a person's words about a reply: a later turn, or in a refusal
    reading: Reading | None = None  # beside `turn`, if its language is supported
    call: Event | None = None  # on a result: the call that it answers
    shell: ShellResult | None = None  # on the result of a shell call
    found: dict[str, Finding] = field(default_factory=dict)  # by the detectors that ran before
    judged: Judgement | None = None  # it stands in for the detectors of its signals
    kept_opening: int | None = None  # on an erased turn that opened a task: the words that it had

    @property
    def only_adopts(self) -> bool:
        """Whether the turn orders a commit or the like, and says nothing else about the work."""
        return "adoption" in self.found and self.found.keys() <= {"adoption", "confirmation"}

    @property
    def objects(self) -> bool:
        return not self.found.keys().isdisjoint(OBJECTIONS)

    @property
    def failure(self) -> Finding | None:
        return next(filter(None, map(self.found.get, FAILURES)), None) if self.found else None


@runtime_checkable
class Detector(Protocol):
    """Built once per executor as `Class(signal, language)`, and shared by every session.

    One that reads `moment.found` names those signals in an attribute `builds_on`, and runs later.
    """

    @property
    def kinds(self) -> Collection[str]:
        """The kinds of event that it is shown."""

    def detect(self, moment: Moment) -> Finding | None: ...
