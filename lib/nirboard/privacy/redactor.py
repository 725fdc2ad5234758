"""Replaces secrets and personal data in a text with placeholders that name their kind."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter
from typing import Final, NamedTuple, Self

from nirboard.privacy.finding.scanner import Find, scanner_for
from nirboard.privacy.marks import mark_spans, placeholder, utf8
from nirboard.privacy.rules import RedactionRules

#: A placeholder can give its neighbour the boundary that it lacked, so passes repeat until one
#: finds nothing. A text that is built to need more than this many is removed whole.
_MAX_PASSES: Final = 8
_SHORT: Final = 128
_SHORT_REMEMBERED: Final = 8192

_TERMINAL_CODE = re.compile(
    r"""\x1b(?:
        \[[0-9;:?]*+[A-Za-z]                # colours and cursor movement
      | \][^\x07\x1b\n]*+(?:\x07|\x1b\\)    # titles and links
      | \([AB0]                             # character sets
    )?""",
    re.VERBOSE,
)


class Redaction(NamedTuple):
    """A redacted text, and the accounts and authors that were removed from it."""

    text: str
    people: frozenset[str] = frozenset()


class Redactor:
    """Idempotent, linear in time, and a function of the text alone."""

    def __init__(self, rules: RedactionRules) -> None:
        self._rules = rules
        self._scanner = scanner_for(rules)

    def __reduce__(self) -> tuple[type[Self], tuple[RedactionRules]]:
        return type(self), (self._rules,)

    def redact(self, text: str) -> str:
        """Return the text with a placeholder for each find."""
        return self.redaction(text).text

    def redaction(self, text: str) -> Redaction:
        """Redact a text, and say whom it named."""
        text = without_terminal_codes(text)
        data = utf8(text)
        if not (finds := self._scanner.finds(data)):
            return Redaction(text)
        people = frozenset(_decode(data[find.start : find.end]) for find in finds if find.reveals)
        for _ in range(_MAX_PASSES):
            if not (finds := list(_beyond_marks(finds, data))):
                return Redaction(_decode(data), people)
            data = _replace(finds, data)
            if not (finds := self._scanner.finds(data)):
                return Redaction(_decode(data), people)
        return Redaction(placeholder("text"), people)


class RevealingRedactor:
    """Redacts text after text, remembering the short ones, and notes whom they name."""

    def __init__(self, rules: RedactionRules) -> None:
        self._revealed: set[str] = set()
        redaction = Redactor(rules).redaction
        self._short = lru_cache(_SHORT_REMEMBERED)(redaction)
        self._long = lru_cache(1)(redaction)  # a command stands in its arguments too

    def reveal_to(self, people: set[str]) -> None:
        """From now on, add to `people` those whom a redacted text names."""
        self._revealed = people

    def redact(self, text: str) -> str:
        """Return the text with a placeholder for each find."""
        text, people = self._short(text) if len(text) <= _SHORT else self._long(text)
        if people:
            self._revealed |= people
        return text


def without_terminal_codes(text: str) -> str:
    """Drop colours, titles and cursor movements."""
    return _TERMINAL_CODE.sub("", text) if "\x1b" in text else text


def _beyond_marks(finds: list[Find], data: bytes) -> Iterator[Find]:
    """Drops each find that lies within a mark, and widens one that would split a mark."""
    marks = list(mark_spans(data))
    starts, ends = [start for start, _ in marks], [end for _, end in marks]
    for find in finds:
        first, last = bisect_right(ends, find.start), bisect_left(starts, find.end) - 1
        if first > last:
            yield find
        elif find.start < starts[first] or find.end > ends[first]:
            yield Find(min(find.start, starts[first]), max(find.end, ends[last]), find.kind)


def _replace(finds: list[Find], data: bytes) -> bytes:
    """Overlapping finds become one placeholder, named by the first to start, then by rule."""
    pieces: list[bytes] = []
    done = 0
    for start, end, kind, _ in sorted(finds, key=attrgetter("start")):
        if start >= done:
            pieces += data[done:start], placeholder(kind).encode()
        done = max(done, end)
    return b"".join((*pieces, data[done:]))


def _decode(data: bytes) -> str:
    try:
        return data.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:  # a team's pattern split a character with \C
        return data.decode("utf-8", "replace")
