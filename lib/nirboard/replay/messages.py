"""Chooses the live first messages that may be replayed, and how many of each scenario."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Final

from nirboard.events import REPLY_KINDS, Event
from nirboard.formats.assembly import assemble
from nirboard.formats.registry import load_readers
from nirboard.local.scoring import Scoring
from nirboard.privacy import Redactor
from nirboard.privacy.marks import DIGEST

_REMOVED: Final = re.compile(rf"{DIGEST}|\[cut:[0-9]+\]")


@dataclass(frozen=True)
class FirstMessage:
    """The message with which a person opened a live session."""

    session: str
    event: int
    text: str


class FirstMessages:
    """Reads a session's first message, if it is whole, on Spark's executors.

    Text is redacted again, so that rules added since it was stored apply too.
    """

    def __init__(self, scoring: Scoring) -> None:
        self._readers = {reader.name: reader for reader in load_readers(scoring.plug_ins)}
        self._redact = Redactor(scoring.rules).redact

    def __call__(
        self, session: str, stored: Iterable[tuple[Event, object, object]], formats: Collection[str]
    ) -> Iterator[FirstMessage]:
        events = assemble((event for event, _, _ in stored), formats, self._readers)
        turns = (e for e in events if e.kind in ("user", *REPLY_KINDS) and not e.subagent)
        first = next(turns, None)
        if first and first.kind == "user" and not first.erased and _is_whole(first.text or ""):
            yield FirstMessage(session, first.id, self._redact(first.text or ""))


def _is_whole(text: str) -> bool:
    """No model can fix code that has become a digest."""
    return bool(text.strip()) and not _REMOVED.search(text)


def quotas(size: int, traffic: Mapping[str, int], supply: Mapping[str, int]) -> dict[str, int]:
    """Shares `size` out in proportion to `traffic`, by Sainte-Laguë's rule, within `supply`."""
    given = dict.fromkeys(sorted(supply), 0)
    for _ in range(min(size, sum(supply.values()))):
        with_more = (name for name in given if given[name] < supply[name])
        given[max(with_more, key=lambda name: traffic[name] / (2 * given[name] + 1))] += 1
    return given
