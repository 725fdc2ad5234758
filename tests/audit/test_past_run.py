"""A run's configuration, recovered from its record."""

import json
import shutil

from nirboard.audit.past_run import recorded_settings
from nirboard.configuration import Configuration
from nirboard.home import InHome
from nirboard.lake.runs import keep_rules, kept_rules
from nirboard.privacy.audit import audit, last_use
from tests import logs
from tests.command import nirboard

TODAY = Configuration.load()


def test_the_allocations_history_and_the_boards_settings_come_from_the_record(tmp_path):
    file = tmp_path / "allocation.json"
    nirboard("allocate", "--allocation", file, "--shares", "a=0.9,b=0.1", "--stratum", "scenario")
    nirboard("allocate", "--allocation", file, "--shares", "a=1", "--only", "coding")
    then = Configuration.load(allocation=file).changed(board={"bins": {"turns": [3]}})
    record = json.loads(json.dumps(then.for_the_record()))
    file.unlink()

    settings = recorded_settings(record, TODAY.settings)

    assert len(settings.routing.periods) == 2
    assert settings.routing == then.settings.routing.model_copy(update={"file": None})
    assert settings.board == then.settings.board


def test_kept_rules_stand_in_for_todays_until_they_are_lost(tmp_path):
    logs.write(tmp_path / "signals.yaml", ["signals: {adoption: null}"])
    logs.write(tmp_path / "models.yaml", ["models: {ours: {prices: {input: 1}}}"])
    then = Configuration.load(tmp_path)
    keep_rules(tmp_path, then)
    pairs = [(then.signals, TODAY.signals), (then.models, TODAY.models)]

    for old, new in pairs:
        assert kept_rules(tmp_path, old.digest(), new).digest() == old.digest() != new.digest()
    shutil.rmtree(tmp_path / "rules")
    assert all(kept_rules(tmp_path, old.digest(), new) is new for old, new in pairs)


def test_a_later_redaction_is_found_in_the_audit_log(tmp_path):
    audit(tmp_path, "evidence")
    assert last_use(tmp_path, "redact") is None
    audit(tmp_path, "redact")
    with (tmp_path / InHome.AUDIT).open("a") as log:
        log.write('{"time": "20')
    assert last_use(tmp_path, "redact") >= last_use(tmp_path, "evidence")


def test_a_run_that_is_older_than_the_fast_hash_is_made_again_without_it():
    record = TODAY.for_the_record()
    assert recorded_settings(record, TODAY.settings).statistics == TODAY.settings.statistics
    del record["statistics"]["fast_hash_from"]
    assert recorded_settings(record, TODAY.settings).statistics.fast_hash_from is None
