"""Cleans JSON by the names of its members: a secret's value goes, and a person's is renamed."""

from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache
from typing import Any, Final

from nirboard.privacy.arguments import parse_structure, serialise
from nirboard.privacy.marks import is_mark, placeholder, utf8
from nirboard.privacy.rules import RedactionRules, compile_pattern

_CACHE_SIZE: Final = 8192
_SHORT: Final = 128
_LONGEST_KEY: Final = 512


class _Holds(IntEnum):
    """What a name says of the value under it. Of two nested names, the graver one counts."""

    ANYTHING = 0
    PERSON = 1
    SECRET = 2


class NamedFields:
    """Walks attributes and arguments. A value that no name condemns goes through `redact`."""

    def __init__(
        self, rules: RedactionRules, redact: Callable[[str], str], pseudonym: Callable[[str], str]
    ) -> None:
        self._redact, self._pseudonym = redact, pseudonym
        self._secret_name = compile_pattern(rules.expand(rules.names.secret))
        self._person_name = compile_pattern(rules.expand(rules.names.person))
        self._secret_field = compile_pattern(rules.expand(rules.names.secret_field))
        self._harmless = compile_pattern(rules.expand(rules.names.keep))
        self._is_field = _name_test(rules.expand(rules.names.field))
        self._is_typed = _name_test(rules.expand(rules.names.typed))
        known = rules.excerpts
        self._code_fields = {
            *known.command_fields, *known.edit_fields, *known.patch_fields, *known.path_fields
        }  # fmt: skip
        self._holds = lru_cache(_CACHE_SIZE)(self._read_name)

    def attributes(self, attributes: dict[str, str]) -> dict[str, str]:
        """Return the attributes, cleaned."""
        try:
            return self._clean_object(attributes, _Holds.ANYTHING)
        except RecursionError:
            return {self._redact(name): placeholder("too_deep") for name in attributes}

    def _read_name(self, name: str) -> _Holds:
        if self._secret_name.search(utf8(name)):
            return _Holds.SECRET
        return _Holds.PERSON if self._person_name.search(utf8(name)) else _Holds.ANYTHING

    def clean(self, value: Any, holds: _Holds = _Holds.ANYTHING) -> Any:
        """Return a JSON value, cleaned."""
        if isinstance(value, dict):
            return self._clean_object(value, holds)
        if isinstance(value, list):
            return self._clean_array(value, holds)
        if value is None or isinstance(value, bool):
            return value
        text = str(value)
        if text.startswith(("{", "[")) and (nested := parse_structure(text)) is not None:
            # JSON inside a string has names of its own. Its layout is kept where nothing changes.
            inner = self.clean(nested, holds)
            text = text if inner == nested else serialise(inner)
        cleaned = self._clean_text(text, holds)
        return value if cleaned == str(value) else cleaned

    def _clean_text(self, text: str, holds: _Holds) -> str:
        if not holds or self._harmless.fullmatch(data := utf8(text)) or is_mark(data):
            return self._redact(text)
        return placeholder("secret") if holds is _Holds.SECRET else self._pseudonym(text)

    def _clean_object(self, members: dict[str, Any], outer: _Holds) -> dict[str, Any]:
        label = self._secret_label(members)
        return {
            self._redact(name): self._clean_member(
                label if label and self._is_typed(name) else _label(name, members), value, outer
            )
            for name, value in members.items()
        }

    def _secret_label(self, members: dict[str, Any]) -> str | None:
        """In {"selector": "#password", "text": …}, one member says that another is a secret."""
        for name, value in members.items():
            is_label = isinstance(value, str) and len(value) <= _SHORT and self._is_field(name)
            if is_label and self._secret_field.search(utf8(value)):
                return "password"
        return None

    def _clean_member(self, name: str, value: Any, outer: _Holds) -> Any:
        holds = max(outer, self._holds(name))
        cleaned = self.clean(value, holds)
        if holds or name in self._code_fields or not isinstance(value, str):
            return cleaned
        if cleaned != value or len(value) > _LONGEST_KEY:
            return cleaned
        # Some rules need a name and a value together, as in stripe_key=… or passport=….
        label = f"{name}="
        together = self._redact(label + value)
        return together.removeprefix(label) if together.startswith(label) else value

    def _clean_array(self, items: list[Any], holds: _Holds) -> list[Any]:
        cleaned = [self.clean(item, holds) for item in items]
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


def _name_test(pattern: str) -> Callable[[str], bool]:
    regex = compile_pattern(pattern)
    return lru_cache(_CACHE_SIZE)(lambda name: regex.search(utf8(name)) is not None)
