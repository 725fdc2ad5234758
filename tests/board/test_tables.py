"""However a table of sessions is saved or held, `estimate` sees the same values."""

import gzip
from datetime import UTC, datetime

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import nirboard
from nirboard.board.tables import column_names, from_pandas, read_file
from nirboard.errors import InputError

CLEAN = """model,started,tokens,cost
café,2026-03-02 12:00,1200,0.5
b,2026-03-14 08:30,800,1.125
"""
VALUES = {
    "model": ["café", "b"],
    "started": [datetime(2026, 3, 2, 12, tzinfo=UTC), datetime(2026, 3, 14, 8, 30, tzinfo=UTC)],
    "tokens": [1200, 800],
    "cost": [0.5, 1.125],
}
SAVED = {
    "clean": CLEAN,
    "titles": "Weekly report,,,\n\n" + CLEAN,
    "sep-line": "sep=;\n" + CLEAN.replace(",", ";"),
    "european": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands": CLEAN.replace("1200", '"1,200"').replace("0.5", "$0.50"),
    "blank-rows": CLEAN.replace("\nb", "\n\n,,,\nb"),
    "padded": CLEAN.replace(",", ", ").replace("\nb", "\n b "),
    "headings": CLEAN.replace("model", " Model "),
    "header-again": CLEAN.replace("\nb", "\nmodel,started,tokens,cost\nb"),
    "total": CLEAN + "Total,,2000,1.625\n",
    "day-first": CLEAN.replace("2026-03-02", "02/03/2026").replace("2026-03-14", "14/03/2026"),
    "decomposed": CLEAN.replace("é", "e\u0301"),
    "fenced": f"```csv\n{CLEAN}```\n",
    "old-mac": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode("utf-8-sig")),
}


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        (path := tmp_path / "t.csv").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return path

    return saved


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(saved, form):
    path = saved(SAVED[form])
    assert read_file(path, ["model"], ["started", "tokens", "cost"]).to_pydict() == VALUES
    assert [name.lower() for name in column_names(path)] == list(VALUES)


@pytest.mark.parametrize("time", ["1772452800", "1772452800000", "46083.5", "2 March 2026 12:00"])
def test_the_time_column_may_hold_epochs(saved, time):
    table = read_file(saved(f"model,at\na,{time}\n"), ["model"], ["at"], time="at")
    assert table["at"].to_pylist() == VALUES["started"][:1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("model;x\na;1.234\nb;800\n", "decimals or thousands"),
        ("model,x\na,01/02/2024\n", "day/month or month/day"),
        ("model,x\na,2024-01-02 10:00 IST\n", "zone"),
        ('model,x,note\na,1,"open\nb,2,shut\n', "line 2: a quoted cell is not closed"),
        ("model,x\n通义千问模型,1\n".encode("gbk"), "line 2: .* UTF-8"),
        (gzip.compress(b"model,x\n" + b"a,1\n" * 99)[:-6], "cut short"),
    ],
    ids=["number", "date", "zone", "quote", "gbk", "gzip"],
)
def test_what_cannot_be_settled_names_its_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_file(saved(content), ["model"], ["x"])


def test_a_heading_may_hold_another_delimiter(saved):
    assert column_names(saved("model,x,in;out\na,1,2\n")) == ["model", "x", "in;out"]


def test_a_name_that_reads_like_a_total_is_kept(saved):
    assert len(read_file(saved("kind,x\nsum,1\nchat,1\nsum,0\n"), ["kind"], ["x"])) == 3


def test_pandas_arrow_and_parquet_give_one_board(tmp_path):
    rows = range(240)
    table = pa.table({
        "model": ["ab"[n % 2] for n in rows],
        "user": [10**15 + n // 3 if n else None for n in rows],
        "paid": [n % 5 < 2 for n in rows],
        "success": [n % 7 < 3 + n % 2 for n in rows],
        "at": pa.array([1772452800 + 3600 * n for n in rows], pa.timestamp("s", "Asia/Tokyo")),
        "attributes": pa.array(
            [{"tier": "xy"[n % 3 == 0]} for n in rows], pa.map_(pa.string(), pa.string())
        ),
        "counts": pa.array(
            [{"retry": 2} if n % 11 < 3 else {} for n in rows], pa.map_(pa.string(), pa.int32())
        ),
    })  # fmt: skip
    pq.write_table(table, tmp_path / "t.parquet")

    def board(source):
        metrics, strata = ["success", "counts.retry"], ["paid", "attributes.tier"]
        return nirboard.estimate(source, metrics, cluster="user", strata=strata, time="at")

    expected = board(table)
    for source in (
        tmp_path / "t.parquet",
        table.to_pandas(),
        table.to_pandas(maps_as_pydicts="strict").astype({"model": "category", "paid": "boolean"}),
        table.to_pandas(types_mapper=pd.ArrowDtype),
    ):
        assert board(source) == expected


def test_names_of_mixed_types_are_text():
    table = from_pandas(pd.DataFrame({"user": [7, "kim", None]}), ["user"], [])
    assert table["user"].to_pylist() == ["7", "kim", None]
