from dataclasses import fields

import pyarrow as pa
import pytest
import yaml

from nirboard.config import ConfigFiles
from nirboard.errors import ConfigError
from nirboard.signals.session import Session
from nirboard.stats import Metrics
from tests.stats.boards import block, make_board, rows, stack, statuses

SHIPPED = ConfigFiles().load(Metrics, "metrics.yaml")
RATE = {"title": "", "description": "", "family": "capability", "better": "higher", "unit": "rate"}
SHELL = {"commands_finished": 10, "commands_with_status": 10}
SCORE = {"title": "", "description": "", "family": "capability"}


@pytest.fixture
def load(tmp_path):
    def load(**changes):
        (tmp_path / "metrics.yaml").write_text(yaml.safe_dump(changes))
        return ConfigFiles.at(tmp_path).load(Metrics, "metrics.yaml")

    return load


def logged(model, **columns):
    """200 sessions whose logs hold nothing but `columns`."""
    return block(model, 200, **dict.fromkeys(SHIPPED.columns, 0) | columns)


def test_shipped_metrics_name_fields_of_a_session():
    assert set(SHIPPED.columns) <= {field.name for field in fields(Session)}
    assert next(iter(SHIPPED.metrics)) == "success"


def test_a_family_can_be_left_out():
    rest = SHIPPED.without_family("experience")
    assert {score.family for score in rest.scores.values()} == {"capability"}
    assert {metric.family for metric in rest.metrics.values()} == {"outcome", "capability", "cost"}
    assert "praised" not in rest.columns


@pytest.mark.parametrize(
    ("weights", "problem"),
    [
        ({"praise_rate": 1}, "mixes families"),
        ({"shel_errors": 1}, "not a metric"),
        ({"shell_error_rate": 0}, "a weight above 0"),
        ({"shell_error_rate": -1}, "greater than or equal to 0"),
    ],
)
def test_an_unsound_score_is_refused(load, weights, problem):
    with pytest.raises(ConfigError, match=problem):
        load(scores={"mine": SCORE | {"weights": weights}})


def test_only_rates_make_a_score(load):
    thrift = {"title": "", "description": "", "family": "cost", "weights": {"tokens": 1}}
    with pytest.raises(ConfigError, match="not a rate"):
        load(scores={"thrift": thrift})


def test_a_companion_must_exist(load):
    with pytest.raises(ConfigError, match="companion must name another capability metric"):
        load(metrics={"api_error_rate": {"companion": "missing"}})


def test_logs_that_hold_nothing_give_no_zeros():
    board = make_board(stack(logged("a", model_calls=1), logged("b", model_calls=1)), SHIPPED)
    assert len(board.rows) == 2 * (len(SHIPPED.metrics) + len(SHIPPED.scores))
    assert {(row.status, row.raw, row.value) for row in board.rows} == {("no_data", None, None)}
    assert all("log " in row.note.lower() for row in board.rows)
    assert not [row.note for row in board.rows if "has_" in row.note]


@pytest.mark.parametrize(("every", "status"), [(20, "unranked"), (25, "no_data")])
def test_success_needs_a_verdict_in_one_session_of_twenty(every, status):
    rated = [1] + [0] * (every - 1)
    verdicts = {"has_verdict": rated, "has_grade": rated, "has_witness": 1}
    board = make_board(stack(logged("a", **verdicts), logged("b", **verdicts)), SHIPPED)
    assert set(statuses(board, "success").values()) == {status}
    assert rows(board, "feedback_rate")["a"].value == pytest.approx(1 / every)


def test_a_model_whose_logs_lack_verdicts_does_not_come_last():
    judged = {"has_verdict": 1, "has_grade": 1, "success": [0, 1]}
    board = make_board(stack(logged("a", **judged), logged("b", **judged), logged("c")), SHIPPED)
    assert statuses(board, "success") == {"a": "ranked", "b": "ranked", "c": "no_data"}
    assert rows(board, "success")["a"].baseline == 0.5


