"""The report's first screen: the decision, one plot, what changed, and what needs attention."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, NamedTuple, Self

from nirboard.report.changes import what_changed
from nirboard.report.charts.plot import Axis, Interval
from nirboard.report.sentences import cautions
from nirboard.report.standings import Standings, interval
from nirboard.report.summary import RunSummary
from nirboard.stats import Board
from nirboard.stats.board import NO_DECISION
from nirboard.stats.findings import BeforeAfter, BoardDecision
from nirboard.words import format_value, plural

#: The first screen holds 150 words. Its headings, dates and axis take the rest.
_WORDS: Final = 112
_MOST_MODELS, _MOST_UNRANKED, _MOST_LINES, _TITLE_WORDS = 5, 4, 4, 10
_UNREAD: Final = "could not be read"
_CLAUSE_END: Final = re.compile(r"(?<=[.:;])(?= )|(?<=,)(?= which | and “)|(?= among )")


class Strip(NamedTuple):
    """One line of the plot. `look` is the class of its mark."""

    name: str
    mark: Interval
    figure: str
    look: str = "plain"
    tag: str = ""


class Notice(NamedTuple):
    """Something that is wrong, in a few words, with the `lines` that open beneath them."""

    title: str
    lines: Sequence[str]
    tone: str = "caution"


@dataclass(frozen=True)
class Plot:
    """The figures that the decision rests on."""

    title: str
    key: str
    strips: list[Strip]
    unit: str
    left_out: int = 0
    rest: str = "below"  # what is said of those

    @classmethod
    def of(cls, board: Board, lead: Standings) -> Self | None:
        """Plot the switch that the decision speaks of, else the models."""
        switch = next((s for s in board.before_after if s.note == board.decision.text), None)
        if switch and (strips := list(_changes(switch, lead))):
            title = f"{lead.metric.title}: the change in points"
            shown = strips[:_MOST_MODELS]
            return cls(title, "Bars show the likely range.", shown, "pp", len(strips[len(shown) :]))
        if lead.ranked:
            key, strips = "Bars show the likely range.", list(_ranked(lead, board.decision.winner))
        else:
            key, strips = "Not a ranking: likely ranges, most used first.", _ranges(lead)
        left_out = len(lead.rows) - len(strips)
        is_whole = lead.ranked and {row.model for row in lead.ranked} <= {s.name for s in strips}
        rest = "unranked" if is_whole else "below"
        title, unit = lead.metric.title, lead.metric.unit
        return cls(title, key, strips, unit, left_out, rest) if strips else None

    @cached_property
    def axis(self) -> Axis:
        ends = [end for strip in self.strips for end in strip.mark]
        return Axis.around(ends) if self.unit == "pp" else Axis.spanning(ends)

    @property
    def labels(self) -> dict[float, str]:
        written = self.axis.labels(self.unit, signed=self.unit == "pp")
        return {tick: label.removesuffix(" pp") for tick, label in written.items()}

    @property
    def words(self) -> list[str]:
        return [self.title, self.key, *(f"{s.name} {s.figure} {s.tag}" for s in self.strips)]

    def shortened(self) -> Self:
        return replace(self, strips=self.strips[:-1], left_out=self.left_out + 1, rest="below")


@dataclass(frozen=True)
class Opening:
    """All of the first screen. Of `changes` and `notices`, the first few are `shown`."""

    decision: BoardDecision
    plot: Plot | None
    changes: list[str]
    notices: list[Notice]

    @classmethod
    def of(cls, run: RunSummary, lead: Sequence[Standings], success: Standings | None) -> Self:
        board = run.board
        plot = Plot.of(board, lead[0]) if board and lead else None
        decision = board.decision if board else NO_DECISION
        opening = cls(decision, plot, what_changed(run), list(_notices(run, success)))
        while opening.spare_words < 0 and opening.plot and len(opening.plot.strips) > 2:
            opening = replace(opening, plot=opening.plot.shortened())
        return opening

    @property
    def headline(self) -> tuple[str, str]:
        """The decision's first clause, and the rest of its text."""
        first, *rest = _CLAUSE_END.split(self.decision.text, maxsplit=1)
        return first, "".join(rest)

    @property
    def spare_words(self) -> int:
        """Those left by what always shows: the decision, the plot, one change and one notice."""
        said = [self.decision.text, self.decision.next, *(self.plot.words if self.plot else ())]
        said += [*self.changes[:1], *(notice.title for notice in self.notices[:1])]
        return _WORDS - len(" ".join(said).split())

    @cached_property
    def shown(self) -> tuple[int, int]:
        """How many changes and how many notices there are words for."""
        columns = (self.changes, [notice.title for notice in self.notices])
        counts, left = [1, 1], self.spare_words
        for place in range(1, _MOST_LINES):
            for side, lines in enumerate(columns):
                if counts[side] == place < len(lines) and len(lines[place].split()) <= left:
                    counts[side], left = place + 1, left - len(lines[place].split())
        return counts[0], counts[1]


