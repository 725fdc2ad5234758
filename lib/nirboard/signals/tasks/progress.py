"""Follows one task's events to its outcome."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Final

from nirboard.events import REPLY_KINDS
from nirboard.signals.detector import Moment, Signal
from nirboard.signals.tasks.redirection import REDIRECTION
from nirboard.signals.tasks.task import Outcome, Task
from nirboard.signals.tasks.work import STATUSES, Fates
from nirboard.signals.verdict import Verdicts, spoken

# A plan opens the work again, whatever was handed in before it.
_PROPOSES_PLAN: Final = "ExitPlanMode"
_HANDS_IN: Final = re.compile(
    r"(?:^|[;&|(])[ \t]*(?:\w{1,64}(?:=\S{0,256})? +){0,3}"
    r"(?:git(?: -[cC] \S{1,256}){0,4} (?:commit|push)|(?:gh pr|glab mr) (?:create|merge))"
    r"(?![\w-])(?! --(?:help|dry-run))",
    re.MULTILINE,
)


class TaskProgress:
    """One task so far. Acceptance or a commit clears the objections before it."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.verdicts = Verdicts()
        self.spent = 0.0
        self._steps: dict[str, int] = defaultdict(int)
        self._standing: str | None = None  # the latest of an objection, acceptance or a commit

    def add(self, moment: Moment, signals: Sequence[Signal]) -> None:
        """Take the task's next event."""
        event, task = moment.event, self.task
        # An objection is to the work before it, whichever model is then brought in to mend it.
        if event.model and event.kind in REPLY_KINDS and not (event.subagent or task.rework):
            self._steps[event.model] += 1
        if moment.turn and task.turns:
            task.rework |= moment.objects or REDIRECTION in moment.found
            self._standing = said.source if (said := spoken(signals)) else self._standing
        if event.tool == _PROPOSES_PLAN and self._standing != "objection":
            self._standing = None
        if moment.call and _hands_in(moment):
            self._standing = "commit"
            task.work += event.work or ()
        task.turns += moment.said is not None

    def finish(self, fates: Fates, *, is_last: bool) -> Task:
        """Give the task's row. `fates` says what became of the session's work."""
        task = self.task
        task.outcome, task.outcome_source = self._outcome(fates, is_last=is_last)
        task.model = max(self._steps, key=self._steps.__getitem__, default=None)
        return task

    def _outcome(self, fates: Fates, *, is_last: bool) -> tuple[Outcome, str | None]:
        if status := fates.of(self.task.work):
            return "delivered" if STATUSES[status] else "failed", status
        if verdict := self.verdicts.logged():
            return "delivered" if verdict.success >= 0.5 else "failed", verdict.source
        if self._standing == "objection":  # at the log's end, the fix may only be untried
            return ("unknown", None) if is_last else ("failed", "objection")
        if self._standing:
            return "delivered", self._standing
        return ("unknown", None) if is_last else ("delivered", "next_task")


def _hands_in(moment: Moment) -> bool:
    """Whether a result shows that a commit, a push or a pull request was made."""
    shell, event = moment.shell, moment.event
    if event.erased or not shell:
        return bool(event.erased and event.work)
    return bool(_HANDS_IN.search(shell.command) and (event.work or not shell.reports_failure))
