"""A file's content as UTF-8 whichever encoding it was saved in."""

import codecs
import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from nirboard.formats.containers.packing import UNPACKING_FAULTS, open_bytes, version

_JUDGED_BYTES = 16 * 2**20
_SAMPLE_LINES = 200
_WIDE = re.compile(rb"\xff\xfe|\xfe\xff|[^\0]\0[^\0]\0|\0[^\0]\0[^\0]")
_OTHER_SCRIPT = re.compile(rb"[\xa1-\xff]{4}")  # no Western word has four accents in a row
_TORN = re.compile(rb"[\xe0-\xf4][\x80-\xbf]{1,2}|[\xc2-\xf4]\Z")


@contextmanager
def open_utf8(path: Path) -> Iterator[io.BufferedIOBase]:
    """Open a text file as UTF-8. Bytes that do not decode stay, so their record is rejected."""
    encoding = _encoding(path, version(path))
    with open_bytes(path) as stream:
        yield stream if encoding == "utf_8" else io.BufferedReader(_Recoded(stream, encoding))


def is_plain(stream: io.BufferedIOBase) -> bool:
    """Whether a position in the stream is a position in the file."""
    return isinstance(getattr(stream, "raw", None), io.FileIO)


def read_up_to(stream: io.BufferedIOBase, limit: int) -> tuple[bytes, bool]:
    """The start of a stream, and whether torn compression ended it early."""
    content, is_torn = io.BytesIO(), True
    with suppress(*UNPACKING_FAULTS):
        while block := stream.read1(min(limit - content.tell(), 2**20)):
            content.write(block)
        is_torn = False
    return content.getvalue(), is_torn


@lru_cache(256)
def _encoding(path: Path, _version: tuple[int, ...]) -> str:
    """Name the one encoding of a whole file, from its start, so that all its chunks agree.

    Almost any bytes pass for Windows-1252, and redaction cannot read text that is garbled so. The
    library is therefore not offered it for a file with a line of UTF-8 or a word of another
    script, and is not shown torn characters.
    """
    with open_bytes(path) as stream:
        start, _ = read_up_to(stream, _JUDGED_BYTES)
    if _WIDE.match(start):
        sample = start[: start.rfind(b"\0", 0, 4096) // 2 * 2 + 2]  # ends on a whole character
        candidates = ["utf_16", "utf_16_le", "utf_16_be"]
    elif start.isascii() or any(map(_is_not_western, _beyond_ascii(start))):
        return "utf_8"
    else:
        sample = _TORN.sub(b"", b"".join(islice(_beyond_ascii(start), _SAMPLE_LINES)))
        candidates = ["utf_8"] if sample.isascii() else ["cp1252"]

    from charset_normalizer import from_bytes

    # Logs are untidy by nature, so no amount of noise rules an encoding out.
    matches = from_bytes(
        sample, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False
    )
    best = matches.best()
    return best.encoding if best else "utf_8"


def _beyond_ascii(content: bytes) -> Iterator[bytes]:
    return (line for line in io.BytesIO(content) if not line.isascii())


def _is_not_western(line: bytes) -> bool:
    """Whether it is in another script, or half of its characters beyond ASCII are UTF-8."""
    if _OTHER_SCRIPT.search(line):
        return True
    line = line.replace(b"\xdf", b"\xff")  # ß before a closing quote would pass for N'Ko
    ascii_only = len(line.decode("ascii", "ignore"))
    whole = len(line.decode(errors="ignore")) - ascii_only
    return 2 * whole >= len(line.decode(errors="replace")) - ascii_only


class _Recoded(io.RawIOBase):
    """A stream as UTF-8. Unlike `codecs.EncodedFile`, it lets the caller say what ends a line."""

    def __init__(self, stream: io.BufferedIOBase, encoding: str) -> None:
        self._stream = stream
        # In UTF-16 the only fault is half a surrogate pair, which is replaced as it is in JSON.
        errors = "surrogateescape" if encoding == "cp1252" else "replace"
        self._decoder = codecs.getincrementaldecoder(encoding)(errors)
        self._ready = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._ready and (block := self._stream.read1(len(buffer))):
            self._ready = self._decoder.decode(block).encode(errors="surrogateescape")
        data, self._ready = self._ready[: len(buffer)], self._ready[len(buffer) :]
        buffer[: len(data)] = data
        return len(data)
