"""Reads a stored session into its tasks, each with the turn or rating that decided it."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Final

from nirboard.audit.findings import ExhibitLine, Fared
from nirboard.audit.reading import UNSPOKEN, ExhibitReading, Packed, blank_exhibit, line_of
from nirboard.events import VERDICT_KINDS, Event
from nirboard.local.scoring import Stored
from nirboard.signals import Signal
from nirboard.signals.tasks.task import REWORK, ScoredSession, Task
from nirboard.signals.tasks.work import STATUSES
from nirboard.signals.verdict import spoken

_MOST_TASKS: Final = 20  # of one session
_MOST_TURNS: Final = 12  # of one task, besides the lines that decided it
_SAID: Final = frozenset((*REWORK, "confirmation", "adoption"))
_REASONS: Final = {
    None: "Nobody said how it went.",
    "outcome": "A logged outcome decided it.",
    "feedback": "A rating decided it.",
    "confirmation": "The person said that it worked.",
    "adoption": "The person took the work up.",
    "commit": "Its work was committed.",
    "objection": "An objection still stood when the person moved on.",
    "next_task": "The person moved on without objection.",
}


@dataclass(frozen=True)
class _Turn:
    """An event that may decide a task, with the reply that came before it."""

    index: int  # as `Task.start` counts
    event: Event
    signals: Sequence[Signal]
    line: ExhibitLine
    reply: ExhibitLine | None


class TaskExhibitReading(ExhibitReading):
    """Reads one session into an exhibit for each task. Tool calls are left out."""

    def __call__(
        self, session: str, stored: Iterable[Stored], formats: Collection[str]
    ) -> Iterator[Packed]:
        turns, reply, places = list[_Turn](), None, [0]
        for index, result in enumerate(self.scored(session, stored, formats)):
            if isinstance(result, ScoredSession):
                if reply:
                    turns.append(_Turn(index - 1, Event(kind="assistant"), (), reply, None))
                yield from _exhibits(result, turns, places)
                continue
            event, signals = result[0], [one for one in result[1] if one.name in _SAID]
            places.append(places[-1] + (event.kind not in UNSPOKEN))
            is_turn = event.kind in ("user", "interrupt") and not event.subagent
            if is_turn or signals or event.work or event.kind in VERDICT_KINDS:
                line = line_of(event, places[-1])
                self.marker.mark(line, signals)
                turns.append(_Turn(index, event, signals, line, reply))
                reply = None
            elif event.kind == "assistant" and event.text and not event.subagent:
                reply = line_of(event, places[-1])


def _exhibits(row: ScoredSession, turns: list[_Turn], places: list[int]) -> Iterator[Packed]:
    """`places` has the number of spoken events before each index, and then that of them all."""
    tasks = row.task_rows
    starts = [0, *(task.start for task in tasks[1:])]
    bounds = [*(places[start] for start in starts), places[-1]]
    logged = {task.task_id: number for number, task in enumerate(tasks) if task.task_id}
    own: list[list[_Turn]] = [[] for _ in starts]
    replies: list[list[ExhibitLine]] = [[] for _ in starts]
    for turn in turns:
        own[logged.get(turn.event.task_id or "", bisect_right(starts, turn.index) - 1)].append(turn)
        if turn.reply:  # the one before a new request ends the task before
            replies[bisect_right(bounds[:-1], turn.reply.place - 1) - 1].append(turn.reply)
    by_interest = sorted(
        range(len(tasks)), key=lambda n: fared(tasks[n]) not in ("failed", "redone")
    )
    for number in sorted(by_interest[:_MOST_TASKS]):
        task, following = tasks[number], own[number + 1][:1] if number + 1 < len(own) else []
        lines = [*replies[number], *(turn.line for turn in own[number])]
        shown = {line.place: line for line in sorted(lines, key=_place)[: 2 * _MOST_TURNS]}
        for turn, role in _deciding(task, own[number], turns, following):
            shown[turn.line.place] = replace(turn.line, decides=role)
        yield Packed.of(
            replace(
                blank_exhibit(row, task.started),
                model=task.model,
                first=bounds[number] + 1,
                events=bounds[number + 1] - bounds[number],
                fared=fared(task),
                reason=_reason(task),
                lines=sorted(shown.values(), key=_place),
            )
        )


def fared(task: Task) -> Fared:
    """Say how a task went. One that was put right is `redone`, whatever its outcome."""
    if task.outcome == "failed":
        return "failed"
    if task.rework:
        return "redone"
    return "silent" if task.outcome == "unknown" else "good"


def _reason(task: Task) -> str:
    source = task.outcome_source
    ending = _REASONS.get(source) or f"Its work’s status is “{source}”."
    if task.rework and source != "objection":
        return f"The person objected. {'Nobody said how it ended.' if not source else ending}"
    return ending


def _deciding(
    task: Task, own: list[_Turn], everything: list[_Turn], following: list[_Turn]
) -> Iterator[tuple[_Turn, str]]:
    if task.rework:
        for turn in [t for t in own[1:] if any(s.name in REWORK for s in t.signals)][:1]:
            yield turn, "This made it rework."
    source = task.outcome_source
    if source in STATUSES:
        told = (turn for turn in everything if turn.event.reason == source)
        found = [turn for turn in told if set(turn.event.work or ()) & set(task.work)]
    else:
        found = following if source == "next_task" else [t for t in own if _gives(t, source)]
    for turn in found[-1:]:
        yield turn, "This decided it."


def _gives(turn: _Turn, source: str | None) -> bool:
    event = turn.event
    if event.kind in VERDICT_KINDS:
        is_verdict = event.value is not None and 0 <= event.value <= 1 and not event.work
        return is_verdict and event.kind == source
    if said := spoken(turn.signals):
        return said.source == source
    return source == "commit" and bool(event.work)


def _place(line: ExhibitLine) -> int:
    return line.place
