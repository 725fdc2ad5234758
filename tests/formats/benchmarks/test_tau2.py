import pytest

INFO = {
    "agent_info": {"llm": "gpt-5"},
    "user_info": {"llm": "o3"},
    "environment_info": {"domain_name": "airline"},
}
MESSAGES = [
    {"role": "assistant", "content": "Hi! How can I help you today?", "cost": 0.0},
    {"role": "user", "content": "Move my flight", "cost": 9, "tool_calls": [{"name": "reboot"}]},
    {"role": "tool", "id": "u", "content": "No", "requestor": "user", "error": True},
    {"role": "assistant", "tool_calls": [{"id": "a", "name": "find"}], "cost": 0.25},
    {"role": "tool", "id": "a", "content": "No", "requestor": "assistant", "error": True},
]


def simulation(number, reward):
    judged = {"termination_reason": "user_stop", "reward_info": reward and {"reward": reward}}
    return {"id": f"s{number}", "task_id": "7", "trial": number, "messages": MESSAGES} | judged


RUNS = [simulation(0, 1.0), simulation(1, None)]
WHOLE = {"airline.json": {"info": INFO, "tasks": [], "simulations": RUNS}}
APART = {"run/results.json": {"info": INFO, "tasks": []}} | {
    f"run/simulations/{run['id']}.json": run for run in RUNS
}


@pytest.mark.parametrize("files", [WHOLE, APART, WHOLE | APART])
def test_each_simulation_is_one_session(trials, files):
    assert trials(files) == [("gpt-5", "airline/7", 0), ("gpt-5", "airline/7", 1)]


def test_the_simulated_users_tools_and_bill_are_left_out(inspect):
    row = inspect(WHOLE).sessions[0].counts
    assert (row.tool_calls, row.tool_failures, row.cost, row.model_calls) == (1, 1, 0.25, 1)
