from datetime import timedelta
from types import SimpleNamespace

import pytest

from nirboard.canary.decisions import latest_looks
from nirboard.configuration import Configuration
from nirboard.experiment import Experiment, create, load
from nirboard.pipeline.canary import plan_canary
from tests import logs
from tests.command import nirboard

PAIR = ("--candidate", "new", "--incumbent", "old", "--design", "randomised")


def traffic(experiment, sessions=400):
    """`new` fails three times in four at first. Two days later those are marked a success."""
    events, served = [], {"old": 0, "new": 0}
    for n in range(sessions):
        model, chance, _ = experiment.assign(f"s{n}")
        served[model] += 1
        good = served[model] % 4 < (3 if model == "old" else 1)
        events += logs.session(f"s{n}", model, success=good, minute=n, probability=chance)
        if model == "new" and not good:
            late = {"kind": "outcome", "value": 1, "time": logs.at(days=2, minutes=n)}
            events.append({"session_id": f"s{n}", **late})
    return events, served


@pytest.mark.thorough
def test_a_regression_within_the_follow_up_is_rolled_back(spark, tmp_path):
    file, home = tmp_path / "allocation.json", tmp_path / "home"
    experiment = Experiment.begin({"old": 0.5, "new": 0.5}, salt="s", at=logs.START)
    events, served = traffic(create(file, experiment))
    source = logs.write(tmp_path / "logs.jsonl", events)
    flags = ("--home", home, "--allocation", file, "--as-of", "2026-03-09", "--apply", "--json")

    look = nirboard("canary", source, *PAIR, *flags, expect=4).json

    assert (look["decision"], look["verdict"]) == ("roll_back", "randomised")
    assert look["sessions"] == served
    [success] = look["bounds"]
    assert success["low"] < -0.5 < success["high"] < 0
    assert success["difference"] == pytest.approx(-0.5, abs=0.01)
    assert "api_error_rate" in look["left_out"]
    assert look["applied"] == "new went from 50% to 0% (version 2)."
    assert load(file).current.default.shares == {"old": 1}
    [recorded] = latest_looks(SimpleNamespace(home=home))
    assert (recorded.decision, recorded.applied) == ("roll_back", look["applied"])


@pytest.mark.thorough
def test_logs_with_only_models_decide_and_a_failed_gate_does_not(spark, tmp_path):
    source, home = logs.write(tmp_path / "logs.jsonl", logs.trial(150)), tmp_path / "home"
    flags = ("--candidate", "good", "--incumbent", "poor", "--home", home, "--json")

    undeclared = nirboard("canary", source, *flags).json
    assert (undeclared["decision"], undeclared["more_sessions"]) == ("continue", None)
    declared = ("canary", *flags, "--design", "randomised")
    assert nirboard(*declared).json["decision"] == "continue"
    assert nirboard(*declared, "--shares", "good=0.5,poor=0.5").json["decision"] == "promote"

    torn = logs.write(tmp_path / "torn.jsonl", [*logs.session("x", "good", success=1), "{", "{{"])
    assert nirboard("canary", torn, *flags, expect=3).json["decision"] is None


@pytest.mark.thorough
def test_a_board_reads_the_allocation_history(spark, tmp_path):
    """The logs carry no probability, so only the file can make the board causal."""
    first = Experiment.begin({"old": 0.5, "new": 0.5}, stratum="scenario", salt="s", at=logs.START)
    shares, change = {"old": 0.8, "new": 0.2}, logs.START + timedelta(minutes=400)
    second = create(tmp_path / "a.json", first.with_shares(shares, "work", at=change))
    events = []
    for n in range(1200):
        scenario = ("chat", "work")[n % 2]
        model = (first if n < 400 else second).assign(f"s{n}", scenario).model
        events += logs.session(f"s{n}", model, success=n % 3 > 0, minute=n, scenario=scenario)
    source, config = logs.write(tmp_path / "logs.jsonl", events), tmp_path / "config.yaml"
    config.write_text(f"routing: {{file: {tmp_path / 'a.json'}}}\nboard: {{design: randomised}}")

    board = nirboard("run", source, "--home", tmp_path / "h", "--config", config, "--json").json

    assert board["verdict"] == "randomised"
    assert next(c["passed"] for c in board["diagnostics"] if c["name"] == "sample_ratio")


def test_shares_may_name_the_models_as_the_gateway_does():
    period = {"shares": {"openai/new": 0.25, "openai/old": 0.25, "azure/old": 0.5}}
    config = Configuration.load(**period)
    _, trial = plan_canary(config, "openai/new", "old", as_of=logs.START)
    assert trial.routing.periods[0].shares == {"new": 0.25, "old": 0.75}


def test_a_paired_run_needs_no_share_of_the_traffic(tmp_path):
    create(file := tmp_path / "allocation.json", Experiment.begin({"old": 1}, at=logs.START))
    config = Configuration.load(allocation=file, design="paired")
    _, trial = plan_canary(config, "new", "old", as_of=logs.START)
    assert (trial.start, trial.routing.periods) == (None, ())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--apply"], "--apply needs an allocation file"),
        (["--allocation", "nowhere.json"], "there is no allocation file nowhere.json"),
        (["--metric", "sucess"], "cannot watch sucess"),
        (["--effect", "3"], "write three points as 0.03"),
        (["--guardrail", "cost"], "write it as api_error_rate=0.01"),
        (["--guardrail", "cost=0"], "greater than 0"),
        (["--guardrail", "hazard_rate=3%"], "write three points as 0.03"),
        (["--since", "soon"], "--since soon"),
        (["--shares", "old=0.5,other=0.5"], "no shares side by side"),
        (["--candidate", "openai/old"], "are both old"),
    ],
)
def test_a_mistake_is_named_before_any_work(tmp_path, flags, message):
    assert message in nirboard("canary", *PAIR, "--home", tmp_path, *flags, expect=2).err
