"""What is kept of a prompt without its text: its length, and the shape that a template gives it."""

import re
from typing import Final

from nirboard.signals.language.remembering import remembering

# A Chinese word is about two characters long.
_HAN: Final = "\u3040-\u30ff\u4e00-\u9fff"
_WORD: Final = re.compile(rf"[{_HAN}]{{1,2}}|[^\s{_HAN}]+")
_LETTERS: Final = re.compile(rf"[{_HAN}]{{1,4}}|[^\W\d_{_HAN}]+")
_VARIABLE: Final = re.compile(r"\S*\d\S*")
_COURTESY: Final = frozenset({
    "a", "all", "an", "and", "are", "can", "could", "d", "do", "for", "help", "hey", "hi", "how",
    "i", "in", "is", "it", "let", "lets", "like", "me", "my", "need", "now", "of", "ok", "on",
    "our", "please", "s", "that", "the", "this", "to", "want", "we", "what", "why", "would", "you",
})  # fmt: skip
_TELLING_WORDS: Final = 2
_CHARACTERS: Final = 200


@remembering
def count_words(prompt: str) -> int:
    """Count the words of a prompt."""
    return len(_WORD.findall(prompt))


@remembering
def shape_of(prompt: str) -> str | None:
    """Give a prompt's first words, as far as the second that says something, without numbers."""
    words = _LETTERS.findall(_VARIABLE.sub(" ", prompt[:_CHARACTERS].lower()))
    telling = [place for place, word in enumerate(words) if word not in _COURTESY]
    return " ".join(words[: telling[:_TELLING_WORDS][-1] + 1]) if telling else None
