"""Tells a program's answer that something does not exist from a mistake in its command."""

import re
from collections.abc import Sequence

from nirboard.signals.shell.manual import ErrorMessage
from nirboard.signals.shell.script import SHELLS, Step

_SPEAKER = re.compile(r"(?:\S*/)?([\w.+-]+) ?: ")
_UNSIGNED = ("fatal", "error", *SHELLS)
_EMPTY_GLOB = re.compile(r"no matches found: ([^-\s]\S*)")
_WORD = re.compile(r"[^\s'\"`‘’:]+")


def asker_of(message: ErrorMessage, steps: Sequence[Step]) -> Step | None:
    """Find the step that only asked whether the thing exists which `message` says is missing."""
    if glob := _EMPTY_GLOB.search(message.line):  # zsh answers in the program's place
        meant = [step for step in steps if any(word.endswith(glob[1]) for word in step.words[1:])]
    elif message.rule not in ("bad_path", "unknown_target"):
        return None
    else:
        meant = _steps_meant(message.line, steps)
    return meant[0] if meant and all(map(_asks, meant)) else None


def _steps_meant(line: str, steps: Sequence[Step]) -> list[Step]:
    """The steps that a message may be about, by who signed it and which argument it names."""
    signed = _SPEAKER.match(line)
    speaker = signed[1].lower() if signed and signed[1] not in _UNSIGNED else None
    speakers = [step for step in steps if speaker in (None, step.program.lower())]
    words = {word.rstrip(".") for word in _WORD.findall(line) if not word.isalpha()}
    naming = [step for step in speakers if not words.isdisjoint(step.words[1:])]
    return naming or (speakers if speaker else [])


def _asks(step: Step) -> bool:
    """A search of several places is content with whichever of them are there."""
    if "search" in step.roles:
        return sum(not word.startswith("-") for word in step.words[1:]) > 2
    return "lookup" in step.roles
