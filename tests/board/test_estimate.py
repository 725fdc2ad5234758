import gzip
import subprocess
import sys
from datetime import UTC, datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import pytest

import nirboard
from nirboard.errors import ConfigError, InputError
from nirboard.experiment import Experiment, create
from tests.command import nirboard as command
from tests.stats.boards import block, make_board, mixed_traffic, stack, study

TRAFFIC = mixed_traffic(sessions=2000)
CSV = "model,success,cost\n007,true,0.5\n007,false,1.5\n1e3,TRUE,2\nNA,False,3\n"


def raw(board):
    return {row.model: row.raw for row in board.rows}


def test_every_kind_of_table_gives_the_same_board(tmp_path):
    pyarrow.csv.write_csv(TRAFFIC, tmp_path / "t.csv")
    pyarrow.parquet.write_table(TRAFFIC, tmp_path / "t.pq")
    pyarrow.parquet.write_to_dataset(TRAFFIC, tmp_path / "parts", partition_cols=["model"])
    pandas = TRAFFIC.to_pandas().astype({"model": "category", "commands": "Int64"})
    metrics = ["success", "error_rate=errors/commands:lower"]
    common = {"strata": ("scenario",), "probability": "probability", "mass": "mass"}
    options = {"study": study(comparisons={"metrics": ["success", "error_rate"]})}
    expected = make_board(TRAFFIC, metrics, user="user", options=options, **common)

    files = (str(tmp_path / "t.csv"), tmp_path / "t.pq", tmp_path / "parts")
    for source in (TRAFFIC, TRAFFIC.to_batches()[0], pandas.assign(other=object()), *files):
        assert nirboard.estimate(source, metrics, cluster="user", **common) == expected


@pytest.mark.parametrize(
    "content",
    [
        CSV.encode(),
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace(",", ";").encode(),
        CSV.replace(",", ";").replace(".", ",").encode(),
        CSV.replace(",", "\t").encode(),
        CSV.replace(",", "\t").encode("utf-16"),
    ],
    ids=["plain", "bom and crlf", "semicolons", "decimal commas", "tabs", "utf-16"],
)
def test_csv_dialects_are_read_and_names_stay_text(tmp_path, content):
    (path := tmp_path / "t.csv").write_bytes(content)
    assert raw(nirboard.estimate(path, ["success"])) == {"007": 0.5, "1e3": 1, "NA": 0}
    assert raw(nirboard.estimate(path, ["cost"])) == {"007": 1, "1e3": 2, "NA": 3}


def test_the_allocation_file_gives_the_shares(tmp_path):
    table = stack(*(block(name, 1000, days=(0, 9)) for name in ("openai/a", "b")))
    long_ago, config = datetime(1900, 1, 1, tzinfo=UTC), tmp_path / "config.yaml"

    def verdict(share, **options):
        first = Experiment.begin({"openai/a": share, "b": 1 - share}, at=long_ago)
        create(file := tmp_path / f"{share}.json", first)
        config.write_text(f"routing: {{file: {file}}}")
        options |= {"design": "randomised", "time": "time", "config": config}
        return nirboard.estimate(table, "success", **options).verdict

    assert (verdict(0.5), verdict(0.8)) == ("randomised", "descriptive")
    assert verdict(0.9, shares={"openai/a": 0.5, "b": 0.5}) == "randomised"


def test_a_compressed_csv_is_read(tmp_path):
    (path := tmp_path / "t.csv.gz").write_bytes(gzip.compress(CSV.encode()))
    assert nirboard.estimate(path, ["cost"]).sessions == 4


def test_partition_names_stay_text(tmp_path):
    pyarrow.parquet.write_to_dataset(block("007", 4), tmp_path, partition_cols=["model"])
    assert raw(nirboard.estimate(tmp_path, ["success"])) == {"007": 0.5}


def test_a_column_spelt_like_a_shipped_metric_is_suggested():
    with pytest.raises(InputError, match="did you mean 'Success'"):
        nirboard.estimate(pd.DataFrame({"model": ["a"], "Success": [1]}), "success")


