"""Files of JSON that is not laid out one record to a line: a document, an array, or several."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from nirboard.formats.containers.chunks import Chunk, Item
from nirboard.formats.containers.lines import Line
from nirboard.formats.containers.packing import TORN_PACKING
from nirboard.formats.containers.text import open_utf8, read_up_to
from nirboard.formats.records import ITEMS, REST_UNREAD, TOO_DENSE, is_too_dense, most_records_in

LARGEST_DOCUMENT = 256 * 2**20

_TORN = "not valid JSON: the document is cut short or damaged here"
_TOO_LARGE = "a JSON document larger than 256 MiB; save it as JSON Lines"
_ENOUGH_TO_IDENTIFY = 4096
_MOST_FAULTS = 1000  # `json` counts lines from the top for each one
_REMARKS = (b"//", b"#", b"```")
_GAP = re.compile(r"(?:[\s,\ufeff]+|(?://|#|```).*)*+")
_ARRAY_OF_RECORDS = re.compile(rb"\[\s*([{\]]|$)")
_LENIENT = json.JSONDecoder(strict=False)


def is_document(start: Iterable[Line]) -> bool:
    """Judged by a file's first three lines, since JSON Lines may open with a torn record."""
    first = list(islice((line for line in start if not line.data.startswith(_REMARKS)), 3))
    lines = [line.data for line in first]
    if len(first) == 1 and first[0].fault:  # too long for a line, or in a torn compressed file
        return True
    if len(lines) == 1 and lines[0].startswith(b"{"):
        return b"\r" in lines[0]  # records that end in CR alone
    if len(lines) < 2:
        return bool(lines and _ARRAY_OF_RECORDS.match(lines[0]))
    if lines[0] == b"[" or (lines[0] == b"{" and not lines[1].startswith(b"{")):
        return True
    if not lines[0].startswith((b"{", b"[")):
        return False
    text = b"\n".join(lines).decode(errors="surrogateescape")
    try:
        return json.JSONDecoder().raw_decode(text)[1] > text.index("\n")
    except json.JSONDecodeError as error:
        return error.pos >= len(text)  # nothing is wrong but that there is more to come
    except (RecursionError, ValueError):
        return False


def read(chunk: Chunk) -> Iterator[Item]:
    with open_utf8(chunk.path) as stream:
        content, is_torn = read_up_to(stream, LARGEST_DOCUMENT + 1)
    if len(content) > LARGEST_DOCUMENT:
        yield Item.faulty(1, content[:_ENOUGH_TO_IDENTIFY], _TOO_LARGE)
        return
    if is_too_dense(content):
        yield Item.faulty(1, content[:_ENOUGH_TO_IDENTIFY], TOO_DENSE)
        return
    scanner = _Scanner(
        content.decode("utf-8-sig", "surrogateescape"),
        TORN_PACKING if is_torn else f"{_TORN}; {REST_UNREAD}",
    )
    while start := scanner.peek():
        yield scanner.array() if start == "[" else scanner.value()
    if is_torn and not scanner.met_the_end:
        yield scanner.fault()


class _Scanner:
    """Finds where each value ends, so that a damaged one takes no other with it."""

    def __init__(self, text: str, fault_at_end: str) -> None:
        self._text, self._fault_at_end = text, fault_at_end
        self._at = self._counted = self._place = self._faults = 0
        self._line = 1
        self.met_the_end = False

    def peek(self) -> str:
        if gap := _GAP.match(self._text, self._at):
            self._at = gap.end()
        return self._text[self._at : self._at + 1]

    def array(self) -> Item:
        self._at += 1
        members, most = [], most_records_in(len(self._text))
        while self.peek() not in ("]", ""):
            members.append(self.value())
            if len(members) > most:
                self._at, self.met_the_end = len(self._text), True
                return Item.faulty(members[0].line, members[0].data, TOO_DENSE)
        if not self.peek() and not self.met_the_end:
            members.append(self.fault())
        self._at += 1
        line = members[0].line if members else self._next_place()
        records = [member.record for member in members if member.record is not None]
        data = members[0].data if members else b"[]"
        return Item(line, data, {ITEMS: records}, {}, members=members)

    def value(self) -> Item:
        start = self._at
        try:
            _, end = _LENIENT.raw_decode(self._text, start)
        except (RecursionError, ValueError):
            return self.fault()
        item = Item.parsed(
            self._next_place(), self._text[start:end].encode(errors="surrogateescape")
        )
        self._at = end
        return item

    def fault(self) -> Item:
        """Reading goes on at the next object that is indented as the damaged one is."""
        start, place = self._at, self._next_place()
        indent = self._text[self._text.rfind("\n", 0, start) + 1 : start]
        self._faults += 1
        is_hopeless = bool(indent.strip()) or self._faults > _MOST_FAULTS
        resumes = -1 if is_hopeless else self._text.find(f"\n{indent}{{", start)
        self.met_the_end = resumes < 0
        self._at = len(self._text) if self.met_the_end else resumes
        data = "".join(self._text[start : self._at][:_ENOUGH_TO_IDENTIFY].split())
        reason = self._fault_at_end if self.met_the_end else _TORN
        return Item.faulty(place, data.encode(errors="surrogateescape"), reason)

    def _next_place(self) -> int:
        """A value's line; values that share a line are numbered on, which keeps their order."""
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        self._place = max(self._line, self._place + 1)
        return self._place
