"""A session's stored events to its signals and its counts."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Final, NamedTuple

import orjson

from nirboard import identity
from nirboard.events import BAD_COST, BAD_TOKENS, REPLY_KINDS, VERDICT_KINDS, Event
from nirboard.formats import native
from nirboard.formats.assembly import assemble
from nirboard.formats.recent import Recent
from nirboard.formats.registry import BUILT_IN, load_readers
from nirboard.formats.requests.fragments import UNJOINED
from nirboard.local.billing import Bill
from nirboard.local.decoder import ASSUMED_USER
from nirboard.models import Models
from nirboard.privacy import Key, RedactionRules, excerpt
from nirboard.privacy.results import Essentials, is_result
from nirboard.signals import Finding, Moment, Scorer, Signal, Specification
from nirboard.signals.detector import JUDGE, Judgement
from nirboard.signals.tasks.task import ScoredSession
from nirboard.signals.tasks.tracker import OPENED

#: The attribute of a session that a reader failed to assemble. It names the class of the error.
READER_FAULT: Final = "reader_fault"

#: The attribute of a session whose id two runs share, so that its verdict is nobody's.
SHARED_ID: Final = "shared_session_id"

# Digests made while scoring are compared and thrown away, so their key guards nothing.
_SCORING_KEY = Key(b"excerpts that never leave this process")
# Raise it when a session's row changes for a reason that no rule or reader shows.
_COUNTING_VERSION = 3
_NAMES_REMEMBERED = 1024
_SCORERS_KEPT = 2


@dataclass(frozen=True)
class Scoring:
    """What executors need to score."""

    specification: Specification
    rules: RedactionRules
    plug_ins: Sequence[str] = ()
    models: Models | None = None  # None is the catalogue that ships
    gap_minutes: float | None = None  # what cut the sessions; it counts only for the digest

    def digest(self) -> str:
        """Changes whenever the same events could give another row. It starts with the models'."""
        versions = {reader.name: reader.version for reader in load_readers(self.plug_ins)}
        models = self.models or Models.load()
        rules = identity.digest(
            self.specification.digest(), versions, self.gap_minutes, _COUNTING_VERSION
        )
        return f"{models.digest()}:{rules[:16]}"


class SessionReader:
    """Gives readers and detectors only the essentials, so that `privacy.keep` moves no score."""

    def __init__(self, scoring: Scoring) -> None:
        self._scorer = _scorer_for(scoring.specification)
        self._readers = {reader.name: reader for reader in load_readers(scoring.plug_ins)}
        self._plug_ins = self._readers.keys() - {reader.name for reader in BUILT_IN}
        self._rules = scoring.rules
        self._essentials = Essentials(_SCORING_KEY, scoring.rules, scoring.specification)
        self._models = scoring.models or Models.load()
        self._canonical = lru_cache(_NAMES_REMEMBERED)(self._models.canonical)

    def score(
        self, session: str, events: Iterable[Event], formats: Collection[str]
    ) -> Iterator[tuple[Event, Sequence[Signal]] | ScoredSession]:
        """Each event that happened, with its signals; then the session's counts."""
        scorer, bill = self._scorer.start(session), Bill(self._models)
        stored = _Stored(events, self._reduce)
        for event in self._assembled(stored, formats):
            event.model = self._canonical(event.model)
            event.assigned_model = self._canonical(event.assigned_model)
            signals = scorer.observe(event, bill.add(event), stored.judged.get(event.id))
            yield _as_shown(event), signals
        yield stored.amend(scorer.finish(bill.cost))

    def _reduce(self, event: Event) -> None:
        excerpt(event, _SCORING_KEY, self._rules)
        if event.text and is_result(event) and (text := self._essentials.of(event)) != event.text:
            reduced = _EssentialText(text)
            reduced.excerpt, event.text = event.text, reduced

    def _assembled(self, stored: "_Stored", formats: Collection[str]) -> Iterator[Event]:
        is_foreign = not self._plug_ins.isdisjoint(formats)
        events = stored.read()
        try:
            for event in assemble(events, formats, self._readers):
                if is_foreign:
                    native.check(event)
                yield event
        except Exception as error:
            deque(events, maxlen=0)
            if not stored.is_read:  # the fault came from below the reader
                raise
            stored.fault = type(error).__name__


