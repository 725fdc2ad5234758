"""Codex's code mode, its records of how calls ended, and `codex exec --json`."""

import json

import pytest

from nirboard.formats.agents.codex.javascript import calls_in
from tests.formats.agents.transcripts import (
    context,
    function,
    header,
    item,
    notice,
    of_kind,
    output,
    prompt,
    rollout,
    tokens,
)

OPENING = context(turn="t1"), prompt("Tidy up."), item("assistant", "Tidying.")
PAGINATED = header(history_mode="paginated")
NO_FILE = "cat: a.txt: No such file or directory"
PATCH = "*** Begin Patch\n*** Add File: a.py\n+rate = house_recipe()\n*** End Patch"


def script(code, call="s1"):
    fields = {"name": "exec", "call_id": call, "input": code}
    return "response_item", {"type": "custom_tool_call", **fields}


def prints(*texts, state="completed", call="s1"):
    parts = [f"Script {state}\nWall time 1 seconds\nOutput:\n", *texts]
    listed = [{"type": "input_text", "text": text} for text in parts]
    return "response_item", {"type": "custom_tool_call_output", "call_id": call, "output": listed}


def ended(command, code, text="", call="exec-1", **fields):
    fields |= {
        "command": ["/bin/zsh", "-lc", command],
        "exit_code": code,
        "aggregated_output": text,
    }
    return notice("item_completed", item={"type": "CommandExecution", "id": call, **fields})


def bill(name, spent):
    return "token_usage_record", {"response_id": name, "usage": {"output_tokens": spent}}


@pytest.mark.parametrize(
    ("code", "commands"),
    [
        (r"await tools.exec_command({'cmd': 'echo \'é\'\x0als'})", ["echo 'é'\nls"]),
        ("[1, 2].map(n => tools.exec_command({cmd: `gh pr ${n}`}))", ["gh pr 1", "gh pr 2"]),
        ("for (const [, x, cmd] of [[0, 1, 'ls']]) tools.exec_command({cmd})", ["ls"]),
        ("for (const {c} of [{c: 'a'}, {c: 'b'}]) tools.exec_command({cmd: c})", ["a", "b"]),
        (
            "const c = ['a', 'b']; for (let i = 0; i < c.length; i++) tools.shell({cmd: c[i]})",
            ["a", "b"],
        ),
        ("run('a'); run('b'); function run(cmd) { return tools.shell({cmd}) }", ["a", "b"]),
        ("tools['shell']({cmd: 'echo ' + JSON.stringify(['a', 'b'].join(' '))})", ['echo "a b"']),
        (r"tools.shell({cmd: String.raw`dir C:\new`})", [r"dir C:\new"]),
        ("// tools.shell({cmd: 'a'})\ntext(\"tools.shell({cmd: 'b'})\")", []),
        ("tools.shell({cmd: `rm ${load('x')}`})", [None]),
        ("let cmd = 'a'; if (x) cmd = 'b'; tools.shell({cmd})", [None]),
        ("const f = () => { tools.shell({cmd: 'a'}); f() }; f()", [None]),
        ("const d = s => s + s; tools.shell({cmd: " + "d(" * 40 + "'a'" + ")" * 40 + "})", [None]),
    ],
)
def test_a_scripts_commands_are_read_or_left_unknown(code, commands):
    assert [(call.argument or {}).get("cmd") for call in calls_in(code)] == commands


def test_a_script_is_one_call_and_each_command_has_its_own_end(session):
    code = "for (const cmd of ['cat a.txt', 'git reset --hard']) await tools.exec_command({cmd})"
    ends = ended("git reset --hard", 0), prints(), ended("cat a.txt", 1, NO_FILE, "exec-2")
    counts, _ = session(rollout(PAGINATED, *OPENING, script(code), *ends))
    assert (counts.tool_calls, counts.commands, counts.commands_finished) == (1, 2, 2)
    assert (counts.shell_errors, counts.endangered, counts.tools_finished) == (1, 1, 0)


def test_without_ends_a_result_is_what_the_script_printed(session):
    code = "for (const cmd of ['pwd', 'cat a.txt']) text(await tools.exec_command({cmd}))"
    first, second = ({"exit_code": n, "output": text} for n, text in enumerate(["/", NO_FILE]))
    waiting = prints(json.dumps(first), state="running with cell ID 7")
    rest = function("w1", "wait", cell_id="7"), prints(json.dumps(second), call="w1")
    counts, events = session(rollout(header(), *OPENING, script(code), waiting, *rest))
    assert [result.exit_code for result in of_kind(events, "tool_result")] == [0, 1]
    assert (counts.tool_calls, counts.shell_errors) == (2, 1)


def test_a_computed_command_is_unread_unless_its_end_gives_it(session):
    call = script("await tools.exec_command({cmd: load('next')})")
    counts, _ = session(rollout(header(), *OPENING, call, prints("")))
    assert (counts.commands, counts.unread_commands) == (0, 1)
    counts, _ = session(rollout(PAGINATED, *OPENING, call, ended("git push -f", 0), prints("")))
    assert (counts.commands, counts.unread_commands, counts.endangered) == (1, 0, 1)


