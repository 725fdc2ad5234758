"""JSON Lines: the one kind of file that can be split between tasks."""

import codecs
import math
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

from nirboard.formats.containers.chunks import Chunk, Item
from nirboard.formats.containers.packing import TORN_PACKING, UNPACKING_FAULTS, size_of
from nirboard.formats.containers.text import is_plain, open_utf8

LONGEST_LINE = 64 * 2**20

_ENOUGH_TO_IDENTIFY = 4096


class Line(NamedTuple):
    number: int
    data: bytes
    fault: str | None = None


def split(path: Path, chunk_bytes: int) -> Iterator[Chunk]:
    """Costs one quick read of a large file, which is what gives each chunk its line numbers."""
    size = size_of(path)
    with open_utf8(path) as stream:
        start, line = 0, 1
        while size - start > chunk_bytes and is_plain(stream):
            line_ends = stream.read(chunk_bytes).count(b"\n")
            _skip_line(stream)
            yield Chunk(path, start, stream.tell(), line)
            start, line = stream.tell(), line + line_ends + 1
    if start < size:
        yield Chunk(path, start, size, line)


def read(chunk: Chunk) -> Iterator[Item]:
    for number, data, fault in read_lines(chunk):
        yield Item.faulty(number, data, fault) if fault else Item.parsed(number, data)


def read_lines(chunk: Chunk) -> Iterator[Line]:
    """The chunk's lines that are not blank. Only LF ends a line."""
    number = chunk.first_line
    with open_utf8(chunk.path) as stream:
        left = math.inf  # counted here, as `tell` would ask the system on every line
        if is_plain(stream):
            left = chunk.stop - stream.seek(chunk.start)
        try:
            while left > 0 and (data := stream.readline(LONGEST_LINE)):
                left -= len(data)
                if len(data) == LONGEST_LINE and not data.endswith(b"\n"):
                    left -= _skip_line(stream)
                    yield Line(number, data[:_ENOUGH_TO_IDENTIFY], "longer than 64 MiB")
                elif data := data.removeprefix(codecs.BOM_UTF8).strip():
                    yield Line(number, data)
                number += 1
        except UNPACKING_FAULTS:
            yield Line(number, b"", TORN_PACKING)


def _skip_line(stream: BufferedIOBase) -> int:
    """Read on to the end of the line, and return how many bytes that took."""
    skipped = 0
    while (rest := stream.readline(2**20)) and not rest.endswith(b"\n"):
        skipped += len(rest)
    return skipped + len(rest)
