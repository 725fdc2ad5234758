"""The cells of a printed table that stand under a heading of some kind."""

import re
from collections.abc import Callable, Iterator
from itertools import compress
from typing import Final

from nirboard.privacy.marks import Span

_LINE = re.compile(r"[^\r\n]+")
_RULE = re.compile(r"[-=+:|\s\u2500-\u257f]*")
_HEADING = re.compile(r"[^\W\d][\w .()/#-]{0,40}|#|")
_PADDING: Final = " \n\"'`*"
_ALIGNED = re.compile(r"\S+(?: \S+)*")
#: One cell in each layout, with what ends it. The first that the heading has is the table's.
_LAYOUTS: Final = {
    **{bar: re.compile(rf"([^{bar}]*+)(?:[{bar}]|$)") for bar in "│|\t"},
    **{mark: re.compile(rf'( *+"(?:[^"]|"")*+"|[^{mark}]*+)(?:{mark}|$)') for mark in ",;"},
}
_LIST = re.compile(r"""[(\[]((?:'(?:[^']|'')*+'|"(?:[^"\\]|\\.)*+"|\w++\(\)|[^'"()\[\]])*+)[)\]]""")
_ITEM = re.compile(r"""(?:'(?:[^']|'')*+'|"(?:[^"\\]|\\.)*+"|[^,'"])++""")


def values_under(text: str, is_wanted: Callable[[str], bool]) -> Iterator[Span]:
    """Find the wanted values in bracketed rows, of which the first names the columns."""
    rows = (
        [_trimmed(text, item.span()) for item in _ITEM.finditer(text, *row.span(1))]
        for row in _LIST.finditer(text)
    )
    wanted = [is_wanted(text[start:end]) for start, end in next(rows, [])]
    for row in rows:
        if len(row) == len(wanted):
            yield from (cell for cell in compress(row, wanted) if cell[0] < cell[1])


def cells_under(text: str, is_wanted: Callable[[str], bool]) -> Iterator[Span]:
    """Find the cells of each column whose heading `is_wanted`, in CSV, drawn or aligned tables."""
    text = text.replace("┃", "│")
    lines = (line for line in _LINE.finditer(text) if not _RULE.fullmatch(line[0]))
    headings: list[Span] = []
    columns: list[int] = []
    separator, done = None, 0
    for line in lines:
        is_adjacent, done = "\n\n" not in text[done : line.start()].replace("\r", ""), line.end()
        cells = _cells(line[0], separator) if columns and is_adjacent else []
        if found := _in_columns(cells, headings, columns, separator):
            for start, end in (_trimmed(line[0], cell) for cell in found):
                if start < end:
                    yield line.start() + start, line.start() + end
            continue
        separator = next((mark for mark in _LAYOUTS if mark in line[0]), None)
        headings = _cells(line[0], separator)
        columns = _wanted_columns(line[0], headings, separator, is_wanted)


def _cells(line: str, separator: str | None) -> list[Span]:
    if separator is None:
        return [cell.span() for cell in _ALIGNED.finditer(line)]
    cells = [cell.span(1) for cell in _LAYOUTS[separator].finditer(line)]
    return cells if line.endswith(separator) else cells[:-1]


def _wanted_columns(
    line: str, cells: list[Span], separator: str | None, is_wanted: Callable[[str], bool]
) -> list[int]:
    """A list of names in code or prose has a space after each comma, or ends in one."""
    if len(cells) < 2 or (separator in (",", ";") and f"{separator} " in f"{line} "):
        return []
    names = [line[slice(*_trimmed(line, cell))] for cell in cells]
    if sum(map(bool, names)) < 2 or not all(map(_HEADING.fullmatch, names)):
        return []
    return [column for column, name in enumerate(names) if name and is_wanted(name)]


def _in_columns(
    cells: list[Span], headings: list[Span], columns: list[int], separator: str | None
) -> list[Span]:
    """An aligned row may have an index or an empty cell, so there a cell goes by its place."""
    if len(cells) == len(headings):
        return [cells[column] for column in columns]
    if separator or len(cells) < 2:
        return []
    wanted = [headings[column] for column in columns]
    starts, ends = {start for start, _ in wanted}, {end for _, end in wanted}
    return [(start, end) for start, end in cells if start in starts or end in ends]


def _trimmed(line: str, cell: Span) -> Span:
    content = line[slice(*cell)]
    start = cell[1] - len(content.lstrip(_PADDING))
    return start, start + len(content.strip(_PADDING))
