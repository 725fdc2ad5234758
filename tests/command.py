"""Runs the command line in this process, where it joins the shared Spark session."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

import pyarrow.parquet

from nirboard.cli import main
from nirboard.lake.tables import Lake


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def board(self, metric="success", slice_="all"):
        rows = self.json["rows"]
        return {
            row["model"]: row for row in rows if (row["metric"], row["slice"]) == (metric, slice_)
        }


def nirboard(*arguments, expect=0):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        code = main([str(argument) for argument in arguments])
    assert code == expect, err.getvalue()
    return Outcome(code, out.getvalue(), err.getvalue())


def lake_of(spark, home):
    return Lake(spark, f"file:{home / 'lake'}")


def everything_under(folder):
    """All the text in a folder, with Parquet files decompressed, old and orphaned ones too."""
    parts = []
    for path in folder.rglob("*"):
        parts.append(str(path.relative_to(folder)))
        if path.suffix == ".parquet":
            columns = pyarrow.parquet.ParquetFile(path).read().columns
            parts.extend(str(value) for column in columns for value in column.to_pylist() if value)
        if path.is_file():
            parts.append(path.read_bytes().decode(errors="ignore"))
    return "\n".join(parts)
