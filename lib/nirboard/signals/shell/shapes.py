"""Names what error messages have in common, so that they can be grouped with no text stored."""

import re
from collections.abc import Collection
from zlib import crc32

_PARTICULARS = re.compile(r"</?\w+>|(?<!\w)['\"`‘“][^'\"`’”]*['\"`’”]")
_WORD = re.compile(r"(?<!\S)\(?([^\W\d_]+)[.,:;!)]*(?!\S)")
_CHARACTERS = 300
_WORDS = 12


def shape_of(message: str, arguments: Collection[str] = ()) -> str | None:
    """Digest the plain words that open a message, or give None if it has none.

    Paths, numbers, quotations and the call's own `arguments` differ each time, and are left out.
    """
    line = message.strip().partition("\n")[0][:_CHARACTERS]
    words = [word for word in _WORD.findall(_PARTICULARS.sub(" ", line)) if word not in arguments]
    return f"{crc32(' '.join(words[:_WORDS]).lower().encode()):08x}" if words else None
