"""The people whom an event reveals, and their pseudonyms wherever else it names them."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, Final

from nirboard.events import Event
from nirboard.privacy.arguments import rewrite_arguments
from nirboard.privacy.finding.names import is_english
from nirboard.privacy.marks import BRACKETED, utf8
from nirboard.privacy.rules import RedactionRules, compile_pattern

_PIECE = re.compile(r"[A-Za-z0-9]+")
_COMPOUND = re.compile(r"[\w.@|:+-]+")
_ESCAPE: Final = r"(?<=\\[nrt])|(?<=%[0-9A-F]{2})"
#: A shorter name is as often a word, a count or a year.
_SHORTEST: Final = 4
_SHORTEST_NUMBER: Final = 6
#: A user id is looked for among this many pieces of a stored token. A UUID has five.
_MOST_PIECES: Final = 12
#: A long git log names many authors. Each is redacted where it stands, and these few elsewhere.
_MOST_PEOPLE: Final = 32
_CACHE_SIZE: Final = 8192
_PLAIN_FIELDS: Final = ("text", "command", "tool", "scenario", "reason")


class Identities:
    """Replaces whole tokens only, and none that is also an ordinary word or part of a model."""

    def __init__(self, pseudonym: Callable[[str], str], rules: RedactionRules) -> None:
        self._pseudonym = pseudonym
        self._generic = compile_pattern(rules.expand(rules.names.generic_account))
        self._is_telling = lru_cache(_CACHE_SIZE)(self._tells_who)

    def is_named(self, person: str, text: str) -> bool:
        """Whether `person` stands in an id as a whole token, in the same letter case."""
        if person not in text or not self._is_telling(person):
            return False
        return re.search(_whole(re.escape(person)), text) is not None

    def recover(self, pseudonym: str, texts: Iterable[str | None]) -> str | None:
        """Find the user id behind a pseudonym in stored texts, by trying each of their tokens."""
        compounds = {compound for text in texts if text for compound in _COMPOUND.findall(text)}
        tokens = (token for compound in sorted(compounds) for token in _tokens(compound))
        return next((token for token in tokens if self._pseudonym(token) == pseudonym), None)

    def replace(self, text: str, people: Iterable[str], models: Iterable[str | None] = ()) -> str:
        """Give each of `people` their pseudonym in a redacted text."""
        lowered = text.lower()
        named = {name.lower(): name for name in sorted(people) if name.lower() in lowered}
        if not named:
            return text
        spared = "|".join([BRACKETED, *(re.escape(model) for model in models if model)])
        names = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))

        def rename(match: re.Match[str]) -> str:
            person = named.get((match["person"] or "").lower())
            return self._pseudonym(person) if person and self._is_telling(person) else match[0]

        return re.sub(f"{spared}|(?i:{_whole(f'(?P<person>{names})')})", rename, text)

    def replace_in(self, event: Event, revealed: Iterable[str]) -> None:
        """Give the `revealed` people their pseudonyms in an event's fields, other than its ids."""
        if not (people := sorted(filter(self._is_telling, revealed))[:_MOST_PEOPLE]):
            return

        def in_text(text: str) -> str:
            return self.replace(text, people, (event.model, event.assigned_model))

        for field in _PLAIN_FIELDS:
            if text := getattr(event, field):
                setattr(event, field, in_text(text))
        if event.arguments and in_text(event.arguments) != event.arguments:
            event.arguments = rewrite_arguments(
                event.arguments, lambda value: _in_json(value, in_text), in_text
            )
        if event.attributes:
            event.attributes = _in_json(event.attributes, in_text)

    def _tells_who(self, name: str) -> bool:
        if len(name) < (_SHORTEST_NUMBER if name.isdigit() else _SHORTEST):
            return False
        return not (is_english(name) or self._generic.fullmatch(utf8(name)))


def _whole(pattern: str) -> str:
    return rf"(?:(?<![A-Za-z0-9])|{_ESCAPE}){pattern}(?![A-Za-z0-9])"


def _tokens(compound: str) -> Iterator[str]:
    """Every stretch that starts and ends with a piece: a user id may hold separators itself."""
    pieces = [piece.span() for piece in _PIECE.finditer(compound)]
    yield compound
    for first, (start, _) in enumerate(pieces):
        yield from (compound[start:end] for _, end in pieces[first : first + _MOST_PIECES])


def _in_json(value: Any, in_text: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {
            in_text(name): member if name.lower().endswith("model") else _in_json(member, in_text)
            for name, member in value.items()
        }
    if isinstance(value, list):
        return [_in_json(item, in_text) for item in value]
    renamed = in_text(str(value))
    return value if renamed == str(value) else renamed
