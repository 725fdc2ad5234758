import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nirboard.signals.examples import signals_of
from nirboard.signals.specification import Example

FINE = "fine"
NOBODY = None
MISSING = "No such file or directory"
TRACE = 'Traceback (most recent call last):\n  File "{}", line 1, in <module>\n{}'


@pytest.fixture(scope="module")
def judge(scorer):
    """The cause of a failure, or FINE. `status` is an exit code, an error flag or None."""

    def judge(command, status, output):
        field = "is_error" if isinstance(status, bool) else "exit_code"
        example = Example(command=command, text=output, **{field: status})
        signal = signals_of(scorer, example).get("shell_error")
        return signal.cause if signal else FINE

    return judge


def cases(*rows):
    return pytest.mark.parametrize(
        ("command", "status", "output", "expected"), rows, ids=[row[0][:50] for row in rows]
    )


@cases(
    ("sudo /usr/bin/grep -q swap /etc/fstab", 1, "", FINE),
    ("cmp a.bin b.bin", 1, "a.bin b.bin differ: byte 9, line 1", FINE),
    ("cmp a.bin b.bin", 1, "cmp: EOF on a.bin after byte 4", FINE),
    ("set -euo pipefail; grep beta notes | wc -l", 1, "0", FINE),
    ("systemctl is-active db", 3, "inactive", FINE),
    ("git config user.email", 1, "", FINE),
    ("command -v deno", 1, "", FINE),
    ("which deno", 1, "which: no deno in (/usr/bin:/bin)", FINE),
    ("type deno", 1, "bash: type: deno: not found", FINE),
    ("[[ -n $CI ]]", 1, "", FINE),
    ("! grep -q x notes", 1, "", FINE),
    ("git -C app diff --exit-code", 1, "-error: old\n+Permission denied", FINE),
    ("git ls-files | xargs grep -l beta", 123, "", FINE),
    ("ls out 2>/dev/null", 2, "", FINE),
    ("make test | grep FAIL", 1, "", FINE),
    ("sh -c \"cd lib && rg 'a|b'\"", 1, "", FINE),
    ("n=$(grep -c x notes)", 1, "", FINE),
    ("npm run build && grep -r beta dist", 1, "built in 2s", FINE),
    ("grep -r beta .", True, "", FINE),
    ("diff a b", True, "1c1\n< x\n---\n> y", FINE),
    ("grep -y", True, "grep: invalid option -- 'y'", "model"),
    ("cd lbi && rg beta", 1, "(eval):cd:1: no such file or directory: lbi", "model"),
    ("cat a.tx | grep beta", 1, f"cat: a.tx: {MISSING}", "model"),
    ("grep '[a' notes", 2, "grep: Unmatched [, [^, [:, [., or [=", "model"),
    ("test -f Makefile && make", 2, "make: *** [all] Error 1", NOBODY),
    ("pytest && grep ok report", 1, "2 failed in 0.2s", NOBODY),
    ("grep x notes; python job.py", 1, "", NOBODY),
    ("echo grep && false", 1, "", NOBODY),
)
def test_exit_1_can_be_an_answer(judge, command, status, output, expected):
    assert judge(command, status, output) == expected


