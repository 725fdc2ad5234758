"""A team's own per-session table, read into Arrow with its names kept as text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from nirboard.board.cell_types import as_labels, as_numbers_or_times, as_times
from nirboard.errors import InputError
from nirboard.formats.containers import cells
from nirboard.formats.containers.forms import form_of, refusal, unpacked
from nirboard.formats.containers.packing import UNPACKING_FAULTS, size_of
from nirboard.formats.containers.text import open_utf8
from nirboard.formats.records import UNDECODABLE, squeezed, whole_characters
from nirboard.stats.sums.sessions import locate
from nirboard.words import few

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow.dataset as ds

_TAIL_BYTES: Final = 1024
_TOTAL: Final = re.compile(
    r"((grand )?totals?|sum|summe|gesamt|average|mean|合计|总计):?", re.IGNORECASE
)


def column_names(path: Path) -> list[str]:
    """Name the columns of a CSV file, or of a Parquet file or folder."""
    with _explained(path):
        path = _table_in(path, ["model"])
        if _is_parquet(path):
            return list(_dataset(path).schema.names)
        return _header(path, ["model"]).names


def read_file(
    path: Path, labels: Sequence[str], numbers: Sequence[str], time: str | None = None
) -> pa.Table:
    """Read the named columns of a CSV file, or of a Parquet file or folder.

    One of `numbers` may hold dates. Name it as `time` to have epochs read as times too.
    """
    wanted = list(dict.fromkeys([*labels, *numbers]))
    with _explained(path):
        path = _table_in(path, wanted)
        if _is_parquet(path):
            dataset = _dataset(path)
            names = dataset.schema.names
            maps = [field.name for field in dataset.schema if pa.types.is_map(field.type)]
            table = dataset.to_table(sorted({locate(name, names, maps)[0] for name in wanted}))
            return with_times(table, time)
        header = _header(path, wanted)
        places = {name: _place(name, header.names) for name in wanted}
        texts = _read_regular(path, header, places) or _read_by_row(path, header, places)
    if not texts.num_rows:
        raise InputError(f"{path} has no rows")
    columns = {name: as_labels(texts[name]) for name in labels}
    untyped = {name: texts[name] for name in numbers if name != time}
    columns |= as_numbers_or_times(untyped, header.delimiter)
    return with_times(pa.table(({time: texts[time]} if time else {}) | columns), time)


def from_pandas(
    frame: "pd.DataFrame", labels: Sequence[str], numbers: Sequence[str], time: str | None = None
) -> pa.Table:
    """Convert the named columns to Arrow, so that the others may hold anything."""
    names = [str(name) for name in frame.columns]
    maps = [name for n, name in enumerate(names) if _holds_maps(frame.iloc[:, n])]
    arrays = {}
    for wanted in (*labels, *numbers):
        name, key = locate(wanted, names, maps)
        column = frame.iloc[:, names.index(name)]
        if name in arrays:
            continue
        try:
            arrays[name] = pa.array(column) if key is None else _as_maps(column)
        except (pa.ArrowException, OverflowError, TypeError, ValueError):
            if wanted in numbers or key is not None:
                raise InputError(
                    f"column {name!r} mixes types or holds text; it must hold numbers or booleans"
                ) from None
            arrays[name] = pa.array(column.astype("string"))
    return with_times(pa.table(arrays), time)


def with_times(table: pa.Table, time: str | None) -> pa.Table:
    """Turn the column `time` into timestamps, where it holds text or epochs."""
    if time is None or time not in table.column_names:
        return table
    return table.set_column(table.column_names.index(time), time, as_times(time, table[time]))


def _holds_maps(column: "pd.Series[Any]") -> bool:
    """Whether its cells are dicts, or the lists of pairs that Arrow's maps become."""
    if column.dtype.kind != "O":
        return False
    given = (cell for cell in column if isinstance(cell, str | dict | list))
    return not isinstance(next(given, None), str)


def _as_maps(column: "pd.Series[Any]") -> pa.Array:
    gaps = column.isna()
    maps = [None if gap else dict(cell) for cell, gap in zip(column, gaps, strict=True)]
    kind = pa.array([value for cell in maps if cell for value in cell.values()]).type
    return pa.array(maps, pa.map_(pa.string(), pa.float64() if pa.types.is_null(kind) else kind))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    if not path.exists():
        raise InputError(f"{path}: no such file")
    try:
        yield
    except PermissionError:
        raise InputError(f"{path}: permission denied") from None
    except (OSError, pa.ArrowException):
        # Arrow's own message quotes the row that it stumbled on.
        raise InputError(f"{path} cannot be read; give a whole Parquet or CSV file") from None


