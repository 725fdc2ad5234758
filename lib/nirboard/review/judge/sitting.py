"""Sends the judge what it has not seen under its present prompts, and stores its labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from typing import Final, TypeVar

from pyspark.sql import DataFrame

from nirboard.privacy.audit import audit
from nirboard.results import Result
from nirboard.review.corpus import Corpus
from nirboard.review.judge.endpoint import Endpoint
from nirboard.review.judge.labeller import Judge, JudgeUsage
from nirboard.review.judge.prompts import Prompt, TaskPrompt, TurnPrompt
from nirboard.review.judge.queue import unanswered, waiting_turns
from nirboard.review.labels import Label
from nirboard.review.sampling.tasks import draw_tasks, read_tasks
from nirboard.review.settings import ReviewSettings
from nirboard.review.table import add_labels

Item = TypeVar("Item")

#: Answers cost money, so a killed run loses at most this many.
_SAVE_EVERY: Final = 100


@dataclass(frozen=True)
class Judged(Result):
    """The outcome of one run of the judge."""

    prompt: str
    turns: int  # chosen for this run
    tasks: int
    more: bool  # the next run has work left
    account: JudgeUsage


class Sitting:
    """One run of the judge. Turns come first, and leave up to half of the budget to tasks."""

    def __init__(
        self, settings: ReviewSettings, endpoint: Endpoint, *, as_of: datetime | None, dry_run: bool
    ) -> None:
        self._settings, self._as_of, self._dry_run = settings, as_of, dry_run
        self._of_turns, self._of_tasks = TurnPrompt(settings), TaskPrompt(settings)
        self._judge = Judge(endpoint, settings.judge)
        self._turns = self._tasks = 0
        self._more = False

    def label_turns(self, corpus: Corpus) -> bool:
        """Label the turns that are due, and say whether any label was stored."""
        judge, prompt = self._settings.judge, self._of_turns
        with corpus.workspace.step("Choosing turns for the judge"):
            sessions = corpus.select(self._as_of).sessions.frame
            tasks = self._waiting_tasks(corpus, sessions).limit(judge.max_turns // 2).count()
            budget = judge.max_turns - tasks
            queue = waiting_turns(corpus, sessions, prompt.digest, budget + 1)
            cover = corpus.blindfold().cover
        turns = [cover(queued.turn) for queued in queue[:budget] if not queued.is_silent]
        self._turns = len(turns)
        tokens = judge.max_tokens // 2 if tasks else judge.max_tokens
        answered = self._ask(corpus, prompt, turns, tokens, "turns")
        self._more |= len(queue) > budget or len(answered) < len(turns)
        if self._dry_run:
            return False
        reached = takewhile(lambda q: q.is_silent or q.turn.event in answered, queue[:budget])
        silent = [prompt.label(queued.turn, []) for queued in reached if queued.is_silent]
        add_labels(corpus.workspace.lake, silent)
        return bool(answered or silent)

    def label_tasks(self, corpus: Corpus) -> None:
        """Label the drawn tasks, with what is left of the budget."""
        judge = self._settings.judge
        if self._judge.account.error:
            self._more = True
            return
        with corpus.workspace.step("Drawing tasks for the judge"):
            waiting = self._waiting_tasks(corpus, corpus.select(self._as_of).sessions.frame)
            budget = judge.max_turns - self._turns
            queue = read_tasks(corpus, waiting.orderBy("place", "event").limit(budget + 1))
        self._tasks = len(queue[:budget])
        answered = self._ask(corpus, self._of_tasks, queue[:budget], judge.max_tokens, "tasks")
        self._more |= len(answered) < len(queue)

    def result(self) -> Judged:
        sizes = self._turns, self._tasks
        return Judged(self._of_turns.digest, *sizes, self._more, self._judge.account)

    def _waiting_tasks(self, corpus: Corpus, sessions: DataFrame) -> DataFrame:
        outcomes = self._settings.outcomes
        drawn = draw_tasks(corpus, sessions, share=outcomes.share, least=outcomes.tasks_per_model)
        return unanswered(corpus, drawn, self._of_tasks.digest, "event", "turns")

    def _ask(
        self, corpus: Corpus, prompt: Prompt[Item], items: Sequence[Item], tokens: int, unit: str
    ) -> set[int]:
        if self._dry_run or not items:
            return set()
        workspace, judge = corpus.workspace, self._settings.judge
        sent = {unit: len(items)}
        audit(workspace.home, "judge", endpoint=judge.endpoint, model=judge.model, **sent)
        with workspace.step(f"Asking {judge.model} about {len(items):,} {unit}"):
            return _store(corpus, self._judge.label(prompt, items, tokens))


def _store(corpus: Corpus, labels: Iterable[Label]) -> set[int]:
    """Store labels as they come, and return their events."""
    events: set[int] = set()
    unsaved: list[Label] = []
    try:
        for label in labels:
            events.add(label.event)
            unsaved.append(label)
            if len(unsaved) == _SAVE_EVERY:
                add_labels(corpus.workspace.lake, unsaved)
                unsaved = []
    finally:
        add_labels(corpus.workspace.lake, unsaved)
    return events
