"""Whatever happens to some records, nothing crashes and the others are still read."""

from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.agents import transcripts as t

JUNK = [None, True, -1, 1.5, 10**18, "", "x", "[{", [], [None], [{}], {}, {"type": []}]
DELETE = object()

CODEX = (
    *(t.header(), t.context(), t.item("user", "Go."), t.prompt("Go."), t.item("assistant", "On.")),
    *(t.function("a", cmd="make"), t.output("a", "running with session ID 7"), t.tokens(9, last=9)),
    *(t.function("p", "write_stdin", session_id=7), t.output("p", "exited with code 1")),
    *(t.notice("exec_command_end", call_id="a", exit_code=1), t.tokens(20, last=11)),
)
CLASSIC = t.openhands(t.message("Go."), t.runs("make"), t.ran(1, -1), t.runs("", "r2"), t.ran(3, 0))
TOTAL = {"total_prompt_tokens": 90, "total_completion_tokens": 50, "total_cost_usd": 0.1}
INNER = [t.atif(t.task(), t.step())]

# For each format, files to damage; and a last record that stays whole, whose prompt is "Intact."
LOGS = {
    "claude_code": (
        [
            t.claude(
                t.asks("Go."),
                t.says(t.uses("c", command="ls"), output_tokens=4),
                t.returns("c", "a", {"stdout": "a"}),
                t.says("Done.", output_tokens=9),
            )
        ],
        t.claude(t.asks("Intact."), start=50)[0],
    ),
    "codex": (
        [t.rollout(t.header("fork", forked_from_id="root"), *CODEX, start=30), t.rollout(*CODEX)],
        t.rollout(t.prompt("Intact."), start=99)[0],
    ),
    "atif": (
        [[t.atif(t.task(), t.step(), final_metrics=TOTAL, subagent_trajectories=INNER)]],
        t.atif(t.task("Intact."), t.step(), session="run-2"),
    ),
    "mini_swe_agent": (
        [
            [
                t.mini(
                    t.fenced("ls"),
                    t.harness("<returncode>0</returncode>"),
                    model_stats={"instance_cost": 1},
                )
            ]
        ],
        t.mini() | {"messages": [t.harness("Intact.")]},
    ),
    "swe_agent": (
        [[t.swe(("ls", "a"), ("edit 1:1\nx", "[File: a]"), tokens_sent=5, instance_cost=1)]],
        t.swe(("ls", "a")) | {"history": [t.harness("Intact.")]},
    ),
    "openhands": (
        [
            [t.evaluation(CLASSIC, report={"resolved": True}, metrics={"accumulated_cost": 1})],
            CLASSIC,
        ],
        t.openhands(t.message("Intact."))[0] | {"id": 99},
    ),
    "openhands_v1": (
        [
            t.openhands(
                t.v1_asks("Go."), t.v1_calls("a", command="ls"), t.v1_sees("a", "", exit_code=0)
            )
        ],
        t.openhands(t.v1_asks("Intact."))[0] | {"id": 99},
    ),
}


def places(holder):
    keys = holder if isinstance(holder, dict) else range(len(holder))
    for key in keys:
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from places(holder[key])


@pytest.mark.parametrize("name", LOGS)
@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(random=st.randoms(use_true_random=True))
def test_damage_stays_in_its_record(read, name, random):
    files, intact = LOGS[name]
    files = [[deepcopy(line) for line in file if random.random() > 0.1] for file in files]
    for _ in range(random.randint(1, 4)):
        if found := [place for file in files for line in file for place in places(line)]:
            holder, key = random.choice(found)
            if (junk := random.choice([DELETE, DELETE, *JUNK])) is DELETE:
                del holder[key]
            else:
                holder[key] = deepcopy(junk)

    sessions = read(*files[:-1], [*files[-1], intact]).sessions
    prompts = [event.text for one in sessions for event, _ in one.events if event.kind == "user"]
    assert prompts.count("Intact.") == 1
    assert not any("reader_fault" in one.counts.attributes for one in sessions)
    assert all(one.counts.tokens >= 0 and one.counts.cost >= 0 for one in sessions)
