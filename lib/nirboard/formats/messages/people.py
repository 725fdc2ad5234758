"""Decides whether a turn in the user's role is a person's, and which of its words they typed.

The decoder applies `attribute` to every reader's turns, after it has taken their ids. So the rules
may grow without making a lake store a conversation twice. Only `without_context` comes before the
ids, and what it removes must not change.
"""

import re
from collections.abc import Iterable
from typing import Final

from nirboard.events import Event
from nirboard.formats.messages import injected

#: The hint on a turn that a program wrote. It is stored without text, and counts for nothing.
AUTOMATIC: Final = "automatic"

_INTERRUPTS: Final = ("[Request interrupted by user", "<turn_aborted>")

# Claude Code names a command that prompts the model second, and a built-in one first.
_COMMAND: Final = re.compile(
    r"\s*(?:<command-message>[^<]{0,256}</command-message>\s*<command-name>(/[^<\s]{1,256})"
    r"</command-name>|<command-name>(/goal)</command-name>\s*<command-message>goal</command-message>"
    r"(?=\s*<command-args>(?!clear<|<)))(?:\s*<command-args>(.*?)(?:</command-args>|\Z))?",
    re.DOTALL,
)
# How a message that was typed while the model worked reaches it, and so a gateway.
_QUEUED: Final = re.compile(
    r"<system-reminder>\nThe user sent (?:a new message while you were working|the following "
    r"message):\n(.*?)</system-reminder>",
    re.DOTALL,
)
_QUEUED_ADVICE: Final = re.compile(
    r"\n\n(?:IMPORTANT: After completing|Please address this message)"
)
_BUILT_IN: Final = re.compile(
    rf"/(?:(?:{'|'.join(injected.BUILT_IN_COMMANDS)})(?: \S+)?|compact\s.*)", re.DOTALL
)


def _opening_tag(names: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"<({'|'.join(names)})(?: [^<>]{{0,256}})?>")


_CONTEXT_TAG: Final = _opening_tag(injected.CONTEXT_TAGS)
_NOTICE_TAG: Final = _opening_tag(injected.NOTICE_TAGS)


def typed_by_person(text: str) -> str | None:
    """Return the words that a person typed, or None if a program wrote all of the text.

    A slash command that prompts the model gives its name, and its words on the next line.
    """
    if command := _COMMAND.match(text):
        return f"{command[1] or command[2]}\n{command[3] or ''}".strip()
    if queued := _QUEUED.match(text):
        text = _QUEUED_ADVICE.split(queued[1])[0] + text[queued.end() :]
    typed = _without_elements(without_context(text), _NOTICE_TAG).strip()
    for opening, request in injected.PREAMBLES:
        if typed.startswith(opening):
            typed = typed.partition(request)[2].strip()
    is_automatic = typed.startswith(injected.NOTICE_OPENINGS) or typed in injected.NOTICES
    return None if is_automatic or is_errand(typed) or _BUILT_IN.fullmatch(typed) else typed or None


def is_interrupt(text: str) -> bool:
    return text.lstrip().startswith(_INTERRUPTS)


def is_errand(prompt: str) -> bool:
    """Say whether a prompt asks for a harness's own housekeeping, such as a title or a summary."""
    return prompt.lstrip().startswith(injected.ERRAND_OPENINGS)


def holds_errand(blocks: str) -> bool:
    """Say whether an errand is among a message's blocks, which were joined by line breaks."""
    return any(map(is_errand, blocks.split("\n")))


def attribute(event: Event) -> None:
    """Leave in a turn only what a person typed, and mark it `AUTOMATIC` if that is nothing."""
    if event.kind == "user" and event.text:
        event.text = typed_by_person(event.text)
        if event.text is None:
            event.hints = (event.hints or {}) | {AUTOMATIC: "true"}


def is_automatic(event: Event) -> bool:
    """Say whether a program wrote a stored turn, which may be older than the rule that says so."""
    if event.kind != "user":
        return False
    is_marked = AUTOMATIC in (event.hints or ())
    return is_marked or bool(event.text and typed_by_person(event.text) is None)


def turn_text(blocks: list[str], results: Iterable[str] = ()) -> str:
    """Join a message's blocks without their context.

    Markup that holds a person's words leads the rest: a slash command's, or a queued message's,
    which may also stand at the end of one of the message's tool results.
    """
    endings = (text[text.rfind("<system-reminder>") :].rstrip() for text in results)
    found = (*map(_markup, blocks), *map(_QUEUED.fullmatch, endings))
    markup = next((match[0].strip() for match in found if match), "")
    return "\n".join(filter(None, (markup, *map(without_context, blocks))))


def without_markup(text: str) -> str:
    """Return a `turn_text` without the markup that leads it."""
    markup = _markup(text)
    return text[markup.end() :] if markup else text


def _markup(text: str) -> re.Match[str] | None:
    return _COMMAND.match(text) or _QUEUED.match(text)


def without_context(text: str) -> str:
    """Return the text without the context that clients vary from one request to the next."""
    rest = _without_elements(text, _CONTEXT_TAG).strip()
    return "" if rest.startswith(injected.CONTEXT_OPENINGS + _INTERRUPTS) else rest


def _without_elements(text: str, opening: re.Pattern[str]) -> str:
    kept, position = [], 0
    unclosed: set[str] = set()  # looking again for each of their ends would take quadratic time
    for tag in opening.finditer(text):
        if tag.start() < position or tag[1] in unclosed:
            continue
        closing = f"</{tag[1]}>"
        if (end := text.find(closing, tag.end())) >= 0:
            kept.append(text[position : tag.start()])
            position = end + len(closing)
        elif tag.start() == 0:  # cut short by its logger; further in, it is only a mention
            return ""
        else:
            unclosed.add(tag[1])
    return "".join(kept) + text[position:]
