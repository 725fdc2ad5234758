"""A team's own per-session table, read into Arrow with its names kept as text."""

import codecs
import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Final

import pyarrow as pa
import pyarrow.csv

from nirboard.errors import InputError
from nirboard.stats.sums.sessions import locate

if TYPE_CHECKING:
    import pandas as pd

_DELIMITERS: Final = ",;\t|"
_HEAD_BYTES: Final = 1 << 20


def read_file(path: Path, labels: Sequence[str], numbers: Sequence[str]) -> pa.Table:
    """Parquet (a file or a folder) is known by its content; anything else is taken for CSV."""
    if not path.exists():
        raise InputError(f"{path}: no such file")
    try:
        head = b"" if path.is_dir() else _head(path)
        if path.is_dir() or head.startswith(b"PAR1"):
            return _read_parquet(path, [*labels, *numbers])
        return _read_csv(path, head, labels, numbers)
    except PermissionError:
        raise InputError(f"{path}: permission denied") from None
    except (OSError, UnicodeError, csv.Error, pa.ArrowException):
        # Arrow's own message quotes the row that it stumbled on.
        raise InputError(
            f"{path} cannot be read; give a Parquet file, or a UTF-8 CSV file with a header and "
            "the same number of fields on every line"
        ) from None


def from_pandas(frame: "pd.DataFrame", labels: Sequence[str], numbers: Sequence[str]) -> pa.Table:
    """Converts only the named columns, so that the others may hold anything."""
    names = [str(name) for name in frame.columns]
    arrays = {}
    for name in (*labels, *numbers):
        column = frame.iloc[:, names.index(locate(name, names, maps=())[0])]
        try:
            arrays[name] = pa.array(column.astype("string") if name in labels else column)
        except (pa.ArrowException, OverflowError):
            raise InputError(
                f"column {name!r} mixes types or holds text; it must hold numbers or booleans"
            ) from None
    return pa.table(arrays)


def _head(path: Path) -> bytes:
    with pa.input_stream(path) as stream:
        return bytes(stream.read(_HEAD_BYTES))


def _read_parquet(path: Path, wanted: Sequence[str]) -> pa.Table:
    import pyarrow.dataset as ds

    if (path / "_delta_log").is_dir():
        raise InputError(
            f"{path} is a Delta table, whose folder also holds deleted rows; load it with Spark "
            "and pass the DataFrame to nirboard.estimate"
        )
    dataset = ds.dataset(path, format="parquet")
    if path.is_dir():
        # Partition values are names, so model=007 must not become 7.
        folders = {
            part for file in dataset.files for part in Path(file).relative_to(path).parts[:-1]
        }
        keys = sorted({folder.partition("=")[0] for folder in folders if "=" in folder})
        hive = ds.partitioning(pa.schema(dict.fromkeys(keys, pa.string())), flavor="hive")
        dataset = ds.dataset(path, format="parquet", partitioning=hive)
    maps = [field.name for field in dataset.schema if pa.types.is_map(field.type)]
    return dataset.to_table(
        sorted({locate(name, dataset.schema.names, maps)[0] for name in wanted})
    )


def _read_csv(path: Path, head: bytes, labels: Sequence[str], numbers: Sequence[str]) -> pa.Table:
    wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = codecs.getincrementaldecoder("utf-16" if wide else "utf-8-sig")().decode(head)
    if not text.strip():
        raise InputError(f"{path} is empty")
    headers = {mark: _first_row(text, mark) for mark in _DELIMITERS}
    wanted = list(dict.fromkeys([*labels, *numbers]))
    delimiter = max(headers, key=lambda d: (len(set(wanted) & set(headers[d])), len(headers[d])))
    for name in wanted:
        locate(name, headers[delimiter], maps=())
    if len(text.strip().splitlines()) == 1:
        raise InputError(f"{path} has no rows")

    def read(decimal_point: str) -> pa.Table:
        return pyarrow.csv.read_csv(
            path,
            pyarrow.csv.ReadOptions(encoding="utf-16" if wide else "utf8"),
            pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                include_columns=wanted,
                column_types=dict.fromkeys(labels, pa.string()),
                decimal_point=decimal_point,
            ),
        )

    table = read(".")
    # Spreadsheets separate with semicolons where the comma is the decimal point.
    if delimiter == ";" and any(pa.types.is_string(table[name].type) for name in numbers):
        return read(",")
    return table


def _first_row(text: str, delimiter: str) -> list[str]:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    return next(filter(None, rows))
