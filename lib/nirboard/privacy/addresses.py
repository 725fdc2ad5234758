"""The spellings of an e-mail address, all of which name one person."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, combinations, islice, product
from typing import Final

_BARE: Final = r"[^\s@<>]+@[^\s@<>.]+\.[^\s@<>]+"
_ADDRESS = re.compile(rf"[^<>]*<({_BARE})>|(?:mailto:)?({_BARE})", re.IGNORECASE)
_WORD = re.compile(r"([^\W\d_]+)")
_LONGEST: Final = 512
#: About a second of hashing. It covers every spelling of 18 letters, and five capitals among 30.
_MOST_SPELLINGS: Final = 2**18


def canonical(user: str) -> str:
    """Return an address bare and in lower case. Any other id is left as it is."""
    match = "@" in user and len(user) <= _LONGEST and _ADDRESS.fullmatch(user.strip())
    return unicodedata.normalize("NFC", (match[1] or match[2]).lower()) if match else user


def spellings(user: str) -> Iterator[str]:
    """Yield an id as it is given and, if it is an address, its likeliest other letter cases."""
    yield user
    if _ADDRESS.fullmatch(address := canonical(user)):
        yield from chain(
            islice(_by_words(address), _MOST_SPELLINGS // 8),
            islice(_by_capitals(address), _MOST_SPELLINGS),
        )


def _by_words(address: str) -> Iterator[str]:
    styles = [dict.fromkeys((part, part.title(), part.upper())) for part in _WORD.split(address)]
    return map("".join, product(*styles))


def _by_capitals(address: str) -> Iterator[str]:
    """Those with the fewest capitals come first."""
    letters = [place for place, character in enumerate(address) if character.islower()]
    for count in range(1, len(letters) + 1):
        for capitals in combinations(letters, count):
            spelling = list(address)
            for place in capitals:
                spelling[place] = spelling[place].upper()
            yield "".join(spelling)
