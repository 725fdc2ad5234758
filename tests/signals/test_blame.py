import json

import pytest

from nirboard.local.causes import error_causes
from nirboard.local.inspection import inspect_files
from nirboard.signals.examples import signals_of
from nirboard.signals.shell.shapes import shape_of
from nirboard.signals.specification import Example

MISSING = "No such file or directory"


def failure(scorer, command, code, output):
    example = Example(command=command, tool="Bash", exit_code=code, text=output)
    return signals_of(scorer, example).get("shell_error")


@pytest.mark.parametrize(
    ("command", "code", "output"),
    [
        ("ls docs/old.md", 2, f"ls: cannot access 'docs/old.md': {MISSING}"),
        ("ls -d ~/a b 2>&1; echo ---; ls docs", 0, f"ls: /Users/x/a: {MISSING}\n---\nindex.md"),
        ("rm a.md && ls a.md", 1, f"ls: a.md: {MISSING}"),
        ("find wiki -type f | sort", 0, f"find: ‘wiki’: {MISSING}"),
        ("rg -n retry src apps", 2, f"rg: apps: {MISSING} (os error 2)\nsrc/a.py:1:retry"),
        ("ls notes/*.md | head", 0, "(eval):1: no matches found: notes/*.md"),
        ("git rev-parse origin/v2", 128, "fatal: ambiguous argument 'origin/v2': unknown revision"),
    ],
)
def test_a_look_for_what_is_not_there_is_no_failure(scorer, command, code, output):
    assert failure(scorer, command, code, output) is None


@pytest.mark.parametrize(
    ("command", "code", "output", "cause"),
    [
        ("ls a.md; cat b.md", 1, f"ls: a.md: {MISSING}\ncat: b.md: {MISSING}", "model"),
        ("ls -la src/lbi", 2, f"ls: cannot access 'src/lbi': {MISSING}", "model"),
        ("cd lbi && ls lbi", 1, f"bash: line 1: cd: lbi: {MISSING}", "model"),
        ("grep version cli/package.json", 2, f"grep: cli/package.json: {MISSING}", "model"),
        ("grep -r x . --include=*.py", 1, "zsh:1: no matches found: --include=*.py", "model"),
        ("ls a.md; pytest", 1, f"ls: a.md: {MISSING}", None),
        ("ls /root", 2, "ls: cannot open directory '/root': Permission denied", "environment"),
        ("rtk grep x --glob a .", 2, "grep: unrecognized option `--glob'", "environment"),
        ("rtk git status", 127, "bash: rtk: command not found", "environment"),
        ("rg x --glob a .", 2, "grep: unrecognized option `--glob'", "environment"),
        ("grep x --glob a .", 2, "grep: unrecognized option `--glob'", "model"),
        ("rtk cat nots.txt", 1, f"cat: nots.txt: {MISSING}", "model"),
    ],
)
def test_a_lookup_or_a_wrapper_excuses_only_its_own_errors(scorer, command, code, output, cause):
    assert failure(scorer, command, code, output).cause == cause


def test_a_shape_ignores_what_differs_each_time():
    first = shape_of("fatal: pathspec 'a/b.py' did not match 3 files in src", {"src"})
    assert first == shape_of("fatal: pathspec 'my notes' did not match 12 files in /tmp/x")
    assert first != shape_of("fatal: invalid reference: origin/main")
    assert shape_of("[digest:0a1b2c] 42") is None


def test_only_a_known_program_is_named(scorer):
    assert failure(scorer, "cd a && helm list", 127, "helm: command not found").tool == "helm"
    assert failure(scorer, "cd a; pytest | tail", 0, "1 failed in 0.1s").tool == "pytest"
    assert failure(scorer, "./acme-payroll --x", 2, "error: unknown flag --x").tool == "Bash"


def test_one_broken_set_up_is_one_cause(tmp_path):
    def session(name, repository, command, output):
        shared = {"session_id": name, "attributes": {"repository": repository}, "call_id": "1"}
        yield shared | {"kind": "tool_call", "model": "model-a", "command": command}
        yield shared | {"kind": "tool_result", "exit_code": 127, "text": output}

    broken = "bash: line {}: helm: command not found"
    events = [
        e for n in range(3) for e in session(f"s{n}", "shop", f"helm get a{n}", broken.format(n))
    ]
    events += session("t", "blog", "helm list", broken.format(1))
    (log := tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, events)))
    first, second = error_causes(inspect_files([log]).sessions)
    assert (first.repository, first.tool, first.errors, first.sessions) == ("shop", "helm", 3, 3)
    assert (first.cause, first.models) == ("environment", {"model-a": 3})
    assert (second.repository, second.shape) == ("blog", first.shape)
