"""Redacts a text once, however often it is read. Every request sends its history again."""

from nirboard.events import Event
from nirboard.privacy import Anonymiser

_ENTRY_CHARACTERS = 512  # what an entry takes beside its texts
_MOST_CHARACTERS = 16 * 2**20

_Cleaned = tuple[str | None, str | None, str | None, frozenset[str]]


class Repeats:
    """Every copy still comes out as it would have, so this cannot change which one is kept."""

    def __init__(self, anonymiser: Anonymiser) -> None:
        self._anonymiser = anonymiser
        self._cleaned: dict[tuple[object, ...], _Cleaned] = {}
        self._characters = 0

    def anonymise(self, event: Event) -> None:
        """Do what `Anonymiser.anonymise` does."""
        self._anonymiser.anonymise(event, self._clean_texts)

    def _clean_texts(self, event: Event, user: str | None) -> frozenset[str]:
        texts = event.text, event.command, event.arguments
        # Beside the texts, all that decides their pseudonyms and their excerpts.
        names = user, event.model, event.assigned_model
        status = event.is_error, event.exit_code, not event.call_id
        key = (*texts, *names, event.kind, event.tool, *status)
        if cleaned := self._cleaned.get(key):
            event.text, event.command, event.arguments, people = cleaned
            return people
        people = self._anonymiser.clean_texts(event, user)
        if self._characters > _MOST_CHARACTERS:
            self._cleaned, self._characters = {}, 0
        self._cleaned[key] = event.text, event.command, event.arguments, people
        self._characters += _ENTRY_CHARACTERS + sum(map(len, filter(None, texts)))
        return people
