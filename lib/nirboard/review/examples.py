"""Makes training examples of a session: the whole chat if confirmed, or each judged reply."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final, Literal

from nirboard import identity
from nirboard.events import VERDICT_KINDS, Event
from nirboard.privacy.marks import DIGEST
from nirboard.review.dialogue import Dialogue, Message, Reply
from nirboard.review.labels import as_signals
from nirboard.review.settings import ReviewSettings

Format = Literal["chat", "unpaired", "paired"]

ERASED: Final = "had their text erased"
TOO_LONG: Final = "are longer than export.max_characters"

_EXCERPTED = re.compile(rf"{DIGEST}|\[cut:[0-9]+\]")


@dataclass(frozen=True, kw_only=True)
class TrainingExample:
    """One example for the export, or the reason why a session gives none.

    `prompt` and `completion` are JSON arrays of messages. A chat is all `prompt`.
    """

    session: str
    left_out: str | None = None  # why the session gives no example
    prompt: str | None = None
    completion: str | None = None
    good: bool | None = None
    situation: str | None = None  # the same for replies to one prompt, in one task or to one user
    excerpted: bool = False


def examples(
    session: str,
    events: Iterable[tuple[Event, Iterable[str]]],
    *,
    form: Format,
    settings: ReviewSettings,
    redact: Callable[[str], str],
) -> Iterator[TrainingExample]:
    """Yield one session's training examples in the given form.

    Each event comes with the labels that stand for it, whoever gave them.
    """
    dialogue, task, user = Dialogue(redact), None, None
    for event, labels in events:
        if event.erased or dialogue.characters > settings.export.max_characters:
            yield TrainingExample(session=session, left_out=ERASED if event.erased else TOO_LONG)
            return
        task, user = task or event.task_id, user or event.user_id
        dialogue.add(event, as_signals(labels, settings.labels))
    if dialogue.characters > settings.export.max_characters:
        yield TrainingExample(session=session, left_out=TOO_LONG)
    elif form == "chat":
        yield from _chat(session, dialogue)
    else:
        yield from _replies(session, dialogue, task or user)


def line(form: Format, prompt: str, completion: str, *, good: bool, rejected: str | None) -> str:
    """Write one example as a line of the file. Its parts are JSON already."""
    if form == "chat":
        return f'{{"messages": {prompt}}}\n'
    if form == "paired":
        return f'{{"prompt": {prompt}, "chosen": {completion}, "rejected": {rejected}}}\n'
    return f'{{"prompt": {prompt}, "completion": {completion}, "label": {json.dumps(good)}}}\n'


def _chat(session: str, dialogue: Dialogue) -> Iterator[TrainingExample]:
    """Work that came after the person's last confirmation is not vouched for, and is cut."""
    verdict = dialogue.verdicts.final()
    if verdict is None or verdict.success < 1:
        return
    logged = verdict.source in VERDICT_KINDS
    # A verifier saw the end. A button may have come before a reply that the person then rejected.
    vouched = [
        reply
        for reply in dialogue.replies
        if verdict.source == "outcome" or reply.confirmed or (logged and reply.good is not False)
    ]
    if vouched:
        chat = _json(dialogue.messages[: vouched[-1].end])
        yield TrainingExample(session=session, prompt=chat, excerpted=bool(_EXCERPTED.search(chat)))


def _replies(session: str, dialogue: Dialogue, owner: str | None) -> Iterator[TrainingExample]:
    for reply in dialogue.replies:
        if (good := _quality(reply, dialogue)) is not None:
            prompt = _json(dialogue.messages[: reply.start])
            completion = _json(dialogue.messages[reply.start : reply.end])
            yield TrainingExample(
                session=session,
                prompt=prompt,
                completion=completion,
                good=good,
                situation=identity.digest(owner, prompt),
                excerpted=any(map(_EXCERPTED.search, (prompt, completion))),
            )


def _quality(reply: Reply, dialogue: Dialogue) -> bool | None:
    """An outcome judges the last reply. A button may be about any, so it judges only a sole one."""
    verdict = dialogue.verdicts.final()
    is_last = reply is dialogue.replies[-1]
    if verdict and verdict.success in (0, 1) and is_last and not reply.refused:
        sole = len(dialogue.replies) == 1
        if verdict.source == "outcome" or (verdict.source == "feedback" and sole):
            return verdict.success == 1
    return reply.good


def _json(messages: Sequence[Message]) -> str:
    # Escaped, since half a surrogate pair or a line separator would break some readers.
    return json.dumps(messages)
