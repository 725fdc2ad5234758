import csv
import io

import pytest

from nirboard.errors import InputError
from nirboard.review.sampling.answers import read_answers
from nirboard.review.sampling.sheet import render_sheet
from tests.review.samples import sample, turn

SAMPLE = sample((0.5, 1, 2), (0.5, 3), (None, 4))
TURNS = {n: turn(n, 'It said "café";\nthen 出错了, twice') for n in range(1, 5)}
FILLED = [{"complaint": "x", "correction": "x"}, {"none": "x", "satisfaction": "4"}, {}, {}]
EXPECTED = {1: (["complaint", "correction"], {}), 2: ([], {"satisfaction": 4})}


def table(filled=FILLED):
    rows = list(csv.DictReader(io.StringIO(render_sheet(SAMPLE, TURNS)[1:], newline="")))
    return [list(rows[0]), *(list((r | f).values()) for r, f in zip(rows, filled, strict=True))]


def saved(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding, errors="replace")


def swapped(**cells):
    return [[cells.get(cell or "empty", cell) for cell in row] for row in table()]


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "labels.csv").write_bytes(content)
        return read_answers(tmp_path / "labels.csv", [SAMPLE])

    return read


def said(answers):
    return {answer.item.event: (answer.labels, answer.ratings) for answer in answers.given}


AS_SAVED = {
    "utf-8 with a mark": saved(table(), "utf-8-sig"),
    "windows, semicolons": saved(table(), "cp1252", delimiter=";"),
    "chinese windows": saved(table(), "gbk"),
    "unicode text": saved(table(), "utf-16", delimiter="\t"),
    "old mac": saved(table(), lineterminator="\r", quoting=csv.QUOTE_ALL),
    "title and blank rows": saved([["Week 12"], [], *table(), [""] * 5]),
    "sorted, columns moved": saved([row[::-1] for row in (table()[0], *table()[:0:-1])]),
    "text columns deleted": saved([row[:1] + row[5:] for row in table()]),
    "notes added": saved([[*table()[0], "Notes", "", ""], *([*r, "hm"] for r in table()[1:])]),
    "headings retyped": saved([[h.replace("_", " ").title() for h in table()[0]], *table()[1:]]),
    "two sheets joined": saved(table() + table()[:3]),
    "capitals and spaces": saved(swapped(x=" X ")),
    "pandas": saved(swapped(x="1.0", **{"4": "4.0"})),
    "checkboxes": saved(
        [
            [*r[:5], *({"x": "TRUE", "": "FALSE"}.get(c, c) for c in r[5:12]), *r[12:]]
            for r in table()
        ]
    ),
}


@pytest.mark.parametrize("content", AS_SAVED.values(), ids=AS_SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(read, content):
    answers = read(content)
    assert (said(answers), answers.blank, answers.problems) == (EXPECTED, 2, [])


def test_zeros_in_every_label_say_that_none_applies(read):
    answers = read(saved(table([dict.fromkeys(SAMPLE.labels, "0"), {"praise": "0"}, {}, {}])))
    assert said(answers) == {1: ([], {})}


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        ({"praise": "my secret plan"}, "praise holds no mark"),
        ({"praise": "x", "none": "x"}, "both none and praise"),
        ({"none": "x", "steerability": "4.5"}, "steerability takes a whole number"),
        ({"steerability": "4"}, "rated but not labelled"),
        ({"item": "my secret plan", "none": "x"}, "in no sample"),
    ],
)
def test_a_bad_row_is_named_without_quoting_it_and_the_others_are_kept(read, cells, problem):
    answers = read(saved(table([*FILLED[:2], cells, {}])))
    [named] = answers.problems
    assert named.startswith("row 4: ")
    assert problem in named
    assert "secret" not in named
    assert said(answers) == EXPECTED


def test_a_rating_on_the_wrong_row_is_not_dropped_silently(read):
    answers = read(saved(table([{"none": "x", "satisfaction": "3"}, {}, {}, {}])))
    assert "row 2: satisfaction is asked only on the last row" in answers.problems[0]


def test_rows_that_disagree_about_an_item_are_both_refused(read):
    answers = read(saved([*table(), table([{"praise": "x"}, {}, {}, {}])[1]]))
    assert list(said(answers)) == [2]
    assert answers.problems[0].startswith("rows 2 and 6")


def test_a_stray_quotation_mark_does_not_swallow_the_rows_after_it(read):
    rows = saved([row[:1] + row[5:] + [""] for row in table()]).splitlines()
    rows[1] += b'"a note'
    with pytest.raises(InputError, match="quotation"):
        read(b"\n".join(rows))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no column named item"),
        (b"<!doctype html>\n<html>", "Save button"),
        (b"PK\x03\x04rest", "save the sheet as CSV"),
        (saved([row[:8] for row in table()]), "no column adoption"),
        (saved([[*row, row[6]] for row in table()]), "has the name of another"),
    ],
)
def test_a_file_that_cannot_be_read_says_what_to_do(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
