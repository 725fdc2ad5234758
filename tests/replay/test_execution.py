"""Runs from the runner to the journal, read back as the job would read them."""

from dataclasses import replace

import pytest

from nirboard.config import ConfigFiles
from nirboard.errors import InputError, LakeError
from nirboard.local.inspection import inspect_files
from nirboard.models import Models
from nirboard.privacy import DEMO_KEY, Anonymiser, RedactionRules
from nirboard.replay.execution import AttemptRunner
from nirboard.replay.journal import open_journal
from nirboard.replay.plan import plan_runs
from nirboard.replay.tasks import ReplayTask
from nirboard.replay.transcript import Transcriber
from tests import logs
from tests.command import everything_under
from tests.replay.runners import PASSES, request, runner

REPLAY = DEMO_KEY.pseudonym("replay", "one")


@pytest.fixture(scope="module")
def transcriber():
    rules = ConfigFiles().load(RedactionRules, "redaction.yaml")
    return Transcriber(Anonymiser(DEMO_KEY, rules, "excerpts"), Models.load())


@pytest.fixture
def journal(tmp_path):
    (tmp_path / "home").mkdir()
    with open_journal(tmp_path / "home", REPLAY) as journal:
        yield journal


@pytest.fixture
def carry_out(transcriber, journal):
    def carry_out(code, tasks=1, raw=None, has_worked=False, **settings):
        asked = request(runner(code), **settings)
        if isinstance(tasks, int):
            tasks = [ReplayTask(id=f"t{n}", prompt=f"Do thing {n}.") for n in range(tasks)]
        runs = list(plan_runs(REPLAY, asked, tasks, DEMO_KEY))
        AttemptRunner(asked, transcriber, journal.record, raw).carry_out(
            runs, has_worked=has_worked
        )

    return carry_out


def sessions_in(journal):
    found = inspect_files(sorted(journal.folder.glob("*.jsonl")))
    assert found.rejected == found.unplaced == []
    return found.sessions


def test_every_fault_is_a_failure_of_its_model_whatever_it_claimed(carry_out, journal):
    endings = {
        "fine": "pass",
        "crash": "sys.exit(1)",
        "unreadable_output": "print('Traceback (most recent call last):')",
        "too_much_output": "print(' ' * 9999)",
    }
    code = f"""
if task["model"] != "no_output":
    emit("assistant", text="Done.", output_tokens=7); emit("outcome", value=1)
    exec({endings!r}[task["model"]])
"""
    carry_out(code, models=[*endings, "no_output"], limits={"output_bytes": 5000})
    rows = {session.counts.model: session.counts for session in sessions_in(journal)}
    assert (rows.pop("fine").success, len(rows)) == (1, 4)
    for model, row in rows.items():
        assert (row.attributes["replay_fault"], row.success, row.has_verdict) == (model, 0, 1)
        assert (row.api_errors, row.output_tokens) == (1, 0 if model == "no_output" else 7)


def test_a_timeout_is_a_failure(carry_out, journal):
    carry_out("time.sleep(120)", has_worked=True, limits={"seconds": 0.2})
    rows = [session.counts for session in sessions_in(journal)]
    assert [(row.attributes["replay_fault"], row.success) for row in rows] == [("timeout", 0)] * 2


def test_a_runner_cannot_say_whose_session_it_is(carry_out, journal):
    code = """
claims = dict(track="live", assigned_model="z", task_id="other", session_id="live-1", seq=-1,
    user_id="kim", request_id="r", parent_id="live-1", probability=0.01, scenario="easy",
    time="2001-01-01", event_id="0", attributes={"replay": "x"}, sessionId="live-1", Track="live")
emit("user", text=task["prompt"], **claims)
emit("assistant", text="Done.", model="z", **claims); emit("outcome", value=1, **claims)
"""
    task = ReplayTask(id="t", prompt="Do it.", scenario="work")
    carry_out(code, [task], repeats=2)
    sessions = sessions_in(journal)
    assert sorted(session.counts.model for session in sessions) == ["a", "a", "b", "b"]
    for row in (session.counts for session in sessions):
        assert (row.track, row.task_id, row.scenario) == ("benchmark", task.pairing_id, "work")
        assert (row.user_id, row.probability, row.turns, row.success) == (None, None, 1, 1)
        assert row.attributes == {"replay": REPLAY, "replay_renamed": "true"}
    assert "live" not in everything_under(journal.folder)
    assert len({event.model for event, _ in sessions[0].events} - {None}) == 1


def test_raw_text_is_kept_only_where_it_is_asked_for(carry_out, journal, tmp_path):
    code = """
secret = task["data"]["secret"]
emit("tool_call", call_id=secret, command="echo " + secret, arguments={"x": secret})
emit("tool_result", call_id=secret, text=secret); print(secret, file=sys.stderr); print(secret)
"""
    token = logs.made_up_token()
    tasks = [ReplayTask(id="t", prompt=f"Use {token} now.", data={"secret": token})]
    carry_out(code, tasks, raw=tmp_path / "raw")
    assert "REDACTED" in everything_under(journal.home)
    assert token not in everything_under(journal.home)
    kept = list((tmp_path / "raw").iterdir())
    assert len(kept) == 6
    assert all(token in path.read_text() and not path.stat().st_mode & 0o077 for path in kept)


@pytest.mark.parametrize(("tasks", "has_worked"), [(1, False), (40, False), (40, True)])
def test_a_runner_that_never_works_is_bad_input(carry_out, journal, tasks, has_worked):
    with pytest.raises(InputError, match="× exit code 2") as error:
        carry_out("sys.exit(2)", tasks, has_worked=has_worked, probation_tasks=2)
    assert "--keep-raw" in str(error.value)
    assert not journal.folder.exists()


def test_a_model_that_always_crashes_is_not_a_broken_runner(carry_out, journal):
    carry_out(f"assert task['model'] == 'a'; time.sleep(0.1); {PASSES}", 3, probation_tasks=1)
    ended = sorted((s.counts.model, s.counts.success) for s in sessions_in(journal))
    assert ended == [("a", 1)] * 3 + [("b", 0)] * 3


def test_runs_overlap(carry_out, journal, tmp_path):
    code = f"""
open({str(tmp_path)!r} + "/" + task["model"], "w")
while not all(os.path.exists({str(tmp_path)!r} + "/" + m) for m in "ab"): time.sleep(0.01)
{PASSES}
"""
    carry_out(code, parallel=2, limits={"seconds": 60})
    assert [session.counts.success for session in sessions_in(journal)] == [1, 1]


def test_a_live_message_need_not_be_stored_again(transcriber, journal):
    task = ReplayTask(id="t", prompt="Plan my trip to Tromsø.", session="live-1")
    asked = request(runner(PASSES))
    sparing = replace(transcriber, copies_messages=False)
    AttemptRunner(asked, sparing, journal.record).carry_out(
        [*plan_runs(REPLAY, asked, [task], DEMO_KEY)]
    )
    assert len(sessions_in(journal)) == 2
    assert "trip" not in everything_under(journal.home)


def test_one_replay_cannot_run_twice_at_once(journal):
    with pytest.raises(LakeError, match="already running"), open_journal(journal.home, REPLAY):
        pass
