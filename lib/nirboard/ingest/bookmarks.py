"""Finds where to go on in a file that has only grown since it was read."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from io import BufferedIOBase
from pathlib import Path
from typing import Final

from nirboard.formats.containers.chunks import Chunk
from nirboard.formats.containers.text import is_plain, open_utf8
from nirboard.lake.reads import Bookmark
from nirboard.privacy import Key

#: So much before the new lines is decoded again, since a call can show that its result is a secret.
LEAD_BYTES: Final = 2**20


@dataclass(frozen=True)
class Unread:
    """The chunks of a file that are still to be read, and its bookmark once they are."""

    chunks: Sequence[Chunk]
    bookmark: Bookmark
    is_resumed: bool = False

    @property
    def is_unchanged(self) -> bool:
        """Whether it was only touched, or copied over itself."""
        return self.is_resumed and not self.chunks


def unread_part(chunks: Sequence[Chunk], last: Bookmark, context: str, key: Key) -> Unread:
    """Leave out of a file's chunks what `last` shows to be read, unless any of that has changed.

    `context` says how the file is read. Only plain JSON Lines that end with a whole line can be
    gone on from.
    """
    unmarked = last._replace(size=0, digest=0)
    if not chunks or chunks[0].form != "lines":
        return Unread(chunks, unmarked)
    with open_utf8(chunks[0].path) as stream:
        if not is_plain(stream):
            return Unread(chunks, unmarked)
        passage, size = _Passage(stream, context, key), chunks[-1].stop
        is_kept = 0 < last.size <= size and passage.read_to(last.size) == last.digest
        new = _resumed(chunks, passage) if is_kept else None
        digest = passage.read_to(size)
    bookmark = last._replace(size=size, digest=digest) if passage.ends_line else unmarked
    return Unread(chunks, bookmark) if new is None else Unread(new, bookmark, is_resumed=True)


class _Passage:
    """The part of a file that has been hashed so far."""

    def __init__(self, stream: BufferedIOBase, context: str, key: Key) -> None:
        self._stream, self._key = stream, key
        self._hash = hashlib.sha256(context.encode(errors="backslashreplace"))
        self.size = self.lines = 0
        self.ends_line = False

    def read_to(self, size: int) -> int:
        """Go on to that size, and return a keyed digest of all so far."""
        while block := self._stream.read(min(size - self.size, LEAD_BYTES)):
            self._hash.update(block)
            self.size, self.lines = self.size + len(block), self.lines + block.count(b"\n")
            self.ends_line = block.endswith(b"\n")
        return self._key.digest64(self._hash.digest())


def _resumed(chunks: Sequence[Chunk], read: _Passage) -> list[Chunk] | None:
    """None if the file has gained only blank lines, which would pass for an empty source."""
    if not (later := [chunk for chunk in chunks if chunk.stop > read.size]):
        return []
    first, *rest = later
    if not any(map(bytes.strip, _lines_from(first.path, read.size))):
        return None
    start, lines = _lead(first.path, read.size)
    resumed = replace(first, start=start, first_line=read.lines - lines + 1, lead_lines=lines)
    return [resumed, *rest]


def _lead(path: Path, end: int) -> tuple[int, int]:
    """Where the lines that lead up to `end` start, and how many. There is at least one."""
    with path.open("rb") as file:
        start, reach = end, LEAD_BYTES
        while start == end:
            file.seek(max(end - reach, 0))
            if file.tell():
                file.readline()
            start, reach = file.tell(), 2 * reach
        return start, file.read(end - start).count(b"\n")


def _lines_from(path: Path, start: int) -> Iterator[bytes]:
    with path.open("rb") as file:
        file.seek(start)
        yield from iter(lambda: file.readline(LEAD_BYTES), b"")
