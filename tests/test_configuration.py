import json

import pytest

from nirboard.configuration import Configuration
from nirboard.errors import ConfigError


def load(tmp_path, text, **flags):
    (tmp_path / "team.yaml").write_text(text)
    return Configuration.load(tmp_path / "team.yaml", **flags)


def test_a_table_has_its_own_settings_and_both_filters_apply(tmp_path):
    text = "source: {order: offset}\nsources: {kafka.bronze: {payload: value, where: a OR b}}"
    config = load(tmp_path, text, where="day = 3")
    own, other = config.source("kafka.bronze"), config.source("other.table")
    assert (own.payload, own.order, own.where) == ("value", "offset", "(day = 3) AND (a OR b)")
    assert (other.payload, other.order, other.where) == ("payload", "offset", "day = 3")


def test_the_record_of_a_run_holds_no_credentials(tmp_path):
    text = """
    spark: {conf: {spark.hadoop.fs.s3a.secret.key: opensesame}}
    mlflow: {uri: "https://ci:opensesame@mlflow.example.org"}
    source: {where: "requester <> 'kim@example.org'"}
    """
    record = json.dumps(load(tmp_path, text).for_the_record())
    assert "opensesame" not in record
    assert "kim@" not in record
    assert "requester <>" in record


def test_a_changed_copy_keeps_the_other_keys_and_is_validated():
    config = Configuration.load(window="7d")
    board = config.changed(board={"design": "paired"}).settings.board
    assert (board.window, board.design) == ("7d", "paired")
    with pytest.raises(ValueError, match="number of days"):
        config.changed(board={"window": "soon"})


def test_flags_are_taken_as_the_command_line_or_python_spells_them():
    typed = Configuration.load(shares="a=0.9, b=0.1", guardrail=["cost=2"], by=["format"])
    assert typed == Configuration.load(
        shares={"a": 0.9, "b": 0.1}, guardrail={"cost": 2}, by="format"
    )
    with pytest.raises(ConfigError, match="no argument widow"):
        Configuration.load(widow="7d")
