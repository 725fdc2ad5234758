import json

import pytest

import nirboard as api
from nirboard.errors import ConfigError, GateError, InputError
from tests import logs
from tests.command import nirboard

KEY = "a key that only these tests use"


@pytest.fixture(scope="module")
def ran(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    shadow = logs.session("shadow", "good", success=True, track="shadow")
    stray = {"kind": "feedback", "request_id": "of no session", "value": 1}
    source = logs.write(folder / "logs.jsonl", [*logs.trial(), *shadow, stray, "{torn"])
    project = api.Project(home=folder / "home", spark=spark)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NIRBOARD_KEY", KEY)
        return project, source, project.run(source, design="randomised", stratum="scenario")


def test_a_run_gives_the_rows_of_its_json_as_a_frame(ran):
    project, _, result = ran
    frame = result.board.to_pandas()
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    assert rows == json.loads((result.report.parent / "board.json").read_text())["rows"]
    assert project.table("boards").count() == len(rows)
    assert project.table("sessions").count() == project.table("tasks").count() == 241


def test_preview_and_estimate_give_the_same_board(ran, tmp_path, monkeypatch):
    project, source, result = ran
    monkeypatch.setenv("NIRBOARD_KEY", KEY)
    preview = api.preview(source, report=tmp_path / "page.html", design="randomised").to_dict()
    run = result.to_dict()
    assert preview.keys() == run.keys()
    own = {"run_id", "status", "report", "mlflow_run_id", "checks", "warnings", "changes"}
    assert {key for key in run if run[key] != preview[key]} <= own
    assert api.estimate(project.table("sessions"), design="randomised").rows == result.board.rows
    stored = project.table("sessions").toArrow().sort_by("session")
    table = api.sessions(source)
    assert stored.select(table.column_names).to_pylist() == table.to_pylist()


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("signals.yaml", "signals: {adoption: null}"),
        ("nirboard.yaml", "sessions: {gap_minutes: 5}"),
    ],
)
def test_a_command_that_only_reads_never_rescores_under_other_rules(ran, tmp_path, file, text):
    project = ran[0]
    (tmp_path / file).write_text(text)
    before = project.table("sessions").select("scoring").distinct().collect()
    for command in ("turns", "compare", "review"):
        refusal = nirboard(command, "--home", project.home, "--config", tmp_path, expect=2).err
        assert "--config" in refusal
        assert "nirboard signals" in refusal
    assert project.table("sessions").select("scoring").distinct().collect() == before


def test_a_failed_gate_raises_and_keeps_its_report(spark, tmp_path):
    source = logs.write(tmp_path / "logs.jsonl", ["{torn", "{cut"])
    with pytest.raises(GateError) as raised:
        api.Project(tmp_path / "home", spark=spark).run(source)
    assert raised.value.result.to_dict()["status"] == "failed"
    assert raised.value.result.report.is_file()


def test_mistakes_are_refused_before_anything_is_made(tmp_path):
    project = api.Project(tmp_path / "home")
    with pytest.raises(ConfigError, match="at least one"):
        project.run([])
    with pytest.raises(ConfigError, match="no argument strata"):
        project.leaderboard(strata=["scenario"])
    with pytest.raises(InputError, match="no table session; use"):
        project.table("session")
    assert not list(tmp_path.iterdir())
