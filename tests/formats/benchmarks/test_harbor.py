import pytest

START = "2026-05-01T10:00:00Z"


def config(task):
    source = {"path": f"tasks/{task}"}
    return {"trial_name": f"{task}__x", "task": source, "agent": {"model_name": "openai/gpt-5"}}


def result(task, rewards):
    return {
        "trial_name": f"{task}__x",
        "task_name": task,
        "config": config(task),
        "started_at": START,
        "agent_result": {"n_input_tokens": 90, "n_output_tokens": 10, "cost_usd": 0.5},
        "verifier_result": rewards and {"rewards": rewards},
    }


def trajectory(task):
    steps = [
        {"source": "user", "message": "Do it", "timestamp": START},
        {"source": "agent", "message": "Done", "metrics": {"prompt_tokens": 90, "cost_usd": 0.5}},
    ]
    agent = {"model_name": "gpt-5"}
    return {"schema_version": "ATIF-v1.5", "session_id": task, "agent": agent, "steps": steps}


def trial(task, rewards):
    files = {
        "config.json": config(task),
        "result.json": result(task, rewards),
        "trial.log": "started",
        "agent/trajectory.json": trajectory(task),
        "agent/recording.cast": '{"version": 2}\n[0.1, "o", "$ "]',
        "agent/episode-0/debug.json": {"messages": [{"role": "user", "content": "Do it"}]},
        "verifier/report.json": {"a__b-1": {"resolved": True}},
    }
    return {f"job/{task}__x/{name}": content for name, content in files.items()}


def test_each_trial_is_one_session_and_a_crash_is_a_failure(trials):
    summary = {"n_total_trials": 5, "trial_results": [result("won", {"reward": 1})]}
    job = {"job/result.json": summary, "job/config.json": {"job_name": "job"}, "job/job.log": "x"}
    job |= trial("won", {"reward": 1}) | trial("lost", {"reward": 0}) | trial("unjudged", None)
    job |= {"job/crashed__x/result.json": result("crashed", None)}
    job |= {"job/killed__x/config.json": config("killed")}
    failed = [("gpt-5", task, 0) for task in ("crashed", "killed", "lost", "unjudged")]
    assert trials(job) == [*failed, ("gpt-5", "won", 1)]


@pytest.mark.parametrize("has_trajectory", [True, False])
def test_a_trial_is_billed_once(inspect, has_trajectory):
    files = trial("won", {"reward": 1})
    if not has_trajectory:
        del files["job/won__x/agent/trajectory.json"]
    [session] = inspect(files).sessions
    assert session.counts.cost == 0.5


def test_the_verifiers_reward_stands_in_for_a_missing_result(trials):
    files = trial("won", None) | {"job/won__x/verifier/reward.txt": "1\n"}
    del files["job/won__x/result.json"]
    assert trials(files) == [("gpt-5", "won", 1)]


def test_nothing_outside_the_named_folder_is_read(inspect):
    files = {name: held for name, held in trial("won", {"reward": 1}).items() if "json" in name}
    [session] = [s for s in inspect(files, "job/won__x/agent").sessions if s.counts.model]
    assert session.counts.has_verdict == 0


@pytest.mark.parametrize("rewards", [{"speed": 1, "style": 0}, {"reward": 7}])
def test_a_reward_that_is_no_verdict_is_rejected(inspect, rewards):
    [rejected] = inspect(trial("odd", rewards)).rejected
    assert "trial" in rejected.reason


def test_a_result_is_read_outside_its_folder(trials):
    assert trials({"saved.json": result("won", {"reward": 1})}) == [("gpt-5", "won", 1)]


def test_a_verdict_that_comes_later_replaces_the_failure(trials):
    early = {"monday/won__x/config.json": config("won")}
    assert trials(early | trial("won", {"reward": 1})) == [("gpt-5", "won", 1)]