@cases(
    ("npx jest || true", 0, "Tests:       3 failed, 9 passed, 12 total", NOBODY),
    ("uv run mypy . ; echo $?", 0, "a.py:3: error: Bad type\nFound 1 error in 1 file\n1", NOBODY),
    ("make 2>&1 | tail -1", 0, "make: *** [Makefile:4: app] Error 2", NOBODY),
    ("cat notes; go vet ./... | head", 0, "hello\na.go:3:1: unreachable code", NOBODY),
    ("python job.py 2>&1 | tail", 0, TRACE.format("job.py", "KeyError: 'a'"), NOBODY),
    ("node -e 'x.y'; echo done", 0, "ReferenceError: x is not defined\n  at e\ndone", "model"),
    ("python - <<E 2>&1 | tail\n1/0\nE", 0, TRACE.format("<stdin>", "ZeroDivisionError"), "model"),
    ("git log --onelin | head", 0, "fatal: unrecognized argument: --onelin", "model"),
    ("npm run tset 2>&1 | tail", 0, 'npm error Missing script: "tset"\nnpm error Log: x', "model"),
    ("pytest --nope | tail", 0, "pytest: error: unrecognized arguments: --nope", "model"),
    ("pytest t.py | tail", 0, "ERROR: file or directory not found: t.py\nno tests ran", "model"),
    ("sl -l | wc -l", 0, "bash: line 1: sl: command not found\n0", "model"),
    ("echo $(cat VERSON)", 0, f"cat: VERSON: {MISSING}\n", "model"),
    ("cp a.tx b || true", 0, f"cp: cannot stat 'a.tx': {MISSING}", "model"),
    ("yq . a.yml | head", 0, "bash: yq: command not found", "environment"),
    ("docker ps | wc -l", 0, "Cannot connect to the Docker daemon at unix:///d\n0", "environment"),
    ("git pull | tail", 0, "fatal: unable to access: Could not resolve host: h", "environment"),
    ("ls out || echo none", 0, f"ls: cannot access 'out': {MISSING}\nnone", FINE),
    ("pytest | tail -2", 0, "ERROR: expected in this test\n8 passed in 1.0s", FINE),
    ("cargo test | tail -1", 0, "test result: ok. 4 passed; 0 failed", FINE),
    ("pip install x | tail", 0, "WARNING: Connection reset\nSuccessfully installed x", FINE),
)
def test_a_clean_exit_can_hide_a_failure(judge, command, status, output, expected):
    assert judge(command, status, output) == expected


@cases(
    ("cat ci.log | tail -2", 0, "FAILED t.py::a\n1 failed in 2s", FINE),
    ("cat ci.log | head", 0, f"cat: other.txt: {MISSING}\nbash: foo: command not found", FINE),
    ("grep -h error app.log | sort", 0, "error: connection refused", FINE),
    ("docker logs api 2>&1 | tail", 0, TRACE.format("api.py", "OSError: No space left"), FINE),
    ("journalctl -u db | tail; echo end", 0, "fatal: out of memory\nend", FINE),
    ("curl -s localhost/log | head", 0, "error: Permission denied", FINE),
    ("echo 'error: unknown option' | tee x", 0, "error: unknown option", FINE),
    ("./deploy --help | head", 0, "usage: deploy [options]", FINE),
    ("python job.py", 0, TRACE.format("job.py", "KeyError: 'a'"), FINE),
    ("cat job.log", False, TRACE.format("job.py", "KeyError: 'a'"), FINE),
    ("cat job.log", None, "bash: foo: command not found", FINE),
)
def test_error_words_can_be_content(judge, command, status, output, expected):
    assert judge(command, status, output) == expected


@cases(
    ("yes | head -1", 141, "y", FINE),
    ("timeout -s KILL 2s kubectl logs -f api", 137, "", FINE),
    ("timeout 4 python -m http.server", 124, "Serving HTTP", FINE),
    ("timeout 9 sh -c 'npm start'", 124, "listening", FINE),
    ("timeout 2 ping db", True, "64 bytes from db", FINE),
    ("timeout 5 ./api", 124, "Listening on :8080", FINE),
    ("timeout 5 go test", 124, "Listening on :8080", "environment"),
    ("timeout 30 pytest", 124, "....", "environment"),
    ("cargo build", 137, "", "environment"),
    ("cargo build", -9, "", "environment"),
    ("npm ci", 130, "^C", "user"),
)
def test_signals(judge, command, status, output, expected):
    assert judge(command, status, output) == expected


@cases(
    ("rm -r out", True, "The user declined to run this command.", "user"),
    ("rm -r out", True, "Permission to use Bash has been denied.", "environment"),
    ("rm -r out", 1, "Tool call cancelled by the user", "user"),
    ("make", True, "cc a.c\n[Request interrupted by user for tool use]", "user"),
    ("grep -r beta .", True, "Command timed out", "environment"),
    ("make", True, "Command blocked by sandbox policy", "environment"),
    ("grep -h rejected ui.txt", 0, "The user rejected the call", FINE),
    ("cat ui.txt", False, "The user rejected the call", FINE),
    ("rg declined", None, "ui.py:4: 'declined by user'", FINE),
)
def test_refusals(judge, command, status, output, expected):
    assert judge(command, status, output) == expected


