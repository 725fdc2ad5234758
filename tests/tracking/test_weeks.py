"""What weekly runs leave in MLflow, from boards of the real estimator."""

import json
import sqlite3
import tarfile
from contextlib import closing

import pytest
from mlflow import MlflowClient

from nirboard.erase.traces import Traces, users_named_in
from nirboard.erase.tracked import clean_tracked
from nirboard.privacy import DEMO_KEY
from nirboard.tracking.standings import key_of
from nirboard.tracking.store import Store, local_uri
from nirboard.tracking.ui import addresses
from tests.command import everything_under
from tests.quality.gates import TORN, covering
from tests.released.make import FOLDER
from tests.report.summaries import AWKWARD
from tests.tracking.runs import lines_of, runs_in
from tests.tracking.weeks import lead_rows, log_week

PERSONAL = "/logs/akimura77"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    return Store(local_uri(home), "nirboard", home / "mlartifacts")


@pytest.fixture(scope="module")
def weeks(store):
    home, models = store.artifacts.parent, {"a": (0.7, 200), AWKWARD[0]: (0.5, 200)}
    return [
        log_week(home, 0, models, days=7),
        log_week(home, 1, None, source=[PERSONAL]),
        log_week(home, 2, models | {"rare": (0.5, 8)}, days=28),
    ]


def data_of(store, result):
    return MlflowClient(store.uri).get_run(result.mlflow_run_id).data


def test_a_boards_run_has_the_decision_and_each_models_figures(store, weeks):
    data, rows = data_of(store, weeks[2]), lead_rows(weeks[2])
    assert data.params["Decision"] == weeks[2].board.decision.text
    assert data.metrics["NIR/a/success.nir_low"] == rows["a"].nir_low
    assert data.params[f"NIR {key_of(AWKWARD[0])}"].startswith(f"{rows[AWKWARD[0]].nir:+.1%} (")
    rare = rows["rare"]
    assert data.params["NIR rare"] == (
        f"no NIR, success {rare.raw:.1%} ({rare.value_low:.1%} to {rare.value_high:.1%}), unranked"
    )


def test_names_begin_with_the_week(store, weeks):
    days = [run.info.run_name[:10] for run in runs_in(store)]
    assert days == ["2026-09-20"] * 3 + ["2026-09-27"] + ["2026-10-04"] * 4


def test_a_longer_window_and_a_refused_week_do_not_break_a_line(store, weeks):
    first, last = (lead_rows(week)["a"].nir for week in weeks[::2])
    assert lines_of(store, "a") == [[(0, first), (14, last)]]


def test_a_refused_run_counts_what_its_quality_page_counts(store, weeks):
    data = data_of(store, weeks[1])
    assert "In batch 2, 100% of 4,987 records were not valid JSON" in data.params["Decision"]
    assert covering(batches=[2], rejected=TORN.rejected).account in data.tags["mlflow.note.content"]
    assert data.metrics["latest_read.records"] == data.metrics["latest_read.rejected"] == 4987


def test_erasure_reaches_a_sources_name_wherever_a_run_has_put_it(store, weeks):
    home = store.artifacts.parent
    assert "sources_digest" in data_of(store, weeks[1]).params
    assert PERSONAL in everything_under(store.artifacts)
    users = users_named_in([PERSONAL], DEMO_KEY, {DEMO_KEY.pseudonym("user", "akimura77")})
    traces = Traces.of([PERSONAL], users, lambda _: False)

    traces.clean_folder(home / "reports")
    clean_tracked(home, store, traces)

    assert "akimura77" not in everything_under(home)


def test_the_first_releases_store_takes_a_new_week_and_lists_it_first(tmp_path):
    with tarfile.open(FOLDER / "home-1.tar.xz") as archive:
        archive.extract("home/mlflow.db", tmp_path, filter="data")
    home = tmp_path / "home"
    store = Store(local_uri(home), "nirboard", home / "mlartifacts")
    with closing(sqlite3.connect(home / "mlflow.db")) as database, database:
        database.execute("UPDATE experiments SET artifact_location = ?", [store.artifacts.as_uri()])
    earlier = {run.info.run_id for suffix in ("", "-history") for run in runs_in(store, suffix)}
    assert addresses(store, 5000)["Boards by week"].endswith("compareRunsMode=TABLE")

    week = log_week(home, 0, {"a": (0.7, 40), "b": (0.5, 40)})

    client = MlflowClient(store.uri)
    experiment = client.get_experiment_by_name("nirboard")
    view = json.loads(
        json.loads(experiment.tags["mlflow.sharedViewState.nirboard-boards"])["state"]
    )
    order = [f"{view['orderByKey']} DESC"]
    new, old = client.search_runs([experiment.experiment_id], view["searchFilter"], order_by=order)
    assert (new.info.run_id, old.info.run_id in earlier) == (week.mlflow_run_id, True)
    assert {client.get_run(run_id).info.lifecycle_stage for run_id in earlier} == {"active"}


def test_the_addresses_open_on_runs_in_the_saved_views(store, weeks):
    boards, lines = addresses(store, 5000).values()
    assert boards.startswith("http://127.0.0.1:5000/#/experiments/1/runs?")
    assert boards.endswith("viewStateShareKey=nirboard-boards")
    assert lines.endswith("compareRunsMode=CHART&viewStateShareKey=nirboard-lines")


def test_names_that_mlflow_would_refuse_keep_keys_of_their_own():
    names = [*AWKWARD, "a:b", "a_b", "../a", "x" * 300, "x" * 301]
    assert len(set(map(key_of, names))) == len(names)
    assert key_of("org/llama-3.1") == "org/llama-3.1"
