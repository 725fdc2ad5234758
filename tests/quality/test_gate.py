import json
import math
import subprocess
import sys
from dataclasses import fields
from datetime import UTC, datetime

import pytest
from great_expectations import ExpectationSuite

from nirboard.config import ConfigFiles
from nirboard.errors import ConfigError
from nirboard.events import Event
from nirboard.lake.scoring import SESSION
from nirboard.lake.tables import EVENT, frame_of
from nirboard.quality import frames
from nirboard.quality.data_docs import write_data_docs
from nirboard.quality.gate import Gate
from nirboard.quality.suites import load_suites
from nirboard.signals import Session
from nirboard.spark.arrow import schema_of
from nirboard.stats import Row
from tests import logs
from tests.quality.gates import covering

SUITES = load_suites(ConfigFiles())


def passing(table, frame):
    gate = Gate(SUITES, {}, "run")
    gate.validate(table, frame)
    assert not [check for check in gate.checks if "could not run" in check.observed]
    return [check.description for check in gate.checks if check.passed]


def test_every_check_of_events_can_fail(spark, settings):
    event = Event(kind="user", user_id="kim", time=4 * 10**15, command=logs.made_up_token())
    events = frame_of(spark, [event, event], EVENT).selectExpr("*", "1 AS batch")
    frame = frames.events_frame(
        events, tripwire=settings.quality.secret_tripwire, now=datetime.now(UTC)
    )
    assert passing("events", frame) == ["There is at least one event."]


def test_a_program_given_with_dash_c_survives_the_import():
    script = "import nirboard.quality.suites; print('alive')"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert done.stdout == b"alive\n"


def test_every_check_of_sessions_can_fail(spark):
    session = Session(session="s", success=2.0, shell_errors=1, model_switches=1)
    frame = frames.sessions_frame(frame_of(spark, [session, session], SESSION))
    assert passing("sessions", frame) == ["There is at least one session."]


def test_every_check_of_boards_can_fail(spark):
    blank = dict.fromkeys(field.name for field in fields(Row)) | {
        "metric": "m",
        "slice": "all",
        "model": "a",
    }
    rows = [
        Row(**blank | {"nir": 0.5, "nir_low": 0.6, "nir_high": 0.7, "rank": 1}),
        Row(**blank | {"raw": math.nan}),
    ]
    frame = frames.boards_frame(frame_of(spark, rows, schema_of(Row)))
    assert passing("boards", frame) == ["The board has at least one row."]


def test_no_cell_reaches_a_result_even_when_a_check_crashes(spark, tmp_path, capfd):
    def expect(kind, **kwargs):
        return {"type": f"expect_column_values_to_{kind}", "kwargs": kwargs}

    suites = {
        "fails": [expect("match_regex", column="cell", regex="^ok$")],
        "crashes": [expect("be_in_set", column="cell", value_set=[12])],
        "misspelt": [expect("not_be_null", column="sell")],
    }
    gate = Gate({n: ExpectationSuite(name=n, expectations=e) for n, e in suites.items()}, {}, "run")
    for name in suites:
        gate.validate(name, spark.range(1).selectExpr("concat('private ', id) AS cell"))
    write_data_docs(gate, covering(), tmp_path, run_id="run", simulated=False)

    assert [(check.blocks, check.observed) for check in gate.checks] == [
        (True, "1 exception in 1 row (100%); the limit is 0"),
        (True, "could not run: CAST_INVALID_INPUT"),
        (True, 'could not run: The column "sell" in BatchData does not exist'),
    ]
    written = "".join(path.read_text() for path in tmp_path.iterdir())
    assert "private 0" not in written + str(capfd.readouterr())


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("{", "not valid JSON"),
        ("{}", "'expectations' is missing"),
        (
            json.dumps({"expectations": [{"type": "expect_miracles", "kwargs": {}}]}),
            "expect_miracles",
        ),
    ],
)
def test_a_broken_suite_is_a_configuration_error(tmp_path, text, says):
    logs.write(tmp_path / "expectations/events.json", [text])
    with pytest.raises(ConfigError, match=rf"events\.json.*{says}"):
        load_suites(ConfigFiles.at(tmp_path))
