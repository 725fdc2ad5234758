"""The marks left in place of removed text. Redaction and cutting both leave a mark whole.

Each is one word to a shell and needs no escaping in JSON.
"""

import re
import zlib
from collections.abc import Iterator
from typing import Final

import re2

Span = tuple[int, int]

#: A kind is too short to hide a key, so text that imitates a mark gains nothing by it.
KIND: Final = r"[a-z][a-z0-9_]{0,23}"
DIGEST: Final = r"\[digest:[0-9a-f]{12}\]"
BRACKETED: Final = rf"\[REDACTED:{KIND}\]|{DIGEST}|\[cut:[0-9]{{1,10}}\]"

_MARK = re2.compile(rf"{BRACKETED}|{KIND}-[0-9a-f]{{32}}".encode())
_WHOLE_MARK = re.compile(_MARK.pattern)  # on a short string, a call of RE2 costs far more
_SEAL_LENGTH = 8


def placeholder(kind: str) -> str:
    return f"[REDACTED:{kind}]"


def digest_mark(digest: int) -> str:
    return f"[digest:{digest & 0xFFFF_FFFF_FFFF:012x}]"


def cut_mark(characters: int) -> str:
    return f"[cut:{characters}]"


def sealed(name: str) -> str:
    """`name` and its checksum, by which a pseudonym is told from a key of the same shape."""
    return f"{name}{zlib.crc32(name.encode()):08x}"


def mark_spans(data: bytes) -> Iterator[Span]:
    for match in _MARK.finditer(data):
        if _is_genuine(match.group().decode()):
            yield match.span()


def is_mark(data: bytes) -> bool:
    return _WHOLE_MARK.fullmatch(data) is not None and _is_genuine(data.decode())


def _is_genuine(mark: str) -> bool:
    return mark.startswith("[") or mark == sealed(mark[:-_SEAL_LENGTH])


def utf8(text: str) -> bytes:
    """Truncated output can end in half a surrogate pair, which must not stop a job."""
    return text.encode("utf-8", "surrogatepass")


def task_id_of(event: int) -> str:
    """Names a message's copies after it, so that `forget` finds them. Redaction leaves it whole."""
    return sealed(f"message-{event % 2**64:024x}")
