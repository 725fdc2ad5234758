"""Sends the judge the turns that it has not seen under this prompt, and stores its labels."""

from dataclasses import dataclass
from datetime import datetime
from typing import Final

from pyspark.sql import functions as F

from nirboard.privacy.audit import audit
from nirboard.results import Result
from nirboard.review.corpus import Corpus, collect_turns
from nirboard.review.judge.endpoint import Endpoint
from nirboard.review.judge.labeller import Judge, JudgeUsage, Prompt
from nirboard.review.labels import Label
from nirboard.review.table import add_labels, all_labels
from nirboard.review.turns import ReviewTurn

#: Answers cost money, so a killed run loses at most this many.
_SAVE_EVERY: Final = 100


@dataclass(frozen=True)
class Judged(Result):
    """The outcome of one run of the judge."""

    prompt: str
    turns: int  # chosen for this run
    more: bool  # the next run has work left
    account: JudgeUsage


def judge_turns(
    corpus: Corpus, prompt: Prompt, endpoint: Endpoint, *, as_of: datetime | None, dry_run: bool
) -> Judged:
    """Have the judge label the next unanswered turns, with the models' names hidden.

    A dry run only counts them, and sends nothing.
    """
    workspace, settings = corpus.workspace, corpus.settings.judge
    with workspace.step("Choosing turns for the judge"):
        waiting = _unanswered(corpus, prompt, as_of, settings.max_turns + 1)
        turns = list(map(corpus.blindfold().cover, waiting[: settings.max_turns]))
    judge = Judge(prompt, endpoint, corpus.settings)
    if turns and not dry_run:
        audit(
            workspace.home,
            "judge",
            endpoint=settings.endpoint,
            model=settings.model,
            turns=len(turns),
        )
        with workspace.step(f"Asking {settings.model} about {len(turns):,} turns"):
            _ask(corpus, judge, turns)
    answered = judge.account.labelled + judge.account.unusable
    return Judged(prompt.digest, len(turns), answered < len(waiting), judge.account)


def _unanswered(
    corpus: Corpus, prompt: Prompt, as_of: datetime | None, most: int
) -> list[ReviewTurn]:
    """The most uncertain first; for all turns, in an order that favours no model or time."""
    answered = all_labels(corpus.workspace.lake).where(F.col("prompt") == prompt.digest)
    turns = corpus.turns_of(corpus.select(as_of).sessions.frame).join(
        answered, "event", "left_anti"
    )
    if corpus.settings.judge.turns == "all":
        return collect_turns(turns.orderBy("event").limit(most))
    return collect_turns(turns.where(corpus.is_uncertain()).orderBy("margin", "event").limit(most))


def _ask(corpus: Corpus, judge: Judge, turns: list[ReviewTurn]) -> None:
    unsaved: list[Label] = []
    try:
        for label in judge.label(turns):
            unsaved.append(label)
            if len(unsaved) == _SAVE_EVERY:
                add_labels(corpus.workspace.lake, unsaved)
                unsaved = []
    finally:
        add_labels(corpus.workspace.lake, unsaved)
