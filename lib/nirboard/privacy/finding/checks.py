"""What a pattern cannot tell: checksums, and whether a string was generated or written."""

import ipaddress
import re
from collections.abc import Callable, Mapping
from typing import Final

_CARD_ISSUERS = re.compile(
    r"""
      4\d{12}(?:\d{3}){0,2}                                         # Visa
    | (?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}  # Mastercard
    | 3[47]\d{13}                                                   # American Express
    | 3(?:0[0-5]|[689]\d)\d{11}(?:\d\d)?                            # Diners Club
    | 35(?:2[89]|[3-8]\d)\d{12,15}                                  # JCB
    | (?:6011|64[4-9]\d|65\d\d)\d{12,15}                            # Discover
    | 62\d{14,17}                                                   # UnionPay
    | 220[0-4]\d{12,15}                                             # Mir
    | (?:5018|5020|5038|5893|6304|6759|676[1-3])\d{12,15}           # Maestro
    | (?:508\d|60\d\d)\d{12}                                        # RuPay
    """,
    re.VERBOSE,
)
_RUN = re.compile(r"[A-Za-z0-9]{7,}")
_UNPRONOUNCEABLE = re.compile(r"(?i:[^aeiou0-9]{6})|[a-z][A-Z]{6}")
_SYLLABLE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+")


def is_card(text: str) -> bool:
    """An issuer's prefix and length, and Luhn's digit. A security code may follow the number."""
    groups = re.findall(r"[0-9]+", text)
    readings = ("".join(groups), "".join(groups[:4]))
    return any(_CARD_ISSUERS.fullmatch(digits) and _passes_luhn(digits) for digits in readings)


def _passes_luhn(digits: str) -> bool:
    doubled = sum(sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (doubled + sum(map(int, digits[::-2]))) % 10 == 0


def is_iban(text: str) -> bool:
    characters = re.findall(r"[A-Za-z0-9]", text)
    if not 15 <= len(characters) <= 34:
        return False
    rotated = characters[4:] + characters[:4]
    return int("".join(str(int(character, 36)) for character in rotated)) % 97 == 1


def is_chinese_id(text: str) -> bool:
    """ISO 7064 MOD 11-2, in which X stands for ten."""
    if not re.fullmatch(r"[0-9]{17}[0-9Xx]", text):
        return False
    values = (10 if character in "Xx" else int(character) for character in reversed(text))
    return sum(value << place for place, value in enumerate(values)) % 11 == 1


def is_ipv6(text: str) -> bool:
    try:
        ipaddress.IPv6Address(text)
    except ValueError:
        return False
    return True


def looks_generated(text: str) -> bool:
    """Whether some stretch of it does not read as words, however they are joined."""
    return any(_is_noise(run) for run in _RUN.findall(text))


def looks_random(text: str) -> bool:
    """Whether it mixes digits and both cases as a random key does, and no hash or word does."""
    kinds = (str.isdigit, str.isupper, str.islower)
    body = max(_RUN.findall(text), key=len, default="")
    has_all = all(any(map(kind, body)) for kind in kinds)
    return has_all and len(body) < 3 * len(_SYLLABLE.findall(body))


def _is_noise(run: str) -> bool:
    syllables = _SYLLABLE.findall(run)
    return (
        len(run) < 3 * len(syllables)
        or sum(map(str.isdigit, run)) >= 3
        or max(map(len, syllables)) >= 16
        or (len(run) >= 16 and sum(len(syllable) <= 2 for syllable in syllables) >= 3)
        or (len(run) >= 12 and _UNPRONOUNCEABLE.search(run) is not None)
    )


CHECKS: Final[Mapping[str, Callable[[str], bool]]] = {
    "card": is_card,
    "chinese_id": is_chinese_id,
    "generated": looks_generated,
    "iban": is_iban,
    "ipv6": is_ipv6,
    "random": looks_random,
}
