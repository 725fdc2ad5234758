"""Redacts and shortens the text, command and arguments of many events at once.

Each step runs over all of them before the next begins. RE2's automata then stay in the processor's
cache, from which other work would evict them between one text and the next.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache, partial
from typing import Final, Literal, NamedTuple

from nirboard.events import Event
from nirboard.privacy.arguments import rewrite_arguments
from nirboard.privacy.digests import is_digest
from nirboard.privacy.excerpts import excerpt
from nirboard.privacy.finding.checks import looks_random
from nirboard.privacy.finding.fields import NamedFields
from nirboard.privacy.identities import Identities
from nirboard.privacy.keys import Key
from nirboard.privacy.marks import placeholder
from nirboard.privacy.redactor import RevealingRedactor
from nirboard.privacy.results import Essentials, is_result
from nirboard.privacy.rules import RedactionRules
from nirboard.signals import Specification

Keep = Literal["essentials", "excerpts", "full", "none"]

_BARE_TOKEN = re.compile(r"\s*[\w+/=.~-]{20,}\s*")
_EMPTY_EVENT_BYTES: Final = 1024
_BYTES_REMEMBERED: Final = 16 * 2**20
_PEOPLE_REMEMBERED: Final = 8192


def size_of(event: Event) -> int:
    """Estimate the bytes of memory that an event takes."""
    size = len(event.text or "") + len(event.command or "") + len(event.arguments or "")
    if event.attributes:
        size += sum(map(len, event.attributes.values()))
    return size + _EMPTY_EVENT_BYTES


class _Draft(NamedTuple):
    """A copy of an event's texts, which is cleaned in place, and the people whom they name."""

    event: Event
    people: set[str]


class _Raw(NamedTuple):
    """An event's texts, and all else that decides what becomes of them."""

    text: str | None
    command: str | None
    arguments: str | None
    user: str | None  # if they name its user
    kind: str
    tool: str | None
    model: str | None
    assigned_model: str | None
    is_error: bool | None
    exit_code: int | None
    has_call: bool

    def draft(self) -> _Draft:
        event = Event(
            kind=self.kind,
            text=self.text,
            command=self.command,
            arguments=self.arguments,
            tool=self.tool,
            model=self.model,
            assigned_model=self.assigned_model,
            is_error=self.is_error,
            exit_code=self.exit_code,
            call_id="" if self.has_call else None,
        )
        return _Draft(event, {self.user} if self.user else set())


class TextCleaner:
    """Cleans equal texts once, since every request sends its history again."""

    def __init__(
        self, key: Key, rules: RedactionRules, keep: Keep, specification: Specification | None
    ) -> None:
        self._key, self._rules, self._keep = key, rules, keep
        pseudonym = lru_cache(_PEOPLE_REMEMBERED)(partial(key.pseudonym, "user"))
        self.redactor = RevealingRedactor(rules)
        self.identities = Identities(pseudonym, rules)
        self.fields = NamedFields(rules, self.redactor.redact, pseudonym)
        is_sparing = keep in ("essentials", "none")
        self._essentials = Essentials(key, rules, specification) if is_sparing else None
        self._done: dict[_Raw, _Draft] = {}
        self._size = 0

    def clean(self, events: Sequence[Event], users: Sequence[str | None]) -> list[set[str]]:
        """Change events in place, and return whom each one named. `users` are their raw ids."""
        if self._size > _BYTES_REMEMBERED:
            self._done, self._size = {}, 0
        raws = list(map(_raw, events, users))
        new = {raw: raw.draft() for raw in dict.fromkeys(raws) if raw not in self._done}
        self._size += sum([size_of(draft.event) for draft in new.values()])
        self._clean(new.values())
        self._done |= new
        named = []
        for event, raw in zip(events, raws, strict=True):
            done, people = self._done[raw]
            event.text, event.command, event.arguments = done.text, done.command, done.arguments
            named.append(people.copy())
        return named

    def _clean(self, drafts: Collection[_Draft]) -> None:
        needed = self._needed_results(event for event, _ in drafts)
        for event, people in drafts:
            self._redact(event, people)
        for event, people in drafts:
            if people:  # before the cut, which must fall in one place under every `keep`
                self.identities.replace_in(event, people)
            if self._keep != "full":
                excerpt(event, self._key, self._rules)
        if self._essentials:
            for result in needed:
                result.text = self._essentials.of(result)

    def _needed_results(self, events: Iterable[Event]) -> list[Event]:
        """Digest the results that have no line to keep, and list the others."""
        needed = []
        for result in (event for event in events if event.text and is_result(event)):
            if self._essentials and (digested := self._essentials.digest_if_unneeded(result)):
                result.text = digested
                continue
            if _is_bare_key(result.text or ""):
                result.text = placeholder("secret")
            needed.append(result)
        return needed

    def _redact(self, event: Event, people: set[str]) -> None:
        self.redactor.reveal_to(people)
        redact = self.redactor.redact
        if event.text and not is_digest(event.text):
            event.text = redact(event.text)
        event.command = event.command and redact(event.command)
        if event.arguments:
            event.arguments = rewrite_arguments(event.arguments, self.fields.clean, redact)


def _raw(event: Event, user: str | None) -> _Raw:
    texts = event.text, event.command, event.arguments
    is_named = user and any(user.lower() in text.lower() for text in texts if text)
    return _Raw(
        *texts, user if is_named else None, event.kind, event.tool, event.model,
        event.assigned_model, event.is_error, event.exit_code, event.call_id is not None,
    )  # fmt: skip


def _is_bare_key(output: str) -> bool:
    """Whether a result is nothing but one random token, whatever command printed it."""
    return _BARE_TOKEN.fullmatch(output) is not None and looks_random(output)