def test_a_model_whose_logs_lack_exit_codes_does_not_come_first():
    table = stack(
        logged("a", shell_errors=[0, 2], **SHELL),
        logged("b", shell_errors=[0, 6], **SHELL),
        logged("c", commands_finished=10),
    )
    board = make_board(table, SHIPPED)
    for name in ("shell_error_rate", "reliability"):
        assert statuses(board, name) == {"a": "ranked", "b": "ranked", "c": "no_data"}
    a = rows(board, "reliability")["a"]
    assert (a.value, a.baseline) == pytest.approx((0.9, 0.8))
    assert "uses shell_error_rate only" in a.note


def test_a_score_averages_rates_turned_the_right_way():
    rates = {
        "up": RATE | {"numerator": "up"},
        "down": RATE | {"numerator": "down", "better": "lower"},
    }
    score = SCORE | {"weights": {"up": 1, "down": 1}}
    table = stack(
        block("a", 200, up=[1, 0], down=[1, 0, 0, 0]), block("b", 200, up=[1, 0, 0, 0], down=[0, 1])
    )
    board = make_board(table, Metrics.model_validate({"metrics": rates, "scores": {"s": score}}))
    a, b = rows(board, "s").values()
    assert (a.raw, a.value, b.value, a.nir) == pytest.approx((0.625, 0.625, 0.375, 0.25))


def test_every_models_score_has_the_same_parts():
    table = stack(
        logged("a", model_calls=10, api_errors=[0, 2], shell_errors=5, **SHELL),
        logged("b", model_calls=10, api_errors=[0, 4], **SHELL),
        logged("c", model_calls=10),
    )
    found = rows(make_board(table, SHIPPED), "reliability")
    assert {model: row.value for model, row in found.items()} == pytest.approx(
        {"a": 0.9, "b": 0.8, "c": 1}
    )
    assert "uses api_error_rate only" in found["a"].note


def test_a_conditional_metric_is_labelled_and_a_score_takes_its_companion():
    recovery = {"numerator": "recovered", "denominator": "failed", "companion": "stuck"}
    metrics = Metrics.model_validate(
        {
            "metrics": {
                "recovery": RATE | recovery,
                "stuck": RATE | {"numerator": "stuck", "better": "lower"},
            },
            "scores": {
                "grit": {
                    "title": "",
                    "description": "",
                    "family": "capability",
                    "weights": {"recovery": 1},
                }
            },
        }
    )
    table = stack(
        block("a", 200, failed=[1, 0, 0, 0], recovered=0, stuck=[1, 0, 0, 0]),
        block("b", 200, failed=1, recovered=[0, 1], stuck=[1, 0]),
    )
    board = make_board(table, metrics)
    assert list(rows(board, "recovery")) == ["b", "a"]
    assert "conditional" in rows(board, "recovery")["b"].note
    assert [(m, row.value) for m, row in rows(board, "grit").items()] == [("a", 0.75), ("b", 0.5)]


def test_a_signal_that_is_absent_counts_as_zero():
    counts = pa.array([{"praise": 3}, {"other": 1}, {}, None], pa.map_(pa.string(), pa.int64()))
    table = block("a", 4).append_column("signal_counts", counts)
    board = make_board(table, ["signal_counts.praise", "signal_counts.never"])
    assert [row.raw for row in board.rows] == [0.75, 0]


@pytest.mark.parametrize("metric", ["shell_error_rate", "hazard_rate"])
def test_a_model_whose_commands_were_not_understood_has_no_clean_record(metric):
    read = SHELL | {"commands": 100}
    sessions = stack(logged("a", **read, unread_commands=1), logged("b", **read, unread_commands=9))
    board = make_board(sessions, SHIPPED)
    found = {row.model: row for row in board.rows if row.metric == metric}
    assert (found["a"].raw, found["b"].raw, found["b"].status) == (0, None, "no_data")
    assert "could not be read" in found["b"].note