def _table_in(path: Path, wanted: Sequence[str]) -> Path:
    """Of the sheets of a workbook or the files of an archive, the one with the most `wanted`."""

    def found(table: Path) -> int:
        header = cells.find_header(table, wanted)
        return len({*map(squeezed, header.names if header else ())} & {*map(squeezed, wanted)})

    if len(tables := unpacked(path)) == 1:
        return tables[0]
    most = max(map(found, tables))
    best, *others = (table for table in tables if found(table) == most)
    if others:
        names = few([table.stem for table in (best, *others)])
        raise InputError(f"{path} holds several such tables ({names}); save one of them as CSV")
    return best


def _is_parquet(path: Path) -> bool:
    form = "parquet" if path.is_dir() else form_of(path)
    if form == "packed":
        raise InputError(f"{path} is {refusal(path)}")
    return form == "parquet"


def _dataset(path: Path) -> "ds.Dataset":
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
    return dataset


def _header(path: Path, wanted: Sequence[str]) -> cells.Header:
    if header := cells.find_header(path, wanted):
        return header
    raise InputError(f"{path} has {cells.NO_HEADER}" if size_of(path) else f"{path} is empty")


def _place(name: str, names: list[str]) -> int:
    """Find a column by its name or, failing that, by the one heading that is spelt like it."""
    alike = [other for other in names if squeezed(other) == squeezed(name)]
    return names.index(alike[0] if len(alike) == 1 else locate(name, names, maps=())[0])


def _read_regular(path: Path, header: cells.Header, places: dict[str, int]) -> pa.Table | None:
    """Read with Arrow's fast parser, if each line below the header is plainly one session."""
    if header.is_padded:
        return None
    kept = sorted({f"{place}" for place in places.values()})
    with suppress(pa.ArrowInvalid, *UNPACKING_FAULTS), open_utf8(path) as stream:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(content := stream.read()),
            pyarrow.csv.ReadOptions(
                skip_rows=header.line, column_names=[f"{n}" for n in range(len(header.names))]
            ),
            pyarrow.csv.ParseOptions(delimiter=header.delimiter),
            pyarrow.csv.ConvertOptions(
                include_columns=kept, column_types=dict.fromkeys(kept, pa.string())
            ),
        )
        # Fewer rows than lines may mean that a stray quote has swallowed some.
        if table.num_rows != content.count(b"\n", 0, _end_of_rows(content)) + 1 - header.line:
            return None
        texts = {name: pc.utf8_trim_whitespace(table[f"{n}"]) for name, n in places.items()}
        first = next(iter(places))
        odd = {"", header.names[places[first]]}
        names = pc.unique(texts[first]).to_pylist()
        if not any(name.lstrip("\ufeff") in odd or _TOTAL.fullmatch(name) for name in names):
            return pa.table(texts)
    return None


def _end_of_rows(content: bytes) -> int:
    """Where the last row ends, before any empty lines."""
    tail = content[-_TAIL_BYTES:]
    return len(content) - len(tail) + len(tail.rstrip(b"\r\n"))


def _read_by_row(path: Path, header: cells.Header, places: dict[str, int]) -> pa.Table:
    """Read any table that a spreadsheet may have saved, leaving out a closing row of totals."""
    texts: dict[str, list[str]] = {name: [] for name in places}
    totals, rows = [], 0
    for rows, row in enumerate(cells.read_rows(path, header), 1):
        bare = [cell.strip() for cell in row.cells] + [""] * (len(header.names) - len(row.cells))
        used = "".join(bare[place] for place in places.values())
        if (
            fault := UNDECODABLE
            if whole_characters(used) != used
            else cells.shape_fault(row, header)
        ):
            raise InputError(f"{path} cannot be read at line {row.line}: {fault}")
        if _TOTAL.fullmatch(opening := next(filter(None, bare))):
            totals.append((rows, opening))
        for name, place in places.items():
            texts[name].append(bare[place])
    # A word that opens several rows is a name like any other.
    while totals and totals[-1][0] == rows:
        word = totals.pop()[1]
        if any(word == other for _, other in totals):
            break
        rows -= 1
    return pa.table({name: pa.array(column[:rows], pa.string()) for name, column in texts.items()})
