"""The board as CSV, Parquet and Markdown."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final

import pyarrow as pa
import pyarrow.parquet as pq

from nirboard.report.markdown import render_markdown
from nirboard.report.summary import RunSummary
from nirboard.schemas import arrow_batch, arrow_schema
from nirboard.stats import Pair, Row
from nirboard.words import visible

_TABLES: Final = {
    "board.csv": "Every row of every board, safe to open in a spreadsheet",
    "board.parquet": "The same rows, with their types and exact names",
    "pairs.csv": "Every test between two models",
}
_SUMMARY: Final = {"summary.md": "The findings, for chat or a pull request"}

# A spreadsheet set to another locale starts a cell after a semicolon, quoted or not.
_FORMULA: Final = re.compile(r"(^|;)(?=[\s\"]*[=+\-@＝＋－＠])")


def files_of(summary: RunSummary) -> dict[str, str]:
    """What `write_exports` writes, by name. A failed run has no tables to mistake for a board."""
    return (_TABLES if summary.board else {}) | _SUMMARY


def write_exports(summary: RunSummary, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "summary.md").write_text(render_markdown(summary), encoding="utf-8")
    if board := summary.board:
        # A table travels without the page, so each row carries the run's caveats.
        run = {"verdict": board.verdict, "simulated": summary.simulated, "run_id": summary.run_id}
        rows = _table(board.rows, Row, run)
        pq.write_table(rows, folder / "board.parquet")
        _write_csv(rows, folder / "board.csv")
        _write_csv(_table(board.pairs, Pair, run), folder / "pairs.csv")


def _table(records: Sequence[object], kind: type[Row | Pair], run: dict[str, Any]) -> pa.Table:
    table = pa.table(arrow_batch(records, arrow_schema(kind)))
    for name, value in run.items():
        table = table.append_column(name, pa.repeat(value, len(records)))
    return table


def _write_csv(table: pa.Table, path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # the mark is for Excel
        writer = csv.writer(file)
        writer.writerow(table.column_names)
        writer.writerows(map(_cell, row.values()) for row in table.to_pylist())


def _cell(value: object) -> object:
    """Only text can start a formula: a negative number stays a number."""
    return _FORMULA.sub(r"\1'", visible(value)) if isinstance(value, str) else value
