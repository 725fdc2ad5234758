import csv
from dataclasses import asdict, replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from nirboard.report.exports import files_of, write_exports
from nirboard.report.markdown import render_markdown
from nirboard.words import percent
from tests.report.summaries import AWKWARD, Check, sessions_of, summary_of
from tests.report.surroundings import surrounded


@pytest.fixture(scope="module")
def summary():
    models = {name: (0.8 - place / 10, 200) for place, name in enumerate(AWKWARD)}
    return summary_of(sessions_of(models, ("x;=2+2", "<b>")), simulated=True)


@pytest.fixture(scope="module")
def folder(summary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    write_exports(summary, folder)
    return folder


def read_csv(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **dialect))


def rendered(summary):
    markdown = MarkdownIt().enable(["table", "strikethrough"])
    return BeautifulSoup(markdown.render(render_markdown(summary)), "html.parser")


def with_rows(summary, rows):
    return replace(summary, board=replace(summary.board, rows=rows, pairs=[]))


def test_the_files_are_those_that_the_page_links_to(summary, folder):
    assert {path.name for path in folder.iterdir()} == set(files_of(summary))


def test_parquet_holds_the_rows_exactly(summary, folder):
    run = {"verdict": summary.board.verdict, "simulated": True, "run_id": summary.run_id}
    table = pq.read_table(folder / "board.parquet")
    assert table.to_pylist() == [asdict(row) | run for row in summary.board.rows]
    assert table["anchored"].null_count == len(table)
    assert (table["anchored"].type, table["rank"].type) == (pa.float64(), pa.int64())


def test_csv_keeps_numbers_as_numbers_and_a_withheld_one_empty(summary, folder):
    header, *lines = read_csv(folder / "board.csv")
    cells = [line[header.index("nir")] for line in lines]
    assert [float(cell) if cell else None for cell in cells] == [r.nir for r in summary.board.rows]
    assert any(cell.startswith("-") for cell in cells)


@pytest.mark.parametrize("name", ["board.csv", "pairs.csv"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_no_cell_starts_a_formula(folder, name, separator):
    cells = [cell for line in read_csv(folder / name, delimiter=separator) for cell in line]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]
    assert "\u202e" not in "".join(cells)


@pytest.mark.parametrize("name", ["-2+3", "+1", "\t=1", " =1", "\r=1", "＝1", "-1"])
def test_a_name_that_looks_like_a_formula_gets_an_apostrophe(summary, tmp_path, name):
    write_exports(with_rows(summary, [replace(summary.board.rows[0], model=name)]), tmp_path)
    header, line = read_csv(tmp_path / "board.csv")
    assert line[header.index("model")].startswith("'")


def test_the_summary_has_the_board_and_its_caveats(summary):
    page, top = rendered(surrounded(summary)), summary.board.rows[0]
    cells = [cell.get_text() for cell in page.tbody.tr.select("td")]
    nir = [percent(x, signed=True) for x in (top.nir, top.nir_low, top.nir_high)]
    assert cells[:3] == [f"1 (1-{top.rank_worst})", top.model, "{} ({} to {})".format(*nir)]
    for words in ("Simulated data.", "not causal", "Shell errors rose", "roll back"):
        assert words in page.get_text()


def test_the_summary_puts_alerts_before_the_board_and_says_if_tracks_disagree(summary):
    text = render_markdown(surrounded(summary))
    assert text.index("Most of it is in the tool") < text.index("| Rank")
    assert "first on the benchmark, and last live" in text


def test_names_stay_text_in_the_summary(summary):
    page = rendered(surrounded(summary))
    names = {cell.get_text() for cell in page.select("td:nth-child(2)")}
    assert {AWKWARD[0], "=1+1", "a|b `c` 'd'", "a\\u202eb\\u0007"} <= names
    assert not page.select("script, b")
    assert {code.get_text()[:8] for code in page.select("code")} <= {"nirboard", "--design"}
    assert "@here" not in page.get_text()


@pytest.mark.parametrize(
    "name",
    ["# a", "- a", "1. a", "    a", "[a](b)", "_a_ *b* ~~c~~", "a\n# b", "&amp;", "a\\|b", "> a"],
)
def test_a_name_makes_no_markdown_of_its_own(summary, name):
    rows = [row for row in summary.board.rows if (row.metric, row.slice) == ("success", "all")]

    def page(model):
        return rendered(
            with_rows(summary, [replace(rows[0], model=model, rank_worst=1), *rows[1:]])
        )

    assert [tag.name for tag in page(name).find_all()] == [tag.name for tag in page("a").find_all()]
    shown = page(name).select_one("td:nth-child(2)").get_text().replace("\u200b", "")
    assert shown.split() == name.split()


def test_a_failed_gate_leaves_a_summary_and_no_table(summary, tmp_path):
    checks = [Check("reads", "Few records are rejected.", "critical", False, "40%")]
    write_exports(replace(summary, board=None, checks=checks), tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["summary.md"]
    assert "Few records are rejected. Found: 40%" in (tmp_path / "summary.md").read_text()


def test_a_board_with_no_rows_gives_tables_with_no_rows(summary, tmp_path):
    write_exports(replace(with_rows(summary, []), lead=[]), tmp_path)
    assert len(read_csv(tmp_path / "board.csv")) == 1
    assert pq.read_table(tmp_path / "board.parquet").num_rows == 0
