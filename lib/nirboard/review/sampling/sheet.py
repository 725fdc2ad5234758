"""Writes a sample as a CSV file in which a spreadsheet finds no formula, number or date."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Final

from nirboard.review.sampling.sample import Sample
from nirboard.review.tasks import ReviewTask
from nirboard.review.turns import ReviewTurn

if TYPE_CHECKING:
    from nirboard.review.sampling.answers import Answer

ITEM: Final = "item"
NONE: Final = "none"
NOT_ASKED: Final = "n/a"

# A spreadsheet that expects another separator starts a cell after any of these, quoted or not.
_FORMULA = re.compile(r"([,;\t\r\n][ \"]*+)(?=[=+\-@＝＋－＠])")
_CELL_LIMIT = 32_000


def render_sheet(sample: Sample, turns: Mapping[int, ReviewTurn]) -> str:
    """Write one row for each turn, with an empty column for each label and rating."""
    sheet = io.StringIO()
    sheet.write("\N{BYTE ORDER MARK}")  # or Excel misreads all but ASCII
    rows = csv.writer(sheet)
    rows.writerow([ITEM, "case", "request", "reply", "turn", NONE, *sample.labels, *sample.ratings])
    for item in sample.items():
        turn = turns[item.event]
        said = [("Person", turn.request), ("Agent", turn.reply), ("Person", turn.text)]
        marks = [""] * (1 + len(sample.labels))
        ratings = ["" if item.takes_ratings else NOT_ASKED] * len(sample.ratings)
        rows.writerow([item.name, item.case_number, *(_cell(*s) for s in said), *marks, *ratings])
    return sheet.getvalue()


def render_answers(sample: Sample, answers: Iterable["Answer"]) -> str:
    """Write answers as a sheet that can be imported, and that holds no text of the logs."""
    sheet = io.StringIO()
    rows = csv.writer(sheet)
    rows.writerow([ITEM, NONE, *sample.labels, *sample.ratings])
    for answer in answers:
        marks = [not answer.labels, *(label in answer.labels for label in sample.labels)]
        ratings = [answer.ratings.get(name) for name in sample.ratings]
        rows.writerow([answer.item.name, *("x" if mark else "" for mark in marks), *ratings])
    return sheet.getvalue()


def render_task_sheet(sample: Sample, tasks: Mapping[int, ReviewTask]) -> str:
    """Write one row for each task, with an empty column for each label."""
    sheet = io.StringIO()
    sheet.write("\N{BYTE ORDER MARK}")
    rows = csv.writer(sheet)
    rows.writerow([ITEM, "task", NONE, *sample.labels])
    for item in sample.items():
        said = "\n\n".join(_cell(*message) for message in tasks[item.event].messages)
        rows.writerow([item.name, said[:_CELL_LIMIT], *[""] * (1 + len(sample.labels))])
    return sheet.getvalue()


def _cell(speaker: str, text: str) -> str:
    """Starting with a word is what keeps the cell as text."""
    return _FORMULA.sub(r"\1'", f"{speaker}: {text}".replace("\0", ""))[:_CELL_LIMIT]