class _EssentialText(str):
    """A result's essentials, which carry through the readers the excerpt that people are shown."""

    __slots__ = ("excerpt",)
    excerpt: str


def _as_shown(event: Event) -> Event:
    text = event.text
    return replace(event, text=text.excerpt) if isinstance(text, _EssentialText) else event


class _Scorer(Scorer):
    """Where an event's text is erased, the signals that were found in it stand."""

    def detect(self, moment: Moment) -> None:
        if not moment.event.erased:
            super().detect(moment)
            return
        for kept in orjson.loads(moment.event.kept_signals or "[]"):
            if kept["name"] == OPENED:
                moment.kept_opening = int(kept.get("score", 0))
            else:
                details = map(kept.get, ("cause", "tool", "shape"))
                moment.found[kept["name"]] = Finding(kept["rule"], kept["score"], *details)


_SCORERS: Final = Recent[str, _Scorer](_SCORERS_KEPT)


def _scorer_for(specification: Specification) -> _Scorer:
    """Spark gives one process many tasks, which share a scorer and all that it remembers."""
    if (digest := specification.digest()) not in _SCORERS:
        _SCORERS[digest] = _Scorer(specification)
    return _SCORERS[digest]


class _Stored:
    """A session's events on their way to the readers, and what must be noted before that."""

    def __init__(self, events: Iterable[Event], reduce: Callable[[Event], None]) -> None:
        self._events, self._reduce = events, reduce
        self._verdicts = 0
        self._logged_user: str | None = None
        self._has_assumed_user = False
        self._unreadable: set[str] = set()
        self._runs = _Runs()
        self.judged: dict[int, Judgement] = {}
        self.is_read = False
        self.fault: str | None = None

    def read(self) -> Iterator[Event]:
        for event in self._events:
            self._verdicts += event.kind in VERDICT_KINDS
            if event.hints and (judged := event.hints.pop(JUDGE, None)):
                self.judged[event.id], event.hints = orjson.loads(judged), event.hints or None
            if event.hints and event.hints.pop(ASSUMED_USER, None):
                self._has_assumed_user, event.hints = True, event.hints or None
            else:
                self._logged_user = self._logged_user or event.user_id
            if event.format == native.READER.name:
                self._runs.add(event)
                if event.reason in (BAD_COST, BAD_TOKENS):
                    self._unreadable.add(event.reason)
            self._reduce(event)
            yield event
        self.is_read = True

    def amend(self, counts: ScoredSession) -> ScoredSession:
        counts.verdict_events = self._verdicts
        if self._has_assumed_user:
            counts.user_id = self._logged_user or counts.user_id
        if self._unreadable:
            counts = _without_cost(counts)
        if BAD_TOKENS in self._unreadable:
            counts = replace(counts, tokens=0, output_tokens=0, has_tokens=0)
        if self._runs.are_several:
            return replace(counts, model=None, attributes={SHARED_ID: "true"})
        if self.fault:  # its counts are partial, and a session with no model is on no board
            return replace(counts, model=None, attributes={READER_FAULT: self.fault})
        return replace(counts, model=None) if UNJOINED in counts.attributes else counts


def _without_cost(counts: ScoredSession) -> ScoredSession:
    tasks = [replace(task, cost=None) for task in counts.task_rows]
    unpriced = replace(counts, cost=0.0, has_cost=0, graded_cost=0.0, task_rows=tasks)
    return replace(unpriced, graded_success=0.0, costed_success=0.0)


class _Runs:
    """Notices that, after an outcome, another file begins the session again with another model."""

    def __init__(self) -> None:
        self.are_several = False
        self._model: str | None = None
        self._outcome_line: int | None = None

    def add(self, event: Event) -> None:
        if event.kind == "outcome":
            self._outcome_line = event.line
        elif event.kind in REPLY_KINDS and event.model and not event.subagent:
            is_again = self._outcome_line is not None and (event.line or 0) < self._outcome_line
            self.are_several |= is_again and self._model not in (None, event.model)
            self._model = event.model


class Stored(NamedTuple):
    event: Event
    signals: list[tuple[str, str | None]]  # name and cause
    labels: list[str] | None  # by people, else by the judge
