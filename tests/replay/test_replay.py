import json
import signal
import subprocess
import sys
from collections import Counter
from types import SimpleNamespace

import pytest

from nirboard.board.other_tracks import other_tracks
from tests import logs
from tests.command import everything_under, lake_of, nirboard

# Live, `good` beats `poor`. Here `poor` always passes, and `good` crashes on half of the tasks.
RUNNER = """
read -r task; printf '%s\\n' "$task" >> "$1"
echo '{"kind": "assistant", "text": "Done.", "session_id": "good-1", "track": "live"}'
if [ -e "$1.kill" ] && [ "$(wc -l < "$1")" -ge 5 ]; then rm "$1.kill"; kill -9 $PPID; fi
case "$task" in *'"model":"good"'*[02468].\\"*) exit 1;; esac
echo '{"kind": "outcome", "value": 1}'
"""


@pytest.fixture
def trial(tmp_path):
    home, heard = tmp_path / "home", tmp_path / "heard.jsonl"
    heard.touch()

    def command(*options):
        flags = ["--model", "good", "--model", "poor", "--home", home, "--json", *options]
        return [str(word) for word in ("replay", *flags, "--", "sh", "-c", RUNNER, "sh", heard)]

    def briefs():
        return [json.loads(line) for line in heard.read_text().splitlines()]

    def be_killed(*options):
        heard.with_name(f"{heard.name}.kill").touch()
        words = [sys.executable, "-m", "nirboard", *command("--parallel", 1, *options)]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        assert subprocess.run(words, check=False, **quiet).returncode == -signal.SIGKILL

    return SimpleNamespace(home=home, command=command, briefs=briefs, be_killed=be_killed)


def opening(name, text, **fields):
    first, *rest = logs.session(name, "good", success=True, **fields)
    return [first | {"text": text}, *rest]


@pytest.mark.thorough
def test_a_shadow_replay_is_a_paired_board_beside_the_live_one(spark, trial, tmp_path):
    token = logs.made_up_token()
    live = logs.trial(100)
    live += opening("leaky", f"Log in with {token} please.", scenario="secret")
    live += opening("code", "Mend this:\n```\nx = 1\n```", scenario="code")
    live += opening("mirrored", "Unseen words.", track="live")
    live += [{"kind": "assistant", "session_id": "mirrored", "track": "shadow", "text": "Hello."}]
    nirboard("prepare", logs.write(tmp_path / "live.jsonl", live), "--home", trial.home)

    done = nirboard(*trial.command("--sample", 500))

    prompts = Counter(brief["prompt"] for brief in trial.briefs())
    assert (len(prompts), set(prompts.values())) == (201, {2})
    assert "1 of 202 live sessions have no first message" in done.err
    assert token not in str(prompts) + everything_under(trial.home)
    assert not list(trial.home.glob("replays/*/"))

    assert (done.json["track"], done.json["verdict"]) == ("shadow", "randomised")
    board = done.board()
    assert (board["poor"]["value"], board["good"]["sessions"]) == (pytest.approx(1), 201)
    assert board["good"]["raw"] == pytest.approx(101 / 201)
    assert not done.board("praise_rate")
    assert [model["faults"] for model in done.json["replay"]["models"]] == [{"crash": 100}, {}]

    [other] = done.json["other_tracks"]
    assert (other["track"], other["board"]["sessions"]) == ("live", 202)
    assert "poor beats good on the shadow track" in other["disagreements"][0]


@pytest.mark.faults
def test_a_killed_replay_resumes_and_a_changed_suite_is_another(spark, trial, tmp_path):
    tasks = [{"id": n, "prompt": f"Do task {n}."} for n in range(6)]
    suite = logs.write(tmp_path / "suite.jsonl", tasks)
    edited = logs.write(tmp_path / "edited.jsonl", [*tasks[:2], {"id": 2, "prompt": "Rest."}])
    trial.be_killed("--suite", suite)

    other = nirboard(*trial.command("--suite", edited))
    assert "another replay, which has not ended" in other.err
    resumed = nirboard(*trial.command("--suite", suite))
    again = nirboard(*trial.command("--suite", suite, "--dry-run"))

    accounts = [outcome.json["replay"] for outcome in (other, resumed, again)]
    assert [account["pending"] for account in accounts] == [6, 8, 0]
    assert len(trial.briefs()) == 6 + 12 + 1  # the run that was cut short is made again
    rows = {model: (row["sessions"], row["raw"]) for model, row in resumed.board().items()}
    assert rows == {"good": (6, 0.5), "poor": (6, 1)}
    assert lake_of(spark, trial.home).read("sessions").count() == 18


@pytest.mark.faults
def test_a_sample_outlives_a_kill_and_forget_reaches_its_copies(spark, trial, tmp_path):
    def say(names):
        events = []
        for n, name in enumerate(names):
            scenario = "common" if n % 4 else "rare"
            events += opening(name, f"Words of {name}!", user=f"by {name}", scenario=scenario)
        path = logs.write(tmp_path / f"{names[0]}.jsonl", events)
        nirboard("prepare", path, "--home", trial.home)

    say([f"early{n}" for n in range(8)])
    trial.be_killed("--sample", 4)
    first, _, second, *_ = (brief["prompt"][9:-1] for brief in trial.briefs())
    say([f"late{n}" for n in range(40)])
    nirboard("forget", f"by {first}", "--home", trial.home)
    assert f"of {first}!" not in everything_under(trial.home)

    resumed = nirboard(*trial.command("--sample", 4)).json
    assert (resumed["replay"]["runs"], resumed["replay"]["pending"]) == (6, 4)
    drawn = {brief["prompt"]: brief["scenario"] for brief in trial.briefs()}
    assert "late" not in str(drawn)
    assert Counter(drawn.values()) == {"common": 3, "rare": 1}

    assert (
        nirboard("forget", "--session", second, "--home", trial.home, "--json").json["sessions"]
        == 3
    )
    assert f"of {second}!" not in everything_under(trial.home)
    live = nirboard("leaderboard", "--home", trial.home, "--json").json
    assert (live["track"], live["counts"]["sessions_used"]) == ("live", 46)
    [shadow] = live["other_tracks"]
    assert (shadow["replay"], shadow["board"]["sessions"]) == (resumed["replay"]["id"], 4)


def test_other_tracks_cost_nothing_when_there_are_none_and_never_fail_a_run():
    def fail(_):
        raise ValueError("words from a log")

    warnings = []
    everything, progress = SimpleNamespace(within=fail), SimpleNamespace(warn=warnings.append)
    for others in (0, 5):
        selection = SimpleNamespace(counts={"sessions_other_track": others}, everything=everything)
        assert other_tracks(selection, None, None, None, progress) == []
    assert warnings == ["The report leaves another track out: ValueError"]
