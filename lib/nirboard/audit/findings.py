"""Holds what `evidence` answers with: sessions, their marked lines, and the figures they make."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final, Literal, NamedTuple, get_args

from nirboard.results import Result
from nirboard.words import format_value, plural, visible

Fared = Literal["failed", "redone", "silent", "good"]

_CUT: Final = " … "

#: Unmarked text is shown up to this many characters on either side of a mark.
_REACH: Final = 240


def harmless(text: str) -> str:
    """Spell out the characters that could steer a terminal or a page. Lines and indents stay."""
    return "\n".join(map(visible, text.replace("\r\n", "\n").expandtabs(4).split("\n")))


class Piece(NamedTuple):
    """A run of text that is either marked or not."""

    text: str
    marked: bool


@dataclass(frozen=True, kw_only=True)
class Found:
    """A signal on an event. `note` says why nothing is marked, if nothing is."""

    name: str
    cause: str | None
    rule: str
    score: float
    note: str | None = None

    def __str__(self) -> str:
        cause = f" ({self.cause})" if self.cause else ""
        note = f" {self.note}" if self.note else ""
        return f"{self.name}{cause}, rule {self.rule}, score {self.score:.2f}.{note}"


@dataclass(kw_only=True)
class ExhibitLine:
    """One event. `text` is None once it is erased, and `marks` are ranges of its characters."""

    place: int  # in its session, from 1
    kind: str
    speaker: str
    text: str | None
    marks: list[tuple[int, int]] = field(default_factory=list)
    signals: list[Found] = field(default_factory=list)
    decides: str | None = None  # what it did to its task

    def pieces(self, *, whole: bool) -> Iterator[Piece]:
        """Cut the text into marked and unmarked pieces, shortening the latter unless `whole`."""
        text, read = self.text or "", 0
        for start, end in sorted(self.marks):
            if end > (start := max(start, read)):
                yield Piece(_shortened(text[read:start], whole), marked=False)
                yield Piece(text[start:end], marked=True)
                read = end
        yield Piece(_shortened(text[read:], whole), marked=False)


def _shortened(text: str, whole: bool) -> str:
    return text if whole or len(text) <= 2 * _REACH else text[:_REACH] + _CUT + text[-_REACH:]


@dataclass(frozen=True, kw_only=True)
class Exhibit:
    """One session or task, cut down to the lines that show why it counted."""

    session: str
    model: str | None
    scenario: str
    started: str | None
    events: int
    matches: int  # events that the subject counts
    matches_shown: int
    amount: float | None  # what it adds to the metric's numerator
    lines: list[ExhibitLine]
    repository: str | None = None
    first: int = 1  # the place of its first event
    fared: Fared | None = None  # of a task, like the next
    reason: str | None = None

    @property
    def caption(self) -> str:
        started = self.started and f"{self.started[:16].replace('T', ' ')} UTC"
        facts = [self.model, self.scenario, self.repository, started, plural(self.events, "event")]
        if self.amount is not None:
            facts.append(f"adds {self.amount:,.10g}")
        if self.matches > self.matches_shown:
            facts.append(f"the first {self.matches_shown} of {self.matches:,} matches")
        return ", ".join(filter(None, facts))

    def with_gaps(self) -> Iterator[ExhibitLine | str]:
        """Yield the lines, and a few words wherever events are left out."""
        last = self.first - 1
        for line in (*self.lines, None):
            place = line.place if line else self.first + self.events
            if (skipped := place - last - 1) > 0:
                yield f"{plural(skipped, 'event')} not shown"
            if line:
                yield line
            last = place


@dataclass(frozen=True, kw_only=True)
class Figure:
    """A metric's raw value, summed again from the sessions, beside the board's."""

    metric: str
    unit: str
    numerator: str
    numerator_total: float
    denominator: str
    denominator_total: float
    raw: float | None
    board_raw: float | None  # None where the board has no such figure
    agrees: bool | None

    def __str__(self) -> str:
        board = {
            True: "as on the board",
            False: f"but the board has {format_value(self.board_raw, self.unit)}",
            None: "which the board does not show",
        }
        return (
            f"{self.metric}: {self.numerator_total:,.10g} {self.numerator} / "
            f"{self.denominator_total:,.10g} {self.denominator} = "
            f"{format_value(self.raw, self.unit)} raw, {board[self.agrees]}."
        )


@dataclass(frozen=True, kw_only=True)
class EvidenceReport(Result):
    """The sessions behind one number of a run.

    With no `subject`, they are tasks to browse, or sessions that were asked for by id.
    """

    exhibits: list[Exhibit]
    simulated: bool
    run_id: str | None = None
    subject: str | None = None
    model: str | None = None
    slice: str | None = None
    track: str | None = None
    window: str | None = None
    sessions: int | None = None  # of the model in the slice
    board_sessions: int | None = None
    matching: int | None = None  # of `sessions`, those that add to the subject
    occurrences: int | None = None  # of a signal
    order: str | None = None
    figures: list[Figure] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    page: Path | None = None  # the private page that shows them, if one was written

    @property
    def is_of_tasks(self) -> bool:
        return self.subject is None and self.sessions is not None

    @property
    def title(self) -> str:
        if self.subject is None and not self.is_of_tasks:
            return plural(len(self.exhibits), "session")
        where = "" if self.slice == "all" else f" in {self.slice}"
        return f"{self.subject or 'tasks'} for {self.model or 'all models'}{where}"

    def sentences(self) -> Iterator[str]:
        """Say which run this is, how many sessions count, and whether the board agrees."""
        if self.run_id is None or self.sessions is None:
            yield from [f"As run {self.run_id[:8]} saw the lake."] if self.run_id else []
            return
        yield f"Run {self.run_id[:8]}, {self.track} track, {self.window}."
        if self.matching is None:
            yield from self._on_tasks()
            return
        times = "" if self.occurrences is None else f", {plural(self.occurrences, 'time')} in all"
        verb = "add to it" if self.occurrences is None else "have it"
        yield (
            f"{self.matching:,} of {self.sessions:,} sessions {verb}{times}. "
            f"The board counts {plural(self.board_sessions or 0, 'session')}."
        )
        yield from map(str, self.figures)
        if len(self.exhibits) < self.matching:
            yield f"Shown: {len(self.exhibits):,}, {self.order}. --limit shows more."

    def _on_tasks(self) -> Iterator[str]:
        counts = Counter(exhibit.fared for exhibit in self.exhibits)
        drawn = len({exhibit.session for exhibit in self.exhibits})
        yield (
            f"{plural(len(self.exhibits), 'task')} from {drawn:,} of {self.sessions:,} sessions: "
            f"{', '.join(f'{counts[name]:,} {name}' for name in get_args(Fared))}."
        )
        yield (
            "Sessions of each kind are drawn by lot for each model, so these counts are no rates. "
            "--limit draws more."
        )
