import pytest

import nirboard as api
from tests import logs
from tests.signals.test_attendance import chat


def jobs(numbers):
    return [e for n in numbers for e in chat(f"job{n}", "bot", f"Audit the dependencies, run {n}")]


@pytest.mark.thorough
def test_later_logs_change_earlier_sessions_attendance_and_outcomes(spark, tmp_path):
    project = api.Project(home=tmp_path / "home", spark=spark)
    commit = [
        {"kind": "tool_call", "seq": 2, "command": "git commit -am Rename"},
        {"kind": "tool_result", "seq": 3, "exit_code": 0, "text": "[main 3f2a9c1] Rename"},
    ]
    work = chat("work", "kim", "Rename billing") + [e | {"session_id": "work"} for e in commit]
    revert = {"kind": "outcome", "commit": "3f2a9c1" + "0" * 33, "status": "reverted"}

    def after(name, records):
        project.prepare(logs.write(tmp_path / name, records))
        project.signals()
        sessions, tasks = (project.table(name).collect() for name in ("sessions", "tasks"))
        assert len(sessions) == len(tasks)
        [task] = [task for task in tasks if task.session == "work"]
        return sum(row.attended for row in sessions), len(sessions), task.outcome

    assert after("first.jsonl", work + jobs(range(5))) == (6, 6, "delivered")
    assert after("second.jsonl", [*jobs(range(5, 9)), revert]) == (1, 10, "failed")
