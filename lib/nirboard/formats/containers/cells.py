"""A table of cells in CSV or TSV: the one reader for events, `estimate` and review sheets."""

import csv
import io
import re
from collections import deque
from collections.abc import Collection, Generator, Iterator
from contextlib import closing
from itertools import islice, starmap
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self, cast

from nirboard.formats.containers.lines import LONGEST_LINE
from nirboard.formats.containers.packing import TORN_PACKING, UNPACKING_FAULTS
from nirboard.formats.containers.text import open_utf8
from nirboard.formats.records import REST_UNREAD, squeezed

NO_HEADER = "no row of column names in the first 50 lines"

_DELIMITERS = "\t;|,"  # the comma is last, as it is the likeliest to be part of a name
_TITLE_ROWS = 50
_LONGEST_HEADER = 2**16
_SNIFFED_CHARACTERS = 400
_NAME = re.compile(r"[^\W\d][\w .$/()\[\]#:-]{0,127}|")
_CLOSING_FENCE = ["```"]  # of a table that was pasted from a chat
_QUOTES = "a quoted cell is not closed, or holds a quotation mark that is not doubled"


class Header(NamedTuple):
    line: int
    names: list[str]
    delimiter: str
    is_padded: bool  # whether a space follows each delimiter


class CellRow(NamedTuple):
    """One row, or the fault in its place. Bytes that did not decode are lone surrogates."""

    line: int
    number: int  # as a spreadsheet counts, where a cell may span lines
    text: str
    cells: list[str]
    fault: str | None = None


def find_header(path: Path, wanted: Collection[str]) -> Header | None:
    """Find the first row with the most `wanted` names, else the first that is all names."""
    known = set(map(squeezed, wanted))

    def merit(header: Header) -> tuple[int, bool]:
        names = set(filter(None, header.names))
        is_all_names = len(names) > 1 and all(map(_NAME.fullmatch, names))
        return len(known.intersection(map(squeezed, names))), is_all_names

    with closing(_Lines(path, _LONGEST_HEADER)) as lines:
        candidates = starmap(_as_header, enumerate(islice(lines, _TITLE_ROWS), 1))
        best = max(candidates, key=merit, default=None)
    return best if best and any(merit(best)) else None


def _as_header(number: int, line: str) -> Header:
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(_DELIMITERS, key=line.count, reverse=True)
    try:
        delimiter = sniffer.sniff(line[:_SNIFFED_CHARACTERS].rstrip(), _DELIMITERS).delimiter
    except csv.Error:  # a title, or a single column
        delimiter = ","
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    is_padded = line.count(f"{delimiter} ") == len(cells) - 1 > 0
    return Header(number, [cell.strip() for cell in cells], delimiter, is_padded)


def read_rows(path: Path, header: Header) -> Iterator[CellRow]:
    """Read the rows below the header, without the blank ones and repeats of the header."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    with closing(_Lines(path, LONGEST_LINE)) as lines:
        rows = csv.reader(
            lines, delimiter=header.delimiter, skipinitialspace=header.is_padded, strict=True
        )
        deque(islice(lines, header.line), maxlen=0)
        number = header.line
        while line := lines.start_row():
            number += 1
            try:
                cells = next(rows)
            except StopIteration:
                break
            except csv.Error:
                yield CellRow(line, number, lines.keep_first(), [], _QUOTES)
                continue
            bare = [cell.strip() for cell in cells]
            if any(bare) and bare not in (header.names, _CLOSING_FENCE):
                yield CellRow(line, number, lines.row_text(), cells)
        if lines.fault:
            yield CellRow(line, number, "", [], lines.fault)


def shape_fault(row: CellRow, header: Header) -> str | None:
    """Say why a row's cells cannot be matched to the columns, if they cannot."""
    if row.fault:
        return row.fault
    if any(map(str.strip, row.cells[len(header.names) :])):
        return "more cells than columns; quote those that hold a comma"
    if len(row.cells) < len(header.names) and not row.text.endswith(("\n", "\r")):
        return "the last row is cut short"
    return None


class _Lines:
    """Feeds `csv`, and can take back the lines that a stray quote made it swallow."""

    def __init__(self, path: Path, longest: int) -> None:
        self.fault: str | None = None
        self._unread = self._read(path, longest)
        self._again: deque[str] = deque()
        self._row: list[str] = []
        self._number = 1
        self._credit = 0  # for reading lines again, so that no file takes quadratic time

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        self._row.append(self._again.popleft() if self._again else next(self._unread))
        return self._row[-1]

    def close(self) -> None:
        self._unread.close()

    def start_row(self) -> int:
        self._number += len(self._row)
        self._row = []
        return self._number

    def row_text(self) -> str:
        return "".join(self._row)

    def keep_first(self) -> str:
        if len(self._row) <= self._credit:
            self._credit -= len(self._row)
            self._again.extendleft(reversed(self._row[1:]))
            del self._row[1:]
        return self._row[0]

    def _read(self, path: Path, longest: int) -> Generator[str, None, None]:
        with (
            open_utf8(path) as stream,
            io.TextIOWrapper(cast(BinaryIO, stream), "utf-8", "surrogateescape", "") as text,
        ):
            try:
                while line := text.readline(longest):
                    if len(line) == longest:
                        self.fault = f"a line is longer than 64 MiB; {REST_UNREAD}"
                        return
                    self._credit += 4
                    yield line.removeprefix("\ufeff")  # also where two files were joined
            except UNPACKING_FAULTS:
                self.fault = TORN_PACKING
