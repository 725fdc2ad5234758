import json

from nirboard.configuration import Configuration


def load(tmp_path, text, flags=None):
    (tmp_path / "team.yaml").write_text(text)
    return Configuration.load(tmp_path / "team.yaml", flags)


def test_a_table_has_its_own_settings_and_both_filters_apply(tmp_path):
    text = "source: {order: offset}\nsources: {kafka.bronze: {payload: value, where: a OR b}}"
    config = load(tmp_path, text, {"source": {"where": "day = 3"}})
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