def test_decimals_are_numbers():
    table = pd.DataFrame({"model": [1, 1], "cost": [Decimal("0.25"), Decimal("0.75")]})
    assert raw(nirboard.estimate(table, "cost")) == {"1": 0.5}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "is empty"),
        (b"model,y\n", "no rows"),
        (b"model,y", "no rows"),
        (b"model,yy\na,1\n", "did you mean 'yy'"),
        (b"model,y,y\na,1,2\n", "several columns"),
        (b"model,y\na,1\nb,secret\n", "holds text"),
        (b"model,y\na,1\nb,\n", "null or NaN in 1 of 2 rows"),
        (b"model,y\na,1\nb,NaN\n", "null or NaN in 1 of 2 rows"),
        (b"model,y\na,1\nb,inf\n", "infinity"),
        (b"model,y\na,1\nb,1e16\n", "too large"),
        (b"model,y\na,1\n,1\n", "'model' is empty in 1 of the rows"),
        (b"model,y\na,1\nb,1,secret\n", "cannot be read"),
        (b"model,y\n\x81,1\n", "cannot be read"),
        (b"PAR1 secret", "cannot be read"),
    ],
)
def test_a_bad_file_is_explained_without_quoting_it(tmp_path, content, problem):
    (path := tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(InputError, match=problem) as error:
        nirboard.estimate(path, ["y"])
    assert "secret" not in str(error.value).replace(str(path), "")


@pytest.mark.parametrize(
    ("x", "arguments", "problem"),
    [
        ([0.5, 0], {"probability": "x"}, "above 0 and at most 1"),
        ([0.5, 50], {"probability": "x"}, "above 0 and at most 1"),
        ([0.5, float("nan")], {"probability": "x"}, "above 0 and at most 1"),
        ([0.5, 1e-20], {"probability": "x"}, "too close to 0"),
        ([1, -1], {"mass": "x"}, "weight of 0 or more"),
        ([1, None], {"mass": "x"}, "weight of 0 or more"),
        ([0, 0], {"mass": "x"}, "weight of 0 or more"),
        ([1, float("nan")], {"metrics": ["x"]}, "NaN or infinity"),
        ([1, -1], {"metrics": ["y/x"]}, "no denominator"),
        ([[1], [2]], {"cluster": "x"}, "must hold names"),
        ([1, 1], {"model": "modle"}, "did you mean 'model'"),
    ],
)
def test_a_bad_column_is_explained(x, arguments, problem):
    table = pa.table({"model": ["a", "b"], "y": [1, 0], "x": x})
    with pytest.raises(InputError, match=problem):
        nirboard.estimate(table, **{"metrics": ["y"]} | arguments)


def test_a_source_that_is_no_table_is_explained(tmp_path):
    (tmp_path / "_delta_log").mkdir()
    for source, problem in [
        (tmp_path / "missing.csv", "no such file"),
        (tmp_path, "Delta table"),
        ([{"model": "a"}], "cannot read a list"),
        (pd.DataFrame({"model": [], "y": []}), "no rows"),
        (pd.DataFrame({"model": ["a", "b"], "y": [1, "x"]}), "mixes types"),
    ]:
        with pytest.raises(InputError, match=problem):
            nirboard.estimate(source, ["y"])


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"metrics": []}, "at least one metric"),
        ({"metrics": ["a/b/c"]}, "cannot read the metric"),
        ({"metrics": ["cost:lowest"]}, "cannot read the metric"),
        ({"metrics": ["a=cost", "a=success"]}, "two metrics"),
        ({"strata": ["region", "region"]}, "twice"),
        ({"design": "random"}, "randomised"),
        ({"replicates": 5}, "replicates"),
        ({"seed": -1}, "seed"),
    ],
)
def test_a_bad_argument_is_explained(arguments, problem):
    with pytest.raises(ConfigError, match=problem):
        nirboard.estimate(TRAFFIC, **{"metrics": ["success"]} | arguments)


def test_arguments_win_over_the_configuration(tmp_path):
    (config := tmp_path / "own.yaml").write_text("statistics: {min_sessions: 50, seed: 1}")
    table = stack(block("a", 60), block("b", 60, rate=0.3))
    board = nirboard.estimate(table, ["success"], config=config, seed=2, replicates=200)
    assert board == make_board(table, settings={"min_sessions": 50, "seed": 2, "replicates": 200})
    assert [row.rank for row in board.rows] == [1, 2]


def test_nothing_heavy_is_imported_before_it_is_needed(tmp_path):
    pyarrow.csv.write_csv(TRAFFIC, path := tmp_path / "t.csv")
    script = """
import sys, nirboard
heavy = {"numpy", "pyspark", "scipy", "mlflow"}
print(*heavy & set(sys.modules), "|")
nirboard.estimate(sys.argv[1], ["success"])
print(*heavy & set(sys.modules), nirboard.__version__.count("."))
"""
    output = subprocess.check_output([sys.executable, "-c", script, path], text=True)
    assert output.split() == ["|", "numpy", "2"]


def test_the_command_takes_a_design_from_its_flags(tmp_path):
    table = tmp_path / "t.csv"
    pyarrow.csv.write_csv(TRAFFIC, table)
    flags = "--metric success --cluster user --time time --covariate cost --by region --json"
    logged = "--design randomised --probability probability --stratum scenario"
    sound = command("estimate", table, *flags.split(), *logged.split()).json
    assert sound["verdict"] == "randomised"
    assert {"region=east", "scenario=chat"} <= {row["slice"] for row in sound["rows"]}
    assert {"start time", "cost"} <= {entry["covariate"] for entry in sound["balance"]}
    planned = command("estimate", table, *flags.split(), "--shares", "a=.3,b=.3,c=.3,d=.1").json
    assert "d has none" in planned["reasons"][0]
    assert (
        "model-a=0.9" in command("estimate", table, *flags.split(), "--shares", "a", expect=2).err
    )


@pytest.mark.parametrize(
    ("runs", "verdict"), [((4, 4), "randomised"), ((2, 6), "descriptive")], ids=["even", "uneven"]
)
def test_a_cluster_that_is_taken_for_the_task_must_look_like_one(runs, verdict):
    def users(first, second):
        return [user for user in range(100) for _ in range(second if user % 2 else first)]

    table = stack(block("a", 400, u=users(*runs)), block("b", 400, u=users(*runs[::-1])))
    board = nirboard.estimate(table, ["success"], cluster="u", design="paired")
    assert board.verdict == verdict
    assert "'u' was taken for the task" in board.notes[0]


def test_a_steady_ratio_of_repeats_is_still_paired():
    table = stack(block("a", 450, task=range(150)), block("b", 150, task=range(150)))
    board = nirboard.estimate(table, ["success"], cluster="task", design="paired")
    assert board.verdict == "randomised"
