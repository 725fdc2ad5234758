"""Finds where to go on in a file that has only grown since it was read."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BufferedIOBase
from typing import Final

from nirboard.formats.containers.chunks import Chunk
from nirboard.formats.containers.text import is_plain, open_utf8
from nirboard.lake.reads import Bookmark
from nirboard.privacy import Key

_BLOCK_BYTES: Final = 2**20


@dataclass(frozen=True)
class Unread:
    """The chunks of a file that are still to be read, and its bookmark once they are."""

    chunks: Sequence[Chunk]
    bookmark: Bookmark
    is_resumed: bool = False  # the chunks leave out its first part, or all of it


def unread_part(chunks: Sequence[Chunk], last: Bookmark, context: str, key: Key) -> Unread:
    """Leave out of a file's chunks what `last` shows to be read, unless any of that has changed.

    `context` says how the file is read. Only plain JSON Lines that end with a whole line get a
    bookmark.
    """
    unmarked = Bookmark(last.file)
    if not chunks or chunks[0].form != "lines":
        return Unread(chunks, unmarked)
    with open_utf8(chunks[0].path) as stream:
        if not is_plain(stream):
            return Unread(chunks, unmarked)
        passage, size = _Passage(stream, context, key), chunks[-1].stop
        is_resumed = 0 < last.size <= size and passage.read_to(last.size) == last.digest
        if is_resumed:
            chunks = _after(chunks, last.size, passage.lines)
        bookmark = Bookmark(last.file, size, passage.read_to(size))
    return Unread(chunks, bookmark if passage.ends_line else unmarked, is_resumed)


class _Passage:
    """The part of a file that has been hashed so far."""

    def __init__(self, stream: BufferedIOBase, context: str, key: Key) -> None:
        self._stream, self._key = stream, key
        self._hash = hashlib.sha256(context.encode(errors="backslashreplace"))
        self._size = self.lines = 0
        self.ends_line = False

    def read_to(self, size: int) -> int:
        """Go on to that size, and return a keyed digest of all so far."""
        while block := self._stream.read(min(size - self._size, _BLOCK_BYTES)):
            self._hash.update(block)
            self._size += len(block)
            self.lines += block.count(b"\n")
            self.ends_line = block.endswith(b"\n")
        return self._key.digest64(self._hash.digest())


def _after(chunks: Sequence[Chunk], size: int, lines: int) -> list[Chunk]:
    return [
        replace(chunk, start=size, first_line=lines + 1) if chunk.start < size else chunk
        for chunk in chunks
        if chunk.stop > size
    ]
