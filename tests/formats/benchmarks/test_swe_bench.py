import json

import pytest

WON, LOST, CRASHED = TASKS = [f"shop__cart-{n}" for n in (1, 2, 3)]
EXPECTED = [("gpt-5", WON, 1), ("gpt-5", LOST, 0), ("gpt-5", CRASHED, 0)]


def trajectory(task, model="gpt-5"):
    reply = {"role": "assistant", "content": "Done", "extra": {"timestamp": 1_780_000_000}}
    return {
        "trajectory_format": "mini-swe-agent-1",
        "instance_id": task,
        "info": {"config": {"model": {"model_name": model}}},
        "messages": [{"role": "user", "content": f"Fix {task}"}, reply],
    }


def trajectories(folder, model="gpt-5"):
    return {f"{folder}/{task}/{task}.traj.json": trajectory(task, model) for task in (WON, LOST)}


def reports(folder, *resolved):
    files = {f"{folder}/{CRASHED}/run_instance.log": "The patch did not apply"}
    for task in (WON, LOST):
        files[f"{folder}/{task}/report.json"] = {task: {"resolved": task in resolved}}
        files[f"{folder}/{task}/patch.diff"] = "--- a"
    return files


SUMMARY = {"submitted_ids": TASKS, "resolved_ids": [WON], "incomplete_ids": ["shop__cart-9"]}
PREDICTED = [{"instance_id": task, "model_name_or_path": "run-7"} for task in TASKS]
LEADERBOARD = {
    "entry/results/results.json": {"resolved": [WON], "no_generation": [CRASHED], "no_logs": []},
    "entry/results/resolved_by_repo.json": {"shop/cart": {"resolved": 1, "total": 3}},
    "entry/metadata.yaml": "tags:\n  model:\n    - gpt-5\n",
    "entry/README.md": "An agent",
}
LAYOUTS = {
    "harness": trajectories("out")
    | reports("logs/run_evaluation/first/gpt-5", WON)
    | {"gpt-5.first.json": SUMMARY, "out/preds.json": dict(zip(TASKS, PREDICTED, strict=True))},
    "summary": trajectories("run") | {"run/report.json": SUMMARY},
    "side by side": trajectories("run") | reports("run", WON),
    "leaderboard": LEADERBOARD | trajectories("entry/trajs") | reports("entry/logs", WON),
    "unreadable trajectories": LEADERBOARD
    | {f"entry/trajs/{WON}.json": {"steps": 3}, f"entry/trajs/{LOST}.md": "Thought"},
    "predictions": LEADERBOARD | {"entry/all_preds.jsonl": "\n".join(map(json.dumps, PREDICTED))},
    "details": trajectories("entry/trajs")
    | {"entry/per_instance_details.json": {task: {"resolved": task == WON} for task in TASKS}},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_attempted_instance_is_one_session(trials, layout):
    assert trials(LAYOUTS[layout]) == EXPECTED


def test_runs_that_share_a_folder_keep_their_own_trajectories(inspect):
    files = {}
    for model, resolved in (("gpt-5", WON), ("gpt-5-mini", LOST)):
        files |= trajectories(f"out/{model}", model)
        files |= reports(f"logs/run_evaluation/first/openai__{model}", resolved)
    rows = [session.counts for session in inspect(files).sessions]
    won = {(row.model, row.task_id, row.turns, row.model_switches) for row in rows if row.success}
    assert (len(rows), won) == (6, {("gpt-5", WON, 1, 0), ("gpt-5-mini", LOST, 1, 0)})


def test_a_list_of_successes_alone_is_refused(inspect):
    found = inspect(LEADERBOARD)
    assert found.sessions == []
    assert "all_preds.jsonl" in found.rejected[0].reason


def test_verdicts_that_fit_two_trajectories_are_refused(inspect):
    found = inspect(trajectories("a") | trajectories("b", "o3") | {"report.json": SUMMARY})
    assert "cannot tell" in found.rejected[0].reason
    assert not any(session.counts.has_verdict for session in found.sessions)
