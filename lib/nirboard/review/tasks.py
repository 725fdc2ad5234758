"""Writes out a task for whoever judges its outcome: what the person said, and each last reply."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Final, NamedTuple

from nirboard.events import CONVERSATION_KINDS, Event

DELIVERED, FAILED, REWORK = "delivered", "failed", "rework"
PERSON, AGENT, NOTE = "Person", "Agent", "Note"

#: No message is cut shorter. Beyond that, a task loses messages from its middle.
_SHORTEST: Final = 200


class TaskStart(NamedTuple):
    """Where a task begins in its session."""

    event: int
    task_id: str | None


@dataclass(frozen=True, kw_only=True)
class ReviewTask:
    """A task's messages. It shows nothing that a detector found, and no logged verdict."""

    event: int  # that opened it
    session: str
    speakers: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    turns: int = 0  # as the `tasks` table counts them
    probability: float = 1.0

    @property
    def messages(self) -> list[tuple[str, str]]:
        return list(zip(self.speakers, self.texts, strict=True))

    def say(self, speaker: str, text: str) -> None:
        """Add a message. Of several by the agent in a row, only the last is kept."""
        if speaker == AGENT and self.speakers[-1:] == [AGENT]:
            del self.speakers[-1], self.texts[-1]
        self.speakers.append(speaker)
        self.texts.append(text)

    def shortened(self, characters: int) -> "ReviewTask":
        """Cut the longest messages in the middle, until all have about so many characters."""
        messages, half = self.messages, max(characters // _SHORTEST // 2, 1)
        if (extra := len(messages) - 2 * half) > 0:
            messages[half:-half] = [(NOTE, f"{extra:,} messages are left out.")]
        longest = _longest_allowed([len(text) for _, text in messages], characters)
        speakers, texts = [who for who, _ in messages], [_ends(t, longest) for _, t in messages]
        return replace(self, speakers=speakers, texts=texts)


def tasks_in(
    session: str, events: Iterable[Event], openings: Sequence[TaskStart]
) -> Iterator[ReviewTask]:
    """Cut a session at the openings of all its tasks, which must be in order."""
    tasks = {
        opening.event: ReviewTask(event=opening.event, session=session) for opening in openings
    }
    logged = {opening.task_id: tasks[opening.event] for opening in openings if opening.task_id}
    current = tasks[openings[0].event]
    for event in events:
        if event.subagent or event.kind not in CONVERSATION_KINDS:
            continue
        task = tasks.get(event.id) or logged.get(event.task_id or "", current)
        if task is not current and event.kind == "user":
            current.say(NOTE, f"The person went on to another task: {event.text or ''}")
        current = task
        if message := _message(event):
            task.say(*message)
    current.say(NOTE, "The log ends here.")
    yield from tasks.values()


def _message(event: Event) -> tuple[str, str] | None:
    if event.kind == "interrupt":
        return NOTE, "The person stopped the agent."
    if event.work:
        return NOTE, "A commit, push or pull request was made."
    speaker = {"user": PERSON, "assistant": AGENT}.get(event.kind)
    return (speaker, event.text) if speaker and event.text else None


def _longest_allowed(lengths: Sequence[int], total: int) -> int:
    for kept, length in enumerate(sorted(lengths)):
        if length > (share := total // (len(lengths) - kept)):
            return max(share, _SHORTEST)
        total -= length
    return max(lengths, default=0)


def _ends(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit // 2]} […] {text[-(limit // 2) :]}"