@cases(
    ("make", None, "Error: Exit code 137", "environment"),
    ("make", None, "Chunk ID: 1\nProcess exited with code 130\nOutput:\n", "user"),
    ("make", None, '{"stdout": "", "stderr": "oh", "returncode": 2}', NOBODY),
    ("make", None, '{"output": "a\\[cut:9]\nb", "metadata": {"exit_code": 2}}', NOBODY),
    ("make", None, "<returncode>124</returncode>\n<output>\n</output>", "environment"),
    ("make", None, "cc a.c\n[Command finished with exit code 2]", NOBODY),
    ("make", None, "\x1b[31ma.c:1:2: error: no\x1b[0m\r\n", NOBODY),
    ("rg beta", True, "Exit code 1", FINE),
    ("cat run.txt", None, "step one\nExit code 3", FINE),
    ("cat run.txt", None, "Exit code: 0\nWall time: 1 seconds\nOutput:\nExit code: 3", FINE),
    ("cat run.json", 0, '{"output": "", "exit_code": 3}', FINE),
    ("cat run.txt", False, "Exit code 3", FINE),
    ("npm start", None, "Process running with session ID 1\nOutput:\nError: retrying", FINE),
    ("make", None, "", FINE),
)
def test_where_the_code_is(judge, command, status, output, expected):
    assert judge(command, status, output) == expected


@cases(
    ("dokcer ps", 127, "bash: dokcer: command not found", "model"),
    ("Sure, here it is", 127, "bash: Sure,: command not found", "model"),
    ("hyperfine ls", 127, "bash: hyperfine: command not found", "environment"),
    ("python3.12 -V", 127, "bash: python3.12: command not found", "environment"),
    ("npm test", 127, "sh: 1: mocha: not found", "environment"),
    ("./scirpts/go.sh", 127, f"bash: ./scirpts/go.sh: {MISSING}", "model"),
    ("python mian.py", 2, f"python: can't open file '/w/mian.py': [Errno 2] {MISSING}", "model"),
    ("make tset", 2, "make: *** No rule to make target 'tset'.  Stop.", "model"),
    ("if true; echo", 2, "bash: -c: line 2: syntax error: unexpected end of file", "model"),
    ("cut a.csv", 1, "cut: you must specify a list of bytes, characters, or fields", "model"),
    ("npx jest crt.test.js", 1, "No tests found, exiting with code 1", "model"),
    ("go test -fast", 2, "flag provided but not defined: -fast", "model"),
    ("psql -c 'selec 1'", 1, 'ERROR:  syntax error at or near "selec"', "model"),
    ("python -c 'import yaml'", 1, "ModuleNotFoundError: No module named 'yaml'", "environment"),
    ("go build", 1, "a.go:3:2: get x: dial tcp: lookup proxy: no such host", "environment"),
    ("git push", 1, "! [remote rejected] main (protected branch hook declined)", "environment"),
    ("apt install jq", 100, "E: Could not open lock file (13: Permission denied)", "environment"),
    ("pytest", 1, "E  ConnectionError: Connection refused\n1 failed in 1s", NOBODY),
    ("make", 2, f"a.c:1:10: fatal error: b.h: {MISSING}", NOBODY),
    ("python job.py", 1, f"FileNotFoundError: [Errno 2] {MISSING}: 'job/in.csv'", NOBODY),
    ("python job.py", 1, "OSError: [Errno 22] Invalid argument", NOBODY),
    ("git merge dev", 1, "CONFLICT (content): Merge conflict in a.py", NOBODY),
    ("./job", True, "", NOBODY),
)
def test_causes(judge, command, status, output, expected):
    assert judge(command, status, output) == expected


def test_a_command_past_the_cap_is_judged_by_its_ends(judge):
    command = "cat > a.txt <<E\n" + "words\n" * 5000 + "E\ngrep beta a.txt"
    assert judge(command, 1, "") == FINE


@settings(max_examples=150, deadline=None)
@given(command=st.text("ab $(){}[]|&;<>'\"`\\\n=!/\x00é"), status=st.sampled_from([0, 1, True]))
def test_any_command_gets_a_judgement(judge, command, status):
    assert judge(command, status, f"bash: a: {MISSING}") in (FINE, NOBODY, "model")


def test_reference_cases(judge, shared):
    lines = (shared / "cases" / "shell.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    found = [(r["command"], judge(r["command"], r["exit_code"], r["output"])) for r in rows]
    assert found == [(r["command"], r["cause"] if r["failed"] else FINE) for r in rows]
