"""Reads a stored session into its turns, tasks or training examples, on Spark's executors.

Text is redacted again on its way out, so that rules added since it was stored apply too.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from nirboard.events import Event
from nirboard.formats.assembly import assemble
from nirboard.formats.registry import load_readers
from nirboard.local.scoring import Scoring, Stored
from nirboard.privacy import Key, Redactor, excerpt
from nirboard.review.examples import Format, TrainingExample, examples
from nirboard.review.labels import as_labels
from nirboard.review.settings import ReviewSettings
from nirboard.review.tasks import ReviewTask, TaskStart, tasks_in
from nirboard.review.turns import ReviewTurn, follow_ups
from nirboard.signals import Scorer
from nirboard.signals.language.weights import OBJECTION

# The digests made here are replaced before anyone sees them, so their key guards nothing.
_PASSING_KEY = Key(b"digests that no reader is ever shown")


class _Reading:
    def __init__(self, scoring: Scoring, settings: ReviewSettings) -> None:
        self._scoring, self._settings = scoring, settings
        self._readers = {reader.name: reader for reader in load_readers(scoring.plug_ins)}
        self._redact = Redactor(scoring.rules).redact


class _Showing(_Reading):
    """Reads a session as the excerpts that detectors see, whatever `privacy.keep` is."""

    def __init__(self, scoring: Scoring, settings: ReviewSettings) -> None:
        super().__init__(scoring, settings)
        self._scorer = Scorer(scoring.specification)

    def _shown(self, stored: Iterable[Stored], formats: Collection[str]) -> Iterator[Event]:
        events = assemble((entry.event for entry in stored), formats, self._readers)
        return map(self._fit_to_show, events)

    def _fit_to_show(self, event: Event) -> Event:
        """Words typed while refusing a tool call are a turn too, as they are to the detectors."""
        may_be_refusal = event.kind == "tool_result" and event.is_error is not False
        if may_be_refusal and (words := self._scorer.turns.typed_in_refusal(event.text or "")):
            event = Event(kind="user", id=event.id, text=words)
        if event.text and event.kind in ("user", "assistant"):
            event.text = self._redact(event.text)
            excerpt(event, _PASSING_KEY, self._scoring.rules)
        return event


class TaskReading(_Showing):
    """Reads a session's tasks, which `openings` lists by session."""

    def __init__(
        self,
        scoring: Scoring,
        settings: ReviewSettings,
        openings: Mapping[str, Sequence[TaskStart]],
    ) -> None:
        super().__init__(scoring, settings)
        self._openings = openings

    def __call__(
        self, session: str, stored: Iterable[Stored], formats: Collection[str]
    ) -> Iterator[ReviewTask]:
        for task in tasks_in(session, self._shown(stored, formats), self._openings[session]):
            yield task.shortened(self._settings.outcomes.max_characters)


class TurnReading(_Showing):
    """Reads a session's turns, each with what the classifier makes of it."""

    def __init__(self, scoring: Scoring, settings: ReviewSettings) -> None:
        super().__init__(scoring, settings)
        signals = scoring.specification.signals
        self._thresholds = {n: s.threshold for n, s in signals.items() if s.threshold is not None}

    def __call__(
        self, session: str, stored: Iterable[Stored], formats: Collection[str]
    ) -> Iterator[ReviewTurn]:
        for turn in follow_ups(session, self._shown(stored, formats)):
            chances = self._scorer.probabilities(turn.text, turn.reply)
            objection = None if chances is None else chances[OBJECTION]
            yield replace(turn, margin=self._margin(chances), objection=objection)

    def _margin(self, chances: Mapping[str, float] | None) -> float | None:
        if chances is None:  # uncertain, but not so as to crowd out every other uncertain turn
            return self._settings.uncertain_within
        gaps = (abs(chances[name] - at) for name, at in self._thresholds.items() if name in chances)
        return min(gaps, default=None)


class ExampleReading(_Reading):
    """Reads a session's training examples. A label outranks what the detectors found."""

    def __init__(self, scoring: Scoring, settings: ReviewSettings, form: Format) -> None:
        super().__init__(scoring, settings)
        self._form = form

    def __call__(
        self, session: str, stored: Iterable[Stored], formats: Collection[str]
    ) -> Iterator[TrainingExample]:
        standing: dict[int, Iterable[str]] = {}

        def events() -> Iterator[Event]:
            for event, signals, labels in stored:
                if found := as_labels(signals, self._settings.labels) if labels is None else labels:
                    standing[event.id] = found
                yield event

        assembled = assemble(events(), formats, self._readers)
        labelled = ((event, standing.get(event.id, ())) for event in assembled)
        return examples(
            session, labelled, form=self._form, settings=self._settings, redact=self._redact
        )
