"""Reads labels back from the sheet, or from the file that the page saves: both are the same CSV.

A cell may hold conversation text, so a problem names its row and column and quotes nothing.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from nirboard.errors import InputError
from nirboard.formats.containers.cells import find_header, read_rows
from nirboard.formats.containers.forms import form_of
from nirboard.review.sampling.sample import Sample, SampledTurn
from nirboard.review.sampling.sheet import ITEM, NONE, NOT_ASKED
from nirboard.review.tasks import DELIVERED, FAILED

_YES: Final = {"x", "×", "✓", "✔", "√", "1", "y", "yes", "true", "wahr", "vrai", "是"}
_NO: Final = {"0", "n", "no", "false", "falsch", "faux", "-", "否"}
_ZERO_DECIMALS = re.compile(r"(?<=^\d)[.,]0+$")


@dataclass(frozen=True)
class Answer:
    sample: str
    item: SampledTurn
    labels: list[str]
    ratings: dict[str, int]


@dataclass
class Answers:
    given: list[Answer] = field(default_factory=list)
    blank: int = 0
    problems: list[str] = field(default_factory=list)


def read_answers(path: Path, samples: Iterable[Sample]) -> Answers:
    """Every sound row is kept, whatever is wrong with its neighbours."""
    known = {item.name: (sample, item) for sample in samples for item in sample.items()}
    answers = Answers()
    rows_of: dict[str, list[tuple[int, Answer]]] = {}
    for number, row in _rows(path):
        try:
            if row[ITEM] not in known:
                raise ValueError("its item is in no sample of this home; restore it or give --home")
            answer = _answer(row, *known[row[ITEM]])
        except ValueError as problem:
            answers.problems.append(f"row {number}: {problem}")
            continue
        if answer:
            rows_of.setdefault(row[ITEM], []).append((number, answer))
        else:
            answers.blank += 1
    for rows in rows_of.values():
        if all(answer == rows[0][1] for _, answer in rows):
            answers.given.append(rows[0][1])
        else:
            numbers = " and ".join(str(number) for number, _ in rows)
            answers.problems.append(f"rows {numbers}: they label one item differently; keep one")
    return answers


def _answer(row: Mapping[str, str], sample: Sample, item: SampledTurn) -> Answer | None:
    if lost := [name for name in (NONE, *sample.labels) if name not in row]:
        raise InputError(f"the file has no column {lost[0]}; restore the header that it came with")
    marks = {name: _mark(name, row[name]) for name in sample.labels}
    labels = [name for name, mark in marks.items() if mark]
    none = _mark(NONE, row[NONE])
    asked = [name for name in sample.ratings if row.get(name, "") not in ("", NOT_ASKED)]
    if labels and none:
        raise ValueError(f"both {NONE} and {labels[0]} are marked; clear one")
    if item.case.draw == "task" and {DELIVERED, FAILED} <= set(labels):
        raise ValueError(f"both {DELIVERED} and {FAILED} are marked; clear one")
    if asked and not item.takes_ratings:
        raise ValueError(f"{asked[0]} is asked only on the last row of a whole session; move it")
    # Untouched checkboxes say "false" in every column, `none` included.
    all_denied = none is None and None not in marks.values()
    if labels or none or all_denied:
        return Answer(sample.name, item, labels, {name: _rating(name, row[name]) for name in asked})
    if asked:
        raise ValueError(f"it is rated but not labelled; mark a label, or {NONE}")
    return None


def _mark(column: str, cell: str) -> bool | None:
    if cell and cell not in _YES | _NO:
        raise ValueError(f"{column} holds no mark that is known; write x, or leave it empty")
    return cell in _YES if cell else None


def _rating(column: str, cell: str) -> int:
    if cell not in ("1", "2", "3", "4", "5"):
        raise ValueError(f"{column} takes a whole number from 1 to 5")
    return int(cell)


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Read the rows that hold something, numbered as a spreadsheet numbers them.

    Items and plain marks are ASCII, so a legacy code page spoils only what is not read.
    """
    if form_of(path) == "packed":
        raise InputError(f"{path} is a workbook; save the sheet as CSV and import that")
    header = find_header(path, (ITEM, NONE))
    names = [re.sub(r"[\s-]+", "_", name.casefold()) for name in header.names] if header else []
    if header is None or ITEM not in names:
        raise InputError(
            f"{path} has no column named {ITEM}; give the sheet that `review` wrote, or the file "
            "that the page's Save button downloads"
        )
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"{path}: column {names.index(twice[0]) + 1} has the name of another")
    for row in read_rows(path, header):
        if row.fault:
            raise InputError(f"{path}, line {row.line}: {row.fault}")
        cells = (_ZERO_DECIMALS.sub("", cell.strip().casefold()) for cell in row.cells)
        yield row.number, dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
