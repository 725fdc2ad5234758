"""Streams a session's events past the detectors and into its counts."""

from collections.abc import Sequence
from typing import Any

from nirboard.events import KINDS, REPLY_KINDS, WITHHELD, Event
from nirboard.signals.calls import OpenCalls
from nirboard.signals.detector import JUDGE, Finding, Judgement, Moment, Reading, Signal
from nirboard.signals.language.classifier import Classifier, Rules
from nirboard.signals.language.remembering import LONGEST, remembering
from nirboard.signals.language.turn import Turn, TurnReader
from nirboard.signals.language.weights import HEADS, LABELS, OBJECTION
from nirboard.signals.scenario import ScenarioReader
from nirboard.signals.shell.result import read_result
from nirboard.signals.specification import Specification
from nirboard.signals.tally import SessionCounter
from nirboard.signals.tasks.boundaries import Boundaries, SplitRules
from nirboard.signals.tasks.task import ScoredSession
from nirboard.signals.tasks.tracker import TaskTracker


class Scorer:
    """A compiled specification. It cannot be pickled, so each executor builds its own."""

    def __init__(self, spec: Specification) -> None:
        detectors = spec.detectors()
        self.limits = spec.limits
        self.turns = TurnReader(spec.language)
        self.scenarios = ScenarioReader(spec.scenarios)
        self.splitting = SplitRules(spec.tasks, spec.language)
        self.classifier = Classifier(Rules(detectors), spec.weights())
        self._detectors = {
            kind: [(name, found) for name, found in detectors.items() if kind in found.kinds]
            for kind in KINDS
        }
        self._recall = remembering(self._classify)

    def start(self, session: str) -> "SessionScorer":
        return SessionScorer(self, session)

    def probabilities(self, text: str, previous: str | None) -> dict[str, float] | None:
        """Give each label's probability, and that of any `objection`; None if unsupported."""
        turn = self.turns.read(text, previous or "")
        if not turn.supported:
            return None
        chances = self.classifier.read(turn).probabilities
        return {label: chances[label] for label in (*LABELS, OBJECTION)}

    def reading(self, text: str, turn: Turn) -> Reading:
        """Classify the turn that was read from `text`."""
        is_brief = len(text) + len(turn.reply) <= LONGEST
        return self._recall(text, turn.reply) if is_brief else self.classifier.read(turn)

    def _classify(self, text: str, reply: str) -> Reading:
        return self.classifier.read(self.turns.read(text, reply))

    def detect(self, moment: Moment) -> None:
        """Fills `moment.found`."""
        judged = moment.judged if moment.turn else None
        for name, detector in self._detectors.get(moment.event.kind, ()):
            if judged and name in judged:
                if (cause := judged[name]) is not None:
                    moment.found[name] = Finding(JUDGE, 1.0, cause or None)
            elif finding := detector.detect(moment):
                moment.found[name] = finding


class SessionScorer:
    """One session in progress. Its state grows with its tasks, and not with its events."""

    def __init__(self, scorer: Scorer, session: str) -> None:
        self._scorer = scorer
        self._tally = SessionCounter(session, scorer.limits)
        self._tasks = TaskTracker(Boundaries(scorer.splitting))
        self._calls = OpenCalls(scorer.limits.open_calls)
        self._memory: dict[str, Any] = {}
        self._reply: str | None = None  # the agent's last words; None until it has replied
        self._replier: str | None = None  # the model that last replied
        self._answered = False  # whether the person has spoken since
        self._opened = False  # whether the person has spoken at all

    def observe(
        self, event: Event, cost: float = 0.0, judged: Judgement | None = None
    ) -> Sequence[Signal]:
        """Takes the session's next event and its cost, and returns the signals that stand on it."""
        moment = self._place(Moment(event, self._memory, judged=judged))
        self._scorer.detect(moment)
        signals = self._stamped(moment) if moment.found else []
        self._tally.add(moment, signals)
        self._tasks.add(moment, signals, cost)
        return signals

    def finish(self, priced: float | None = None) -> ScoredSession:
        """Ends the session with its row. `priced` is its cost, unless the log states it whole."""
        cost = priced if self._tally.cost is None else self._tally.cost
        return self._tally.session(self._tasks.finish(cost), cost)

    def _stamped(self, moment: Moment) -> list[Signal]:
        model = self._answerable(moment.call or moment.event)
        return [
            Signal(moment.event.id, name, f.cause, f.score, f.rule, model, f.tool, f.shape)
            for name, f in sorted(moment.found.items())
        ]

    def _place(self, moment: Moment) -> Moment:
        event = moment.event
        if event.kind == "tool_call":
            self._calls.open(event)
        if event.kind == "tool_result":
            self._pair(moment)
        elif event.kind in REPLY_KINDS and not event.subagent:
            self._hear(event)
        elif event.kind == "user" and not event.subagent:
            self._listen(moment)
        return moment

    def _hear(self, reply: Event) -> None:
        if reply.kind == "assistant" and reply.text:
            self._reply = reply.text
        elif self._reply is None or self._answered:
            self._reply = ""
        self._replier = reply.model or self._replier
        self._answered = False

    def _listen(self, moment: Moment) -> None:
        text = moment.event.text or ""
        moment.said = turn = self._scorer.turns.read(text, self._reply or "")
        turn.supported &= WITHHELD not in (moment.event.hints or ())
        if self._reply is not None:
            turn.is_reaction, self._answered = not self._answered, True
            self._read(moment, text, turn)
        if not self._opened:
            self._tally.assume(self._scorer.scenarios.classify(text, supported=turn.supported))
        self._opened = True

    def _pair(self, moment: Moment) -> None:
        result = moment.event
        moment.call = call = self._calls.close(result)
        if call and call.command is not None:
            moment.shell = read_result(call.command, result)
        may_be_refusal = call and result.text and result.is_error is not False
        if may_be_refusal and (words := self._scorer.turns.typed_in_refusal(result.text or "")):
            self._read(moment, words, self._scorer.turns.read(words, ""))

    def _read(self, moment: Moment, text: str, turn: Turn) -> None:
        moment.turn = turn
        if turn.supported:
            moment.reading = self._scorer.reading(text, turn)
        elif moment.judged:
            moment.reading = Reading({}, dict.fromkeys(HEADS, 0.0))

    def _answerable(self, event: Event) -> str | None:
        """A reply or a call answers for itself. Feedback counts against the reply before it."""
        if event.kind not in REPLY_KINDS:
            return self._replier
        return event.model or (None if event.subagent else self._replier)