def _ranked(lead: Standings, winner: str | None) -> Iterator[Strip]:
    """A newcomer has no rank, and may look better than the first, so the best one is shown too."""
    provisional = [row for row in lead.rows if row.status == "provisional"]
    newcomer = sorted(provisional, key=lambda row: -(row.points or 0))[:1]
    for row in (*lead.ranked[: _MOST_MODELS - len(newcomer)], *newcomer):
        if mark := interval(row, "value"):
            look, tag = ("better", "winner") if row.model == winner else ("plain", "")
            look, tag = (look, tag) if row.rank else ("plain provisional", "unranked")
            yield Strip(row.model, mark, lead.write(mark.value, "value"), look, tag)


def _ranges(lead: Standings) -> list[Strip]:
    """With no figure beside them, since a column of figures reads as a ranking."""
    marks = ((row, interval(row, "value")) for row in sorted(lead.rows, key=lambda r: -r.sessions))
    return [
        Strip(row.model, mark, plural(row.sessions, "session"), "plain range")
        for row, mark in marks
        if mark and mark.varies
    ][:_MOST_UNRANKED]


def _changes(switch: BeforeAfter, lead: Standings) -> Iterator[Strip]:
    for group in switch.groups if lead.metric.unit == "rate" else ():
        for change in (change for change in group.changes if change.metric == lead.name):
            mark = Interval(change.after - change.before, change.low, change.high)
            figure = "→".join(format_value(x, "rate") for x in (change.before, change.after))
            yield Strip(group.who, mark, figure, mark.side)


def _notices(run: RunSummary, success: Standings | None) -> Iterator[Notice]:
    for alert in run.monitoring.alerts:
        yield Notice(alert.title.rstrip("."), [alert.detail, *alert.causes], "bad")
    for warning in run.warnings:
        yield Notice(_title(warning), [warning])
    yield from _faults_of_the_data(run)
    found = cautions(run.board, success) if run.board else {}
    yield from (Notice(title, lines) for title, lines in found.items())
    if clashes := [clash for other in run.other_tracks for clash in other.disagreements]:
        yield Notice("Tracks disagree", clashes)


def _faults_of_the_data(run: RunSummary) -> Iterator[Notice]:
    """Unreadable records are told once, though a warning and a check may both count them."""
    unread, unmet = sum(run.unread.values()), run.unmet("warning")
    if unread and not any(_UNREAD in warning for warning in run.warnings):
        reasons = [f"{count:,}: {reason}" for reason, count in run.unread.items()]
        yield Notice(f"{plural(unread, 'record')} {_UNREAD}", reasons)
    if others := [line for line in unmet if not (unread and _UNREAD in line)]:
        yield Notice(f"{plural(len(others), 'data check')} not met", others)


def _title(warning: str) -> str:
    """Cut a warning down to its first clause."""
    words = _CLAUSE_END.split(re.sub(r" \(.*?\)", "", warning))[0].rstrip(".:;,").split()
    return " ".join(words[:_TITLE_WORDS]) + "…" * (len(words) > _TITLE_WORDS)