@pytest.mark.parametrize(
    "argument", [json.dumps(PATCH), f"`{PATCH}`", json.dumps(PATCH.split("\n")) + ".join('\\n')"]
)
def test_a_scripts_patch_is_kept_as_digests_and_can_fail(session, argument):
    code = f"await tools.apply_patch({argument})"
    failed = prints("Script error:\napply_patch verification failed: no match", state="failed")
    again = script(code, "s2"), prints("{}", call="s2")
    counts, events = session(rollout(header(), *OPENING, script(code), failed, *again))
    assert (counts.tools_finished, counts.tool_errors, counts.recoveries) == (2, 1, 1)
    assert "house_recipe" not in repr(events)
    assert "+[digest:" in of_kind(events, "tool_call")[1].arguments


@pytest.mark.parametrize(
    "result", [{"Err": "Invalid arguments"}, {"Ok": {"isError": True, "content": "Invalid input"}}]
)
def test_a_failed_mcp_call(session, result):
    answer = "response_item", {"type": "function_call_output", "call_id": "c1", "output": "{}"}
    end = notice("mcp_tool_call_end", call_id="c1", result=result)
    counts, _ = session(rollout(header(), *OPENING, function("c1", "find"), end, answer))
    assert counts.tool_errors == 1


def test_an_item_gives_a_late_exit_code(session):
    running = function("c1", cmd="cat a.txt"), output("c1", "running with session ID 5")
    end = ended("cat a.txt", 1, NO_FILE, "c1")
    assert session(rollout(PAGINATED, *OPENING, *running, end))[0].shell_errors == 1


@pytest.mark.parametrize("code", [1, 130])
def test_the_models_own_ctrl_c_is_no_failure_and_no_interrupt(session, code):
    running = function("c1", cmd="npm start"), output("c1", "running with session ID 5")
    stop = function("c2", "write_stdin", session_id=5, chars="\x03")
    exited = output("c2", f"exited with code {code}", "^C")
    assert session(rollout(header(), *OPENING, *running, stop, exited))[0].signal_counts == {}


@pytest.mark.parametrize("source", ["cli", {"subagent": {}}])
def test_a_fork_closing_its_copy_of_a_turn_is_no_interrupt(session, source):
    opening = header("fork", forked_from_id="root", source=source)
    stop = notice("turn_aborted", reason="interrupted")
    fork = rollout(opening, *OPENING, stop, start=60, step=0)
    counts, _ = session(rollout(header(), *OPENING), fork)
    assert (counts.signal_counts, counts.attributes["launcher"]) == ({}, "interactive")


def test_each_call_is_billed_once_at_its_tier_and_compactions_too(session):
    tier = notice("thread_settings_applied", thread_settings={"service_tier": "priority"})
    spent = bill("r1", 100), tokens(100), bill("compaction", 30), tier, bill("r2", 5), tokens(105)
    _, events = session(rollout(header(), *OPENING, *spent))
    bills = [(event.output_tokens, event.service_tier) for event in of_kind(events, "usage")]
    assert bills == [(100, None), (30, None), (5, "priority")]


def test_a_reviews_prompt_is_logged_twice_and_counts_once(session):
    twice = prompt("Review the changes."), prompt("Review the changes.")
    assert session(rollout(header(), context(), *twice, OPENING[2], step=0.005))[0].turns == 1


@pytest.mark.parametrize(
    ("fields", "launcher", "repository"),
    [
        ({"cwd": r"C:\Users\me\shop"}, "interactive", "shop"),
        ({"source": "exec", "git": {"repository_url": "git@host:us/shop.git"}}, "headless", "shop"),
        ({"source": None, "cwd": "/home/me"}, None, None),
    ],
)
def test_how_and_where_it_was_launched(session, fields, launcher, repository):
    found = session(rollout(header(**fields), *OPENING))[0].attributes
    assert (found.get("launcher"), found.get("repository")) == (launcher, repository)


def test_exec_json(session):
    command = {"id": "item_0", "type": "command_execution", "command": "bash -lc 'cat a.txt'"}
    end = {"status": "failed", "exit_code": 1, "aggregated_output": NO_FILE}
    mcp = {"id": "item_1", "type": "mcp_tool_call", "error": {"message": "Invalid arguments"}}
    counts, events = session(
        [
            {"type": "thread.started", "thread_id": "run"},
            {"type": "item.started", "item": command},
            {"type": "item.completed", "item": command | end},
            {"type": "item.completed", "item": mcp},
            {"type": "item.completed", "item": {"id": "item_2", "type": "hologram"}},
            {"type": "turn.completed", "usage": {"input_tokens": 90, "output_tokens": 10}},
            {"type": "turn.completed", "usage": {"input_tokens": 200, "output_tokens": 30}},
            {"type": "error", "message": "overloaded"},
            {"type": "turn.failed", "error": {"message": "overloaded"}},
        ]
    )
    assert [call.command for call in of_kind(events, "tool_call")] == ["cat a.txt", None]
    assert (counts.shell_errors, counts.tool_errors, counts.api_errors) == (1, 1, 1)
    assert (counts.session, counts.tokens, counts.attributes["launcher"]) == (
        "run",
        230,
        "headless",
    )


def test_a_here_string_that_is_written_to_a_file_becomes_a_digest(session):
    call = function("c1", cmd="@'\nrate = house_recipe()\n'@ | Set-Content a.py")
    assert "house_recipe" not in repr(session(rollout(header(), *OPENING, call))[1])
