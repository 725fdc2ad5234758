"""A look at one small JSON file, to learn about its neighbours."""

from pathlib import Path

from nirboard.errors import UnreadableError
from nirboard.formats.containers.documents import LARGEST_DOCUMENT
from nirboard.formats.containers.text import open_utf8, read_up_to
from nirboard.formats.records import Record, parse_record


def peek(path: Path) -> Record:
    """Give the object that a file holds, or an empty one. Its faults are not reported here."""
    with open_utf8(path) as stream:
        content, _ = read_up_to(stream, LARGEST_DOCUMENT)
    try:
        return parse_record(content)
    except UnreadableError:
        return {}
