"""Makes an event fit to store: pseudonyms for people, and every other string redacted."""

from enum import IntEnum
from functools import lru_cache
from operator import attrgetter
from typing import Any, Final, Literal, Self

from nirboard.events import Event
from nirboard.privacy.arguments import parse_structure, rewrite_arguments, serialise
from nirboard.privacy.excerpts import excerpt
from nirboard.privacy.keys import Key
from nirboard.privacy.marks import is_mark, placeholder, utf8
from nirboard.privacy.redactor import Redactor
from nirboard.privacy.rules import RedactionRules, compile_pattern

Keep = Literal["excerpts", "full", "none"]

_EVENT_IDS: Final = ("event_id", "request_id", "call_id")
_SESSION_IDS: Final = ("session_id", "parent_id", "task_id")
_NAMES: Final = ("model", "assigned_model", "tool", "scenario", "track", "reason", "service_tier")

#: The fields that many events have alike.
_labels_of: Final = attrgetter(*_SESSION_IDS, *_NAMES)

_CACHE_SIZE: Final = 8192
_SHORT: Final = 128
_LONGEST_KEY: Final = 512


class _Holds(IntEnum):
    """What a name says of the value under it. Of two nested names, the graver one counts."""

    ANYTHING = 0
    PERSON = 1
    SECRET = 2


class Anonymiser:
    def __init__(self, key: Key, rules: RedactionRules, keep: Keep) -> None:
        self._key, self._rules, self._keep = key, rules, keep
        self._redact_long = Redactor(rules).redact
        self._secret_name = compile_pattern(rules.expand(rules.names.secret))
        self._person_name = compile_pattern(rules.expand(rules.names.person))
        self._harmless = compile_pattern(rules.expand(rules.names.keep))
        self._redact_short = lru_cache(_CACHE_SIZE)(self._redact_long)
        self._pseudonym = lru_cache(_CACHE_SIZE)(key.pseudonym)
        self._are_clean = lru_cache(_CACHE_SIZE)(self._need_no_redaction)
        self._holds = lru_cache(_CACHE_SIZE)(self._read_name)

    def __reduce__(self) -> tuple[type[Self], tuple[Key, RedactionRules, Keep]]:
        """The caches hold raw text, and stay behind."""
        return type(self), (self._key, self._rules, self._keep)

    def anonymise(self, event: Event) -> None:
        """Changes `event` in place. Call it once: a second call would rename its user again."""
        if event.user_id is not None:
            self._rename_user(event, event.user_id)
        if not self._are_clean(_labels_of(event)):
            self._clean_ids(event, _SESSION_IDS)
            self._clean_names(event)
        self._clean_ids(event, _EVENT_IDS)
        event.text = event.text and self._redact(event.text)
        event.command = event.command and self._redact(event.command)
        if event.attributes:
            event.attributes = self._clean_attributes(event.attributes)
        if event.hints:
            event.hints = {name: self._redact(hint) for name, hint in event.hints.items()}
        if event.arguments:
            event.arguments = rewrite_arguments(event.arguments, self._clean, self._redact)
        if self._keep != "full":
            excerpt(event, self._key, self._rules)

    def _need_no_redaction(self, labels: tuple[str | None, ...]) -> bool:
        return all(self._redact(label) == label for label in labels if label)

    def _clean_ids(self, event: Event, fields: tuple[str, ...]) -> None:
        for field in fields:
            if (value := getattr(event, field)) and self._redact(value) != value:
                setattr(event, field, self._pseudonym("id", value))

    def _clean_names(self, event: Event) -> None:
        for field in _NAMES:
            if value := getattr(event, field):
                setattr(event, field, self._redact(value))

    def _rename_user(self, event: Event, user: str) -> None:
        event.user_id = pseudonym = self._pseudonym("user", user)
        if event.attributes:  # under any name, the raw id would undo the pseudonym beside it
            entries = event.attributes.items()
            event.attributes = {name: pseudonym if held == user else held for name, held in entries}

    def _clean_attributes(self, attributes: dict[str, str]) -> dict[str, str]:
        try:
            return self._clean_object(attributes, _Holds.ANYTHING)
        except RecursionError:
            return {self._redact(name): placeholder("too_deep") for name in attributes}

    def _redact(self, text: str) -> str:
        return self._redact_short(text) if len(text) <= _SHORT else self._redact_long(text)

    def _read_name(self, name: str) -> _Holds:
        if self._secret_name.search(utf8(name)):
            return _Holds.SECRET
        return _Holds.PERSON if self._person_name.search(utf8(name)) else _Holds.ANYTHING

    def _clean(self, value: Any, holds: _Holds = _Holds.ANYTHING) -> Any:
        if isinstance(value, dict):
            return self._clean_object(value, holds)
        if isinstance(value, list):
            return self._clean_array(value, holds)
        if value is None or isinstance(value, bool):
            return value
        text = str(value)
        if text.startswith(("{", "[")) and (nested := parse_structure(text)) is not None:
            # JSON inside a string has names of its own. Its layout is kept where nothing changes.
            inner = self._clean(nested, holds)
            text = text if inner == nested else serialise(inner)
        cleaned = self._clean_text(text, holds)
        return value if cleaned == str(value) else cleaned

    def _clean_text(self, text: str, holds: _Holds) -> str:
        if not holds or self._harmless.fullmatch(data := utf8(text)) or is_mark(data):
            return self._redact(text)
        return placeholder("secret") if holds is _Holds.SECRET else self._pseudonym("user", text)

    def _clean_object(self, members: dict[str, Any], outer: _Holds) -> dict[str, Any]:
        return {
            self._redact(name): self._clean_member(_label(name, members), value, outer)
            for name, value in members.items()
        }

    def _clean_member(self, name: str, value: Any, outer: _Holds) -> Any:
        holds = max(outer, self._holds(name))
        cleaned = self._clean(value, holds)
        if holds or not isinstance(value, str) or cleaned != value or len(value) > _LONGEST_KEY:
            return cleaned
        # Some rules need a name and a value together, as in stripe_key=… or passport=….
        label = f"{name}="
        together = self._redact(label + value)
        return together.removeprefix(label) if together.startswith(label) else value

    def _clean_array(self, items: list[Any], holds: _Holds) -> list[Any]:
        cleaned = [self._clean(item, holds) for item in items]
        for index in range(1, len(items)):
            if cleaned[index] == items[index] and self._is_secret_argument(items, index):
                cleaned[index] = placeholder("secret")
        return cleaned

    def _is_secret_argument(self, items: list[Any], index: int) -> bool:
        """In a command line or a header split into words, its neighbours give a secret away."""
        program, previous, word = items[0], items[index - 1], items[index]
        if not (isinstance(program, str) and isinstance(previous, str) and isinstance(word, str)):
            return False
        if len(items) == 2 and self._holds(previous) is _Holds.SECRET:
            return not self._harmless.fullmatch(utf8(word))
        if not (previous.startswith("-") or word.startswith("-")):
            return False
        return not self._redact(f"{program[-_SHORT:]} {previous} {word}").endswith(word)


def _label(name: str, members: dict[str, Any]) -> str:
    """In {"name": "DB_PASSWORD", "value": …}, the value's real name stands beside it."""
    if name.lower() == "value":
        for field in ("name", "key", "Name", "Key"):
            if isinstance(label := members.get(field), str):
                return label
    return name
