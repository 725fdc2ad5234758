"""Finds where in a stored text a detector's rule matched, which the lake does not keep."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Final

from nirboard.audit.findings import ExhibitLine, Found
from nirboard.signals import Signal, Specification
from nirboard.signals.detector import JUDGE
from nirboard.signals.detectors.hazard import Hazard
from nirboard.signals.detectors.shell_error import ShellError
from nirboard.signals.language.labels import CLASSIFIER
from nirboard.signals.language.phrases import PhraseDetector
from nirboard.signals.language.prose import NAME, PASTE, plain_letters
from nirboard.signals.language.turn import TurnReader
from nirboard.signals.patterns import Pattern, utf8
from nirboard.signals.shell.dangers import Dangers
from nirboard.signals.shell.manual import Manual

Span = tuple[int, int]

# What reading a turn drops or rewrites: spaces, emphasis, apostrophes and the ends of clauses.
_DROPPED: Final = re.compile(r"[\s*'’‘\ufe0f,;、():.!?。—–-]")
_STAND_IN: Final = re.compile(f"{NAME}|{PASTE}")
_STEP: Final = re.compile(r"(?:[^\n;&|]|(?<!&)&(?!&)|(?<!\|)\|(?!\|))+")
_MOST_TRIES: Final = 200


class Marker:
    """Applies a signal's rule to a text again, to find the characters that it matched."""

    def __init__(self, spec: Specification) -> None:
        self._spec, self._turns = spec, TurnReader(spec.language)
        self._detector = cache(spec.detector)
        self._manual = cache(lambda name: Manual(spec.signals[name]))
        self._dangers = cache(lambda name: Dangers(spec.signals[name]))

    def mark(self, line: ExhibitLine, signals: Sequence[Signal], *, has_call: bool = False) -> None:
        """Note these signals on a line, and mark the words that gave rise to them."""
        for s in signals:
            spans = self.spans(s, line.kind, line.text) if line.text else []
            line.marks += spans
            note = None if spans else _why_unmarked(s, line, has_call=has_call)
            found = Found(name=s.name, cause=s.cause, rule=s.rule, score=s.score, note=note)
            line.signals.append(found)

    def spans(self, signal: Signal, kind: str, text: str) -> list[Span]:
        """Return the ranges of `text` that gave rise to the signal, if any can be found.

        `text` is a call's command, else the event's own.
        """
        name, rule = signal.name, signal.rule
        if name not in self._spec.signals:
            return []
        detector = self._detector(name)
        if isinstance(detector, Hazard):
            return list(self._steps(name, rule, text)) or [(0, len(text))]
        if rule not in self._spec.signals[name].rules:
            return []
        if isinstance(detector, PhraseDetector):
            return self._phrases(detector, rule, text, in_refusal=kind == "tool_result")
        if isinstance(detector, ShellError):
            return list(self._messages(name, rule, text))
        return self._matches(name, rule, text)

    def _phrases(
        self, detector: PhraseDetector, rule: str, text: str, *, in_refusal: bool
    ) -> list[Span]:
        def asserted(written: str) -> list[str]:
            words = self._turns.typed_in_refusal(written) if in_refusal else written
            turn = self._turns.read(words or "", "")
            return [turn.text[a:b].decode() for a, b in detector.asserted(rule, turn)]

        return sorted(
            {span for phrase in asserted(text) for span in _locate(phrase, text, asserted)}
        )

    def _steps(self, name: str, rule: str, command: str) -> Iterator[Span]:
        for step in _STEP.finditer(command):
            if any(danger.rule == rule for danger in self._dangers(name).of(step[0])):
                yield step.end() - len(step[0].lstrip()), step.start() + len(step[0].rstrip())

    def _messages(self, name: str, rule: str, output: str) -> Iterator[Span]:
        lines = {m.line for m in self._manual(name).messages(utf8(output)) if m.rule == rule}
        for line in filter(None, map(str.strip, lines)):
            yield from (match.span() for match in re.finditer(re.escape(line), output))

    def _matches(self, name: str, rule: str, text: str) -> list[Span]:
        """Of rules that are plain patterns, which some detectors apply to lower case."""
        signal = self._spec.signals[name]
        pattern = Pattern(signal.rules[rule].patterns, self._spec.language.terms | signal.terms)
        for form in map(utf8, (text, "".join(letter.lower()[0] for letter in text))):
            if spans := list(islice(pattern.spans(form), _MOST_TRIES)):
                return [(len(form[:a].decode()), len(form[:b].decode())) for a, b in spans]
        return []


def _why_unmarked(signal: Signal, line: ExhibitLine, *, has_call: bool) -> str:
    if line.text is None:
        return "It was found before the text was erased."
    if signal.rule == CLASSIFIER:
        return "No phrase matched: the classifier judged the turn as a whole."
    if signal.rule == JUDGE:
        return "The judge gave the turn this label."
    if has_call:
        return "It rests on the call and how that ended."
    return "No phrase can be marked: it rests on the whole event, or on earlier ones."


def _locate(phrase: str, text: str, asserted: Callable[[str], list[str]]) -> Iterator[Span]:
    """A rule matches normalised words, which may also stand in a quotation, a paste or a denial.

    So a place counts only if the rule loses the phrase when the words there are struck out.
    """
    folded, places = _fold(text)
    parts = [re.escape(part) for words in _STAND_IN.split(phrase) if (part := _fold(words)[0])]
    if not parts:
        return
    times = asserted(text).count(phrase)
    for match in islice(re.finditer(f"(?=({'.{0,300}?'.join(parts)}))", folded), _MOST_TRIES):
        start, end = places[match.start(1)], places[match.end(1) - 1] + 1
        if asserted(text[:start] + "x" * (end - start) + text[end:]).count(phrase) < times:
            yield start, end


def _fold(text: str) -> tuple[str, list[int]]:
    """The text without what normalising may change, and where each of its characters came from."""
    forms = [_DROPPED.sub("", plain_letters(letter)) for letter in text]
    return "".join(forms), [place for place, form in enumerate(forms) for _ in form]
