"""Has a language model label turns or tasks, within a budget."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from nirboard.review.judge.endpoint import Endpoint, EndpointError, RequestError, TurnRefusedError
from nirboard.review.judge.prompts import Prompt
from nirboard.review.labels import Label
from nirboard.review.settings import JudgeSettings

Item = TypeVar("Item")


@dataclass
class JudgeUsage:
    """What one run of the judge did."""

    labelled: int = 0
    unusable: int = 0  # refused, or answered without labels
    failed: int = 0  # not answered, and asked again by the next run
    tokens: int = 0
    last_failure: str | None = None
    error: str | None = None  # why the run stopped early, unless for its budget

    @property
    def failure(self) -> str | None:
        """Why the run stopped early or got nothing, if it did."""
        return self.error or (None if self.labelled else self.last_failure)


class Judge:
    """Asks the endpoint about several items at a time, and counts what that costs."""

    def __init__(self, endpoint: Endpoint, settings: JudgeSettings) -> None:
        self.account = JudgeUsage()
        self._endpoint, self._settings = endpoint, settings
        self._failures_in_a_row = 0
        self._refused: list[Label] = []
        self._lock = threading.Lock()

    def label(self, prompt: Prompt[Item], items: Sequence[Item], tokens: int) -> Iterator[Label]:
        """Yield a label for each item, until `tokens` are spent or the endpoint keeps failing."""
        pool, self._refused = ThreadPoolExecutor(self._settings.concurrency), []
        try:
            yield from filter(None, pool.map(lambda item: self._ask(prompt, item, tokens), items))
        finally:
            pool.shutdown(cancel_futures=True)
        # Where others went through, the refused ones would only block every later run.
        if self.account.labelled and not self.account.error:
            self.account.failed -= len(self._refused)
            self.account.unusable += len(self._refused)
            yield from self._refused

    def _ask(self, prompt: Prompt[Item], item: Item, tokens: int) -> Label | None:
        if self.account.error or self.account.tokens >= tokens:
            return None
        try:
            completion = self._endpoint.complete(prompt.request(item))
        except RequestError as error:
            with self._lock:
                self.account.failed += 1
                self._fail(str(error), fatal=isinstance(error, EndpointError))
                if isinstance(error, TurnRefusedError):
                    self._refused.append(prompt.label(item, None))
            return None
        labels = prompt.labels_in(completion.content)
        with self._lock:
            self.account.tokens += completion.tokens
            if labels is None:
                self.account.unusable += 1
                self._fail("the model does not answer with labels; try another judge.model")
            else:
                self.account.labelled += 1
                self._failures_in_a_row = 0
        return prompt.label(item, labels)

    def _fail(self, reason: str, *, fatal: bool = False) -> None:
        self._failures_in_a_row += 1
        self.account.last_failure = reason
        if fatal or self._failures_in_a_row >= self._settings.max_failures:
            self.account.error = self.account.error or reason
