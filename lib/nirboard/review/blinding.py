"""Hides which model answered. Its manner of writing may still give it away."""

import re
from collections.abc import Iterable
from dataclasses import replace

from nirboard.privacy.marks import DIGEST
from nirboard.review.tasks import ReviewTask
from nirboard.review.turns import ReviewTurn

_DIGEST = re.compile(DIGEST)
_VERSION = r"(?:[-_ ]?v?[0-9][a-z0-9]*(?:[.-][a-z0-9]+)*|(?:-[a-z0-9]+(?:\.[0-9]+)*)+)?"


class Blindfold:
    """Replaces the names of models and their makers in the text that a labeller sees."""

    def __init__(self, hidden_names: Iterable[str], models: Iterable[str]) -> None:
        # A model called "fast" must not take that word out of every conversation.
        names = {*hidden_names, *(model for model in models if re.search(r"[0-9/-]", model))}
        longest_first = sorted(filter(None, names), key=len, reverse=True)
        name = f"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'}){_VERSION}"
        self._names = re.compile(rf"(?i)(?<![a-z0-9]){name}(?: {name})*(?![a-z])")

    def cover(self, turn: ReviewTurn) -> ReviewTurn:
        """Hide the models' names in a turn, and the digests of code, which mean nothing."""
        request, reply, text = map(self._hide, (turn.request, turn.reply, turn.text))
        return replace(turn, request=request, reply=reply, text=text)

    def cover_task(self, task: ReviewTask) -> ReviewTask:
        return replace(task, texts=list(map(self._hide, task.texts)))

    def _hide(self, words: str) -> str:
        return self._names.sub("[model]", _DIGEST.sub("[code]", words))
