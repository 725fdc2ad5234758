"""A look at one file, to learn about its neighbours. Its faults are not reported here."""

from collections.abc import Iterator
from pathlib import Path

from nirboard.errors import UnreadableError
from nirboard.formats.containers import lines
from nirboard.formats.containers.chunks import Chunk
from nirboard.formats.containers.documents import LARGEST_DOCUMENT
from nirboard.formats.containers.text import open_utf8, read_up_to
from nirboard.formats.records import Record, parse_record


def peek(path: Path) -> Record:
    """Give the object that a file holds, or an empty one."""
    try:
        return parse_record(_start(path, LARGEST_DOCUMENT))
    except UnreadableError:
        return {}


def peek_lines(path: Path) -> Iterator[Record]:
    """Give the objects on a file's lines."""
    return (item.record for item in lines.read(Chunk.whole(path, "lines")) if item.record)


def peek_text(path: Path, size: int = 2**20) -> str:
    """Give the start of a file as text."""
    return _start(path, size).decode("utf-8-sig", "replace")


def _start(path: Path, size: int) -> bytes:
    with open_utf8(path) as stream:
        return read_up_to(stream, size)[0]
