"""The structure of a person's turn, worked out once for all the language detectors."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

from pydantic import PositiveInt

from nirboard.config import Section
from nirboard.signals.language.prose import (
    NAME,
    PASTE,
    normalise,
    without_blocks,
    without_references,
)
from nirboard.signals.language.remembering import remembering
from nirboard.signals.language.support import Support, Vocabulary
from nirboard.signals.patterns import Pattern, PatternSet, utf8

_SENTENCE = re.compile(r"(.+?)(\n|[.!?]+(?= |\n|\Z)|[。!?]+|\.{2,}|\Z)")
_CLAUSE_BREAK = re.compile(
    r"[,;、()]|:(?!\d)| -+ |[—–]|--+ | (?=(?:but|however|although|except) )|(?=但是|不过|可是|然而)"
)
# Any other slash command is a name, like a path, and says nothing about the work.
_ADOPTING_COMMAND = re.compile(r"\A/(?:[\w-]+:)?(commit|push|merge|ship)(?:[-_][\w-]*)?(?:\s|\Z)")
_BULLET = re.compile(r"^ *(?:[-•#]+|\d{1,2}[.)]) +", re.MULTILINE)


class Guards(Section, frozen=True):
    question: tuple[str, ...]
    condition: tuple[str, ...]
    negation: tuple[str, ...]


class Language(Section, frozen=True):
    classifier: Path | None
    vocabulary: Vocabulary
    turn_characters: PositiveInt
    reply_characters: PositiveInt
    terms: dict[str, str]
    pasted: tuple[str, ...]
    document: tuple[str, ...]
    refusal: tuple[str, ...]
    marks: dict[str, tuple[str, ...]]
    guards: Guards
    senses: dict[str, tuple[str, ...]]
    replies: dict[str, tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Clause:
    text: bytes
    opens_sentence: bool
    asks: bool  # the last clause before a question mark


class Sense(NamedTuple):
    """What one clause does."""

    mood: str  # `question`, `condition`, or nothing for a plain statement
    kinds: Sequence[str]  # from `language.senses`


@dataclass(frozen=True, slots=True)
class Wording:
    """All of a turn that its text alone decides."""

    clauses: tuple[Clause, ...]
    marks: tuple[str, ...]
    text: bytes
    starts: tuple[int, ...]  # of the clauses in `text`
    has_words: bool
    supported: bool


class Turn:
    """A person's own words as `text`: normalised UTF-8, one clause to a line."""

    def __init__(self, wording: Wording, reply: str, reader: "TurnReader") -> None:
        self.clauses = wording.clauses
        self.marks = wording.marks  # from `language.marks`
        self.text, self._starts = wording.text, wording.starts
        self.has_words, self.supported = wording.has_words, wording.supported
        self.reply = reply
        self.is_reaction = True  # false for a second turn in a row, which follows no new reply
        self._reader = reader
        self._follows: frozenset[str] | None = None

    @property
    def follows(self) -> frozenset[str]:
        """The kinds in `language.replies` that the agent's last words were of."""
        if self._follows is None:
            self._follows = self._reader.reply_kinds(self.reply)
        return self._follows

    def clauses_around(self, start: int, end: int) -> bytes:
        first, last = self._index(start), self._index(max(start, end - 1))
        return self.text[self._starts[first] : self._starts[last + 1] - 1]

    def guards_at(self, offset: int) -> Iterator[str]:
        """The reasons why a phrase that begins at `offset` may not be a statement of fact."""
        index = opening = self._index(offset)
        while not self.clauses[opening].opens_sentence:
            opening -= 1
        clause, guards = self.clauses[index], self._reader.guards
        if clause.asks or guards["question"].found_in(clause.text):
            yield "question"
        if guards["condition"].found_in(self.text[self._starts[opening] : offset]):
            yield "condition"
        if guards["negation"].found_in(self.text[self._starts[index] : offset]):
            yield "negation"

    def senses(self) -> Iterator[Sense]:
        governed = False  # a condition that opens a sentence holds to its end
        for clause in self.clauses:
            found = self._reader.senses.found_in(clause.text + b"\n")
            if clause.opens_sentence:
                governed = "condition" in found
            asks, supposes = clause.asks or "question" in found, governed or "condition" in found
            yield Sense("question" if asks else "condition" if supposes else "", found)

    def _index(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1


class TurnReader:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._pasted = Pattern(language.pasted, language.terms)
        self._document = Pattern(language.document, language.terms)
        self._borrowed = PatternSet({"pasted": self._pasted, "document": self._document})
        self._refusal = Pattern(language.refusal)
        self._replies = PatternSet(self._compile(language.replies))
        self._marks = PatternSet(self._compile(language.marks))
        self.support = Support(language.vocabulary)
        self.guards = self._compile(dict(language.guards))
        moods = {name: self.guards[name] for name in ("question", "condition")}
        self.senses = PatternSet(self._compile(language.senses) | moods)
        self._wording = remembering(self._parse)

    def read(self, text: str, reply: str) -> Turn:
        return Turn(self._wording(text), reply, self)

    def _parse(self, text: str) -> Wording:
        # Fences go before the cut, which could otherwise leave half of one.
        text = without_blocks(_ADOPTING_COMMAND.sub(r"\1\n", text))
        text = _ends(text, self._language.turn_characters)
        clauses = tuple(_clauses(normalise(self._own_words(text))))
        joined = b"\n".join(clause.text for clause in clauses)
        words = joined.decode().replace(NAME, "").replace(PASTE, "")
        return Wording(
            clauses,
            marks=tuple(self._marks.found_in(utf8(text))),
            text=joined,
            starts=(0, *accumulate(len(clause.text) + 1 for clause in clauses)),
            has_words=bool(words.strip()),
            supported=self.support.covers(words),
        )

    def typed_in_refusal(self, result: str) -> str | None:
        """The person's own words in a harness's notice that they refused a call."""
        notice = utf8(result[: self._language.turn_characters])
        _, end = next(self._refusal.spans(notice), (0, 0))
        return notice[end:].decode() if end else None

    def reply_kinds(self, reply: str) -> frozenset[str]:
        prose = normalise(without_blocks(reply)[-self._language.reply_characters :])
        return frozenset(self._replies.found_in(utf8(prose.strip())))

    def _own_words(self, text: str) -> str:
        typed = utf8(without_references(text))
        if self._borrowed.found_in(typed):
            typed = _before(self._document, typed)
            typed = b"\n".join(_before(self._pasted, line) for line in typed.split(b"\n"))
        lines = filter(bytes.strip, typed.split(b"\n"))
        return b"\n".join(line for line, _ in groupby(lines)).decode()

    def _compile(self, patterns: Mapping[str, Sequence[str]]) -> dict[str, Pattern]:
        return {name: Pattern(parts, self._language.terms) for name, parts in patterns.items()}


def _before(pattern: Pattern, text: bytes) -> bytes:
    """The text up to the first match, with a stand-in for the rest."""
    start, _ = next(pattern.spans(text), (None, None))
    return text if start is None else text[:start] + utf8(f"\n{PASTE}")


def _ends(text: str, limit: int) -> str:
    """Feedback opens or closes a long message."""
    if len(text) <= limit:
        return text
    # Whole lines or sentences only, as half of one may have lost its "if" or its "not".
    head = text[: limit * 3 // 4]
    head = head[: max(head.rfind(stop) for stop in ("\n", ". ", "。")) + 1] or head
    return head + "\n" + text[-limit // 4 :].partition("\n")[2]


def _clauses(prose: str) -> Iterator[Clause]:
    for sentence, ending in _SENTENCE.findall(_BULLET.sub("", prose)):
        parts = [words for part in _CLAUSE_BREAK.split(sentence) if (words := part.split())]
        for index, words in enumerate(parts):
            asks = "?" in ending and index == len(parts) - 1
            yield Clause(utf8(" ".join(words)), opens_sentence=index == 0, asks=asks)
