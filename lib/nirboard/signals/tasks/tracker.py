"""Cuts a session's events into tasks."""

from collections.abc import Sequence
from typing import Final

from nirboard.events import ASIDE_KINDS, VERDICT_KINDS, Event
from nirboard.signals.detector import Moment, Signal
from nirboard.signals.tasks.boundaries import Boundaries
from nirboard.signals.tasks.openings import count_words
from nirboard.signals.tasks.progress import TaskProgress
from nirboard.signals.tasks.task import Task
from nirboard.signals.tasks.work import Fates

#: Names the entry of an erased turn's `kept_signals` that says it opened a task. Its score is the
#: number of words that the turn had.
OPENED: Final = "opened a task"


class TaskTracker:
    """A session's tasks so far: by logged ids where there are any, else by the person's turns."""

    def __init__(self, boundaries: Boundaries) -> None:
        self._boundaries = boundaries
        self._tasks: list[TaskProgress] = []
        self._logged: dict[str, TaskProgress] = {}
        self._current: TaskProgress | None = None
        self._unanswered: Task | None = None  # the latest turn as an opening, until a reply comes
        self._fates = Fates()
        self._place = -1

    def add(self, moment: Moment, signals: Sequence[Signal], cost: float) -> None:
        """Take the session's next event, and the dollars that it cost."""
        event = moment.event
        self._place += 1
        if self._current is None:
            self._open(self._opening(moment))
        if event.kind in ASIDE_KINDS:
            self._add_aside(event)
            return
        self._cut(moment)
        assert self._current is not None
        self._current.add(moment, signals)
        self._current.spent += cost

    def finish(self, cost: float | None) -> list[Task]:
        """Give the tasks, with the session's `cost` shared out by what each was billed."""
        rows = [one.finish(self._fates, is_last=one is self._current) for one in self._tasks]
        spent = [1.0] if len(rows) == 1 else [one.spent for one in self._tasks]
        total = sum(spent)
        # A bill that leaves out a task that was worked on is one total, and cannot be shared out.
        if (
            cost is not None
            and total
            and all(s or not r.model for s, r in zip(spent, rows, strict=True))
        ):
            for row, own in zip(rows, spent, strict=True):
                row.cost = cost * own / total
        return rows

    def _cut(self, moment: Moment) -> None:
        event, current = moment.event, self._current
        assert current is not None
        is_new = self._boundaries.opens_task(moment)
        if event.erased:
            is_new = moment.kept_opening is not None
        if moment.said:
            self._unanswered = opening = self._opening(moment)
            if len(self._tasks) == 1 and not current.task.turns:  # context may come before it
                opening.task_id, opening.work = current.task.task_id, current.task.work
                current.task = opening
            elif not (self._logged or event.task_id) and is_new:
                self._open(opening)
        if event.task_id and not event.subagent:
            self._switch(event.task_id, moment)
        if not moment.said:
            self._unanswered = None

    def _switch(self, task_id: str, moment: Moment) -> None:
        """Go on with the task that has this id. The first id names the task that is under way."""
        assert self._current is not None
        if task_id not in self._logged:
            if self._logged:
                self._open(self._unanswered or self._opening(moment))
                if self._unanswered and not moment.said:  # the id came only with the reply
                    self._move_turn()
            self._name(task_id)
        self._current = self._logged[task_id]

    def _move_turn(self) -> None:
        self._tasks[-2].task.turns -= 1
        self._tasks[-1].task.turns += 1

    def _name(self, task_id: str) -> None:
        assert self._current is not None
        self._current.task.task_id = task_id
        self._logged[task_id] = self._current

    def _add_aside(self, event: Event) -> None:
        assert self._current is not None
        if event.task_id and not self._logged and len(self._tasks) == 1:
            self._name(event.task_id)
        if event.kind not in VERDICT_KINDS:
            return
        self._logged.get(event.task_id or "", self._current).verdicts.add(event, ())
        self._fates.add(event)

    def _opening(self, moment: Moment) -> Task:
        event = moment.event
        words = count_words(event.text) if moment.said and event.text is not None else None
        words = moment.kept_opening if event.erased else words
        return Task(start=self._place, event=event.id, started=event.time, opening_words=words)

    def _open(self, task: Task) -> None:
        self._current = TaskProgress(task)
        self._tasks.append(self._current)
