"""Makes an event fit to store: pseudonyms for people, and every other string redacted."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress
from operator import attrgetter
from typing import Any, Final, Self

from nirboard.events import Event
from nirboard.privacy.cutting import cut
from nirboard.privacy.finding.checks import looks_generated
from nirboard.privacy.keys import Key
from nirboard.privacy.marks import is_mark, placeholder, utf8
from nirboard.privacy.redactor import Redactor, without_terminal_codes
from nirboard.privacy.rules import RedactionRules, compile_pattern
from nirboard.privacy.texts import Keep, TextCleaner
from nirboard.signals import Specification

_IDS: Final = ("session_id", "parent_id", "task_id", "event_id", "request_id", "call_id")
_NAMES: Final = ("model", "assigned_model", "tool", "scenario", "track", "reason", "service_tier")
_ids_of, _names_of = attrgetter(*_IDS), attrgetter(*_NAMES)

_CACHE_SIZE: Final = 8192
_IDS_REMEMBERED: Final = 100_000
_ONE_WORD = re.compile(r"(?m)^(?!\[digest:)[^\s:<]\S{4,}[^\s:](?=\r?$)")
_NAMED_VALUE = re.compile(
    r"(?m)^(?P<name>[ \t]*+\S+(?:[:)] | = |  |\t)[ \t]*+)(?!\[)(?P<value>\S++)(?=[ \r]*+$)"
)


class Anonymiser:
    """Give it a log's events in their order: one event can show what a later one holds.

    A call shows that its result is a secret, and an event with a user shows that an id names them.
    """

    def __init__(
        self,
        key: Key,
        rules: RedactionRules,
        keep: Keep,
        specification: Specification | None = None,
    ) -> None:
        self._made_of = key, rules, keep, specification
        self._rules, self._keep = rules, keep
        self._texts = texts = TextCleaner(key, rules, keep, specification)
        self._redactor, self._identities = texts.redactor, texts.identities
        self._fields, self._redaction = texts.fields, Redactor(rules).redaction
        self._pseudonym = lru_cache(_CACHE_SIZE)(key.pseudonym)
        self._personal_id = compile_pattern(rules.expand(rules.names.personal_id))
        self._random_id = compile_pattern(rules.expand(rules.names.random_id))
        self._fetch = compile_pattern(rules.expand(rules.names.fetch))
        self._is_revealing = lru_cache(_CACHE_SIZE)(self._reveals_by_itself)
        self._personal_ids: dict[str, None] = {}
        self._fetches: dict[tuple[str | None, str | None], None] = {}
        self.lessons = 0  # how often an event has shown something of later ones

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        """The caches hold raw text, and stay behind."""
        return type(self), self._made_of

    def anonymise(self, *events: Event) -> None:
        """Change newly read events in place. A few hundred at a time are the quickest.

        Call it once on each: a second call would rename the user again.
        """
        users = [event.user_id for event in events]
        for event, user in zip(events, users, strict=True):
            event.user_id = None if user is None else self._pseudonym("user", user)
        self._clean(events, users)

    def anonymise_stored(self, event: Event) -> None:
        """Change a stored event in place, whose user is a pseudonym already.

        Of each session, give it an event that has the user first, so that all get the same id.
        """
        ids = _ids_of(event)
        texts = event.text, event.command, event.arguments, *(event.attributes or {}).values()
        user = event.user_id and self._identities.recover(event.user_id, (*ids, *texts))
        self._clean([event], [user])

    def source_name(self, name: str, users: Iterable[str]) -> str:
        """Redact a source's name, and rename in it those of `users`, which are pseudonyms."""
        redacted = self._redaction(name)
        named = (self._identities.recover(user, [redacted.text]) for user in users)
        return self._identities.replace(redacted.text, {*redacted.people, *filter(None, named)})

    def _clean(self, events: Sequence[Event], users: Sequence[str | None]) -> None:
        for event in events:
            self._remove_fetched_secret(event)
        named = self._texts.clean(events, users)
        for event, user, people in zip(events, users, named, strict=True):
            self._clean_fields(event, user, people)

    def _clean_fields(self, event: Event, user: str | None, people: set[str]) -> None:
        """Clean all but the event's texts, in which `people` were found."""
        self._redactor.reveal_to(people)
        if event.attributes:
            event.attributes = self._clean_attributes(event.attributes, user, event.user_id)
        for field in compress(_NAMES, _names_of(event)):
            setattr(event, field, self._redactor.redact(getattr(event, field)))
        if user:
            people.add(user)
        if people:
            self._identities.replace_in(event, people)
        self._clean_ids(event, user)
        if event.hints:
            event.hints = {name: self._clean_hint(hint) for name, hint in event.hints.items()}

    def _clean_attributes(
        self, attributes: dict[str, str], user: str | None, pseudonym: str | None
    ) -> dict[str, str]:
        if pseudonym:  # under any name, the raw id would undo the pseudonym beside it
            attributes = {
                name: pseudonym if held == user else held for name, held in attributes.items()
            }
        attributes = self._fields.attributes(attributes)
        if self._keep == "full":
            return attributes
        return {name: cut(value, self._rules.excerpts) for name, value in attributes.items()}

    def _clean_ids(self, event: Event, user: str | None) -> None:
        """An id is renamed whole, so two ids never become one."""
        for field in compress(_IDS, _ids_of(event)):
            value = getattr(event, field)
            if user and self._identities.is_named(user, value):
                self._remember(self._personal_ids, value)
            if value in self._personal_ids or self._is_revealing(value):
                setattr(event, field, self._pseudonym("id", value))

    def _clean_hint(self, hint: str) -> str:
        is_personal = hint in self._personal_ids
        return self._pseudonym("id", hint) if is_personal else self._redactor.redact(hint)

    def _reveals_by_itself(self, name: str) -> bool:
        if is_mark(data := utf8(name)) or self._random_id.fullmatch(data):
            return False
        return bool(self._personal_id.search(data)) or self._redaction(name).text != name

    def _remove_fetched_secret(self, event: Event) -> None:
        if event.kind not in ("tool_call", "tool_result"):
            return
        call = event.session_id, event.call_id
        if event.command and self._fetch.search(utf8(event.command)):
            self._remember(self._fetches, call)
        if event.kind == "tool_result" and call in self._fetches:
            text = event.text and without_terminal_codes(event.text)
            event.text = text and _without_fetched_values(text)
            if event.call_id is None:
                del self._fetches[call]

    def _remember(self, recent: dict[Any, None], entry: object) -> None:
        self.lessons += 1
        recent[entry] = None
        if len(recent) > _IDS_REMEMBERED:
            del recent[next(iter(recent))]


def _without_fetched_values(output: str) -> str:
    """A secret store prints a value alone, or after its name. Its errors are words, and stay."""

    def clean(line: re.Match[str]) -> str:
        return line["name"] + placeholder("secret") if looks_generated(line["value"]) else line[0]

    return _NAMED_VALUE.sub(clean, _ONE_WORD.sub(placeholder("secret"), output))
