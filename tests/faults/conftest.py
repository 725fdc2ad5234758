from types import SimpleNamespace

import pytest
from chispa import assert_df_equality
from pyspark.sql import functions as F

from tests import logs
from tests.command import lake_of, nirboard

KEY = "one key for every lake in these tests"


def without_batches(rows):
    """A fault may change in which read an event came, and nothing else about it."""
    if "holders" in rows.columns:
        rows = rows.withColumn("holders", F.transform("holders", lambda h: h.dropFields("batch")))
    return rows.drop("batch").select(F.to_json(F.struct("*")))


@pytest.fixture(autouse=True)
def _one_key(_no_ambient_settings, monkeypatch):
    monkeypatch.setenv("NIRBOARD_KEY", KEY)


@pytest.fixture(scope="session")
def undisturbed(spark, tmp_path_factory):
    """Two weeks of logs, the second with a late rating, and a way to compare a lake with theirs."""
    folder = tmp_path_factory.mktemp("undisturbed")
    late = {"session_id": "poor-1", "kind": "outcome", "time": logs.at(days=7), "value": 1}
    first = logs.write(folder / "logs/1.jsonl", logs.trial()[:600])
    logs.write(folder / "logs/2.jsonl", [*logs.trial()[600:], late])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NIRBOARD_KEY", KEY)
        expected = nirboard("run", folder / "logs", "--home", folder / "home", "--json").json

    def assert_matches(home, result):
        assert (result["rows"], result["counts"]) == (expected["rows"], expected["counts"])
        for table in ("events", "signals", "sessions"):
            found, wanted = (
                without_batches(lake_of(spark, place).read(table))
                for place in (home, folder / "home")
            )
            assert_df_equality(found, wanted, ignore_row_order=True)

    def assert_only_whole_boards(home):
        lake = lake_of(spark, home)
        runs = {run["run_id"][:8] for run in lake.collect("runs")}
        reports = [folder for folder in home.glob("reports/*") if folder.is_dir()]
        assert {report.name[-8:] for report in reports} <= runs
        for report in reports:
            assert (report / "index.html").read_text().rstrip().endswith("</html>")
        if runs:
            sizes = lake.published("boards").groupBy("run_id").count().collect()
            assert [size["count"] for size in sizes] == [len(expected["rows"])] * len(runs)

    return SimpleNamespace(
        logs=folder / "logs",
        first_week=first,
        assert_matches=assert_matches,
        assert_only_whole_boards=assert_only_whole_boards,
    )
