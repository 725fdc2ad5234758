def result(task, verdict):
    name = f"{task}.1-of-1.run"
    return {"trial_name": name, "task_id": task, "instruction": "Do it", "is_resolved": verdict}


RESULTS = [result("won", True), result("lost", False), result("crashed", None)]
TRIALS = {f"run/{one['task_id']}/{one['trial_name']}/results.json": one for one in RESULTS}


def test_a_summary_beside_its_trials_counts_nothing_twice(trials):
    run = TRIALS | {
        "run/results.json": {"results": RESULTS, "accuracy": 0.33},
        "run/run_metadata.json": {"model_name": "openai/gpt-5", "start_time": "2026-05-01T10:00"},
        "run/tb.lock": {"agent": {"name": "terminus"}},
        "run/won/won.1-of-1.run/agent-logs/episode-0/response.json": {"commands": []},
        "run/killed/killed.1-of-1.run/panes/pre-agent.txt": "$ ",
    }
    failed = [("gpt-5", task, 0) for task in ("crashed", "killed", "lost")]
    assert trials(run) == [*failed, ("gpt-5", "won", 1)]


def test_trials_that_name_no_model_say_where_it_is(inspect):
    assert ["run_metadata.json" in event.reason for event in inspect(TRIALS).rejected] == [True] * 3
