"""The agent asks the person what they want, in place of guessing."""

from nirboard.config import Section, Share
from nirboard.signals.detector import Finding, Moment
from nirboard.signals.language.turn import Language
from nirboard.signals.patterns import Pattern, PatternSet, utf8
from nirboard.signals.specification import SignalSpec


class ClarificationOptions(Section, frozen=True):
    tools: frozenset[str]
    tool_score: Share


class Clarification:
    kinds = ("assistant", "tool_call")

    def __init__(self, signal: SignalSpec, language: Language) -> None:
        self._options = ClarificationOptions.model_validate(signal.options)
        self._rules = rules = signal.ranked_rules()
        self._gate = PatternSet({n: Pattern(r.patterns, language.terms) for n, r in rules.items()})
        self._unless = {name: Pattern(rule.unless, language.terms) for name, rule in rules.items()}
        self._limit = language.reply_characters

    def detect(self, moment: Moment) -> Finding | None:
        event = moment.event
        if event.subagent:
            return None
        if event.kind == "tool_call":
            asks = event.tool in self._options.tools
            return Finding("question_tool", self._options.tool_score) if asks else None
        ending = utf8((event.text or "")[-self._limit :].lower())
        for name in self._gate.found_in(ending):
            if not self._unless[name].found_in(ending):
                return Finding(name, self._rules[name].score)
        return None
