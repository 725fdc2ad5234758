"""A look at one file, to learn about its neighbours. Its faults are not reported here."""

from collections.abc import Iterator
from pathlib import Path

from nirboard.errors import UnreadableError
from nirboard.formats.containers import lines
from nirboard.formats.containers.chunks import Chunk
from nirboard.formats.containers.documents import LARGEST_DOCUMENT
from nirboard.formats.containers.packing import open_bytes
from nirboard.formats.containers.text import open_utf8, read_up_to
from nirboard.formats.records import Record, parse_record


def peek(path: Path) -> Record:
    """Give the object that a file holds, or an empty one."""
    with open_utf8(path) as stream:
        content, _ = read_up_to(stream, LARGEST_DOCUMENT)
    try:
        return parse_record(content)
    except UnreadableError:
        return {}


def peek_lines(path: Path) -> Iterator[Record]:
    """Give the objects on a file's lines."""
    return (item.record for item in lines.read(Chunk.whole(path, "lines")) if item.record)


def peek_text(path: Path, size: int = 2**20) -> str:
    """Give the start of a file as text."""
    with open_bytes(path) as stream:
        return read_up_to(stream, size)[0].decode("utf-8-sig", "replace")
