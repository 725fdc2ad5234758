"""People's names among capitalised words, told apart by lists of names and of English words."""

import gzip
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Final, NamedTuple

from nirboard.privacy.marks import Span

_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]{2,})*")
_PARTICLES: Final = frozenset(
    {"al", "bin", "da", "de", "del", "della", "den", "der", "di", "dos", "du", "el", "la", "le"}
    | {"ten", "ter", "van", "von"}
)
_MOST_WORDS: Final = 4


class _Word(NamedTuple):
    """What the lists say of one word."""

    is_english: bool
    is_given: bool
    is_family: bool
    is_frequent_given: bool
    is_frequent_family: bool

    @property
    def may_be_name(self) -> bool:
        return not self.is_english or self.is_frequent_given or self.is_frequent_family


def folded(word: str) -> str:
    """Return a word as the lists spell it: in lower case, without accents or apostrophes."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", word.casefold())))


def is_english(word: str) -> bool:
    """Whether a dictionary has the word, other than as a proper noun."""
    return word.casefold() in _list("words")


def full_names(run: str) -> Iterator[Span]:
    """Find each given name that is followed by a family name, in a run of capitalised words."""
    words = _words(run)
    first = free = 0
    while first < len(words) - 1:
        if _are_a_name(_look_up(words[first][0]), _look_up(words[first + 1][0])):
            start = first - 1 if first > free and _leads_a_name(words[first - 1][0]) else first
            last = _last_of_name(words, first + 1)
            yield words[start].start(), words[last].end()
            first, free = last, last + 1
        first += 1


def introduced_name(run: str) -> Iterator[Span]:
    """Find the name that opens a run, where the words before it say that a person follows."""
    words = _words(run)
    if not words:
        return
    first, last = _look_up(words[0][0]), _last_of_name(words, 0)
    if first.may_be_name or (first.is_given and last):
        yield 0, words[last].end()


def likely_name(run: str) -> Iterator[Span]:
    """Find a name of two words or more that opens a run, where a person is likely to follow."""
    words = _words(run)
    if len(words) > 1:
        first, second = _look_up(words[0][0]), _look_up(words[1][0])
        if (first.is_given or not first.is_english) and second.may_be_name:
            yield 0, words[_last_of_name(words, 1)].end()


def _are_a_name(first: _Word, second: _Word) -> bool:
    if first.is_english and second.is_english:
        return first.is_frequent_given and second.is_frequent_family
    if first.is_english:
        return first.is_frequent_given or (first.is_given and second.is_frequent_family)
    if second.is_english:
        is_known = first.is_given and second.is_frequent_family
        return is_known or (first.is_frequent_given and second.is_family)
    return first.is_given or second.is_family or second.is_given or first.is_frequent_family


def _leads_a_name(word: str) -> bool:
    found = _look_up(word)
    return found.is_given and found.may_be_name


def _last_of_name(words: list[re.Match[str]], last: int) -> int:
    limit = min(len(words), last + _MOST_WORDS) - 1
    while last < limit and _look_up(words[last + 1][0]).may_be_name:
        last += 1
    return last


def _words(run: str) -> list[re.Match[str]]:
    """Initials and particles belong to a name, but say nothing about it."""
    return [word for word in _WORD.finditer(run) if len(word[0]) > 1 and word[0] not in _PARTICLES]


@lru_cache(8192)
def _look_up(word: str) -> _Word:
    """A double name is as much a name as either half, and English only if both are."""
    parts = [folded(part) for part in word.split("-")]
    lists = ("given", "family", "frequent_given", "frequent_family")
    listed = (not _list(name).isdisjoint(parts) for name in lists)
    return _Word(_list("words").issuperset(parts), *listed)


@cache
def _list(name: str) -> frozenset[str]:
    packed = (files(__package__) / "lists" / f"{name}.txt.gz").read_bytes()
    return frozenset(gzip.decompress(packed).decode().split())
