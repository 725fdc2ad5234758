import pytest

from tests.formats.agents.transcripts import asks, claude, of_kind, returns, says, uses
from tests.logs import at

ONE_REPLY_IN_THREE_LINES = (
    asks("List the files."),
    says("Listing.", output_tokens=4),
    says(uses("c1", command="ls"), output_tokens=4),
    says(uses("c2", command="pwd"), output_tokens=120),
)


def test_t1_a_reply_in_many_lines_is_billed_once(session):
    counts, events = session(claude(*ONE_REPLY_IN_THREE_LINES))
    assert (counts.output_tokens, counts.model_calls, counts.tool_calls) == (120, 1, 2)
    assert {event.request_id for event in of_kind(events, "usage")} == {"m1"}


def test_t1_lines_that_a_resumed_session_copied_count_once(read):
    more = asks("And the hidden ones?"), says("None.", "m2", output_tokens=7)
    resumed = claude(*ONE_REPLY_IN_THREE_LINES, *more, session="s2")
    rows = [found.counts for found in read(claude(*ONE_REPLY_IN_THREE_LINES), resumed).sessions]
    assert [(row.output_tokens, row.turns, row.tool_calls) for row in rows] == [(127, 2, 2)]


def test_a_fork_joins_its_parent(session):
    copied = [line | {"forkedFrom": {"sessionId": "s1"}} for line in ONE_REPLY_IN_THREE_LINES]
    fork = claude(*copied, asks("Try another way."), session="s2")
    counts, _ = session(claude(*ONE_REPLY_IN_THREE_LINES), fork)
    assert (counts.turns, counts.output_tokens) == (2, 120)


def test_t4_input_leaves_the_cache_out(session):
    _, events = session(claude(says("Hello.", input_tokens=100, cache_read_input_tokens=900)))
    (bill,) = of_kind(events, "usage")
    assert (bill.input_tokens, bill.cache_read_tokens) == (100, 900)


def test_m5_a_client_notice_names_no_model(session):
    notice = says("No response requested.", "n1", "<synthetic>", output_tokens=0)
    failure = says("API Error: 529", "n2", "<synthetic>") | {"isApiErrorMessage": True}
    counts, events = session(claude(asks("Hello."), notice, failure, says("Hello.")))
    assert (counts.model, counts.model_switches, counts.api_errors) == ("model-a", 0, 1)
    assert {event.model for event in events} == {None, "model-a"}


def test_u1_a_tool_result_is_no_turn(session):
    lines = asks("Guess."), says(uses("c", "guess", n=4)), returns("c", "wrong, try again")
    counts, _ = session(claude(*lines))
    assert (counts.turns, counts.signal_counts) == (1, {})


@pytest.mark.parametrize(
    "line",
    [
        asks("That is wrong.", isMeta=True),
        asks("That is wrong.", isCompactSummary=True),
        asks("That is wrong.", isSidechain=True),
        asks("That is wrong.", origin={"kind": "task-notification"}),
        asks("<task-notification>That is wrong.</task-notification>"),
        asks("<command-name>/clear</command-name>"),
    ],
)
def test_u2_injected_text_is_no_turn(session, line):
    counts, _ = session(claude(asks("Add a test."), says("Done."), line))
    assert (counts.turns, counts.signal_counts) == (1, {})


def test_a_prompt_typed_while_the_agent_works_is_a_turn(session):
    queued = {"type": "queued_command", "commandMode": "prompt", "prompt": "Use tabs."}
    _, events = session(claude(says("Working."), {"type": "attachment", "attachment": queued}))
    assert [turn.text for turn in of_kind(events, "user")] == ["Use tabs."]


def test_an_approved_plan_is_a_turn_without_the_models_words(session):
    plan = asks("Implement the following plan:\n\nThis is wrong, and still broken.")
    _, events = session(claude(says("Planned."), plan))
    assert [turn.text for turn in of_kind(events, "user")] == ["Implement the following plan:"]


def test_a_refusal_keeps_its_text_and_an_interrupt_is_no_turn(session):
    refusal = "The user doesn't want to proceed with this tool use. the user said:\nuse make"
    counts, events = session(
        claude(
            says(uses("c", command="gcc main.c")),
            returns("c", refusal, is_error=True),
            asks("[Request interrupted by user for tool use]"),
        )
    )
    assert [event.kind for event in events] == ["tool_call", "tool_result", "interrupt"]
    assert (events[1].text, counts.shell_errors) == (refusal, 0)


@pytest.mark.parametrize(
    ("details", "code"),
    [({}, 0), ({"backgroundTaskId": "b1"}, None), ({"returnCodeInterpretation": "None"}, None)],
)
def test_only_a_clean_exit_has_the_code_zero(session, details, code):
    lines = says(uses("c", command="make")), returns("c", "", {"stdout": "", **details})
    (result,) = of_kind(session(claude(*lines))[1], "tool_result")
    assert (result.exit_code, result.is_error) == (code, False)


@pytest.mark.parametrize(
    "result", [returns("c", "margin = 3", {"file": {}}), returns("c", "     1→margin = 3")]
)
def test_a_file_that_was_read_is_not_kept(session, result):
    _, events = session(claude(says(uses("c", "Read", file_path="a.py")), result))
    assert "margin" not in of_kind(events, "tool_result")[0].text


def test_a_subagent_adds_its_work_but_not_its_model(session):
    work = asks("Search."), says(uses("c", "Grep"), "m2", "model-b", output_tokens=3)
    sidechain = claude(*(line | {"isSidechain": True} for line in work), start=10)
    counts, _ = session(claude(asks("Find it."), says("On it.", output_tokens=5)), sidechain)
    assert (counts.turns, counts.tool_calls, counts.output_tokens) == (1, 1, 8)
    assert (counts.model, counts.model_switches) == ("model-a", 0)


def test_bookkeeping_lines_are_not_rejected(session):
    lines = [
        {"type": "summary", "summary": "A title", "leafUuid": "x"},
        {"type": "file-history-snapshot", "messageId": "x", "snapshot": {}},
        {"type": "not-invented-yet", "sessionId": "s1"},
        {"type": "api-request-blob", "sessionId": "s1", "id": "x", "message": {"role": "user"}},
    ]
    counts, _ = session(lines + claude({"type": "progress"}, asks("Hello.")))
    assert counts.turns == 1


def turns(session, *lines):
    return [turn.text for turn in of_kind(session(claude(*lines))[1], "user")]


def queue(operation, content=None):
    return {"type": "queue-operation", "operation": operation, "content": content}


def attached(prompt, **fields):
    return {
        "type": "attachment",
        "attachment": {"type": "queued_command", "prompt": prompt} | fields,
    }


def command(name, words=""):
    return asks(
        f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>\n"
        f"<command-args>{words}</command-args>"
    )


TABS = "Use tabs."
FIRE = {"type": "system", "subtype": "scheduled_task_fire"}


@pytest.mark.parametrize(
    ("lines", "typed"),
    [
        ([queue("enqueue", TABS), queue("remove")], [TABS]),
        ([queue("enqueue", TABS), queue("remove", TABS)], [TABS]),
        ([queue("enqueue", TABS), queue("remove"), attached(TABS)], [TABS]),
        ([queue("enqueue", TABS), queue("dequeue"), asks(TABS), queue("remove")], [TABS]),
        ([queue("enqueue", TABS), queue("popAll", TABS), queue("remove")], []),
        ([queue("enqueue", TABS), queue("remove"), attached(TABS, isMeta=True)], []),
        ([queue("enqueue", "<task-notification>x</task-notification>"), queue("remove")], []),
        ([queue("enqueue", "/model"), queue("remove")], []),
        ([FIRE, asks(TABS)], []),
        ([FIRE, asks(TABS, isMeta=True), says("Checked.", "m3"), asks("Good.")], ["Good."]),
        ([asks(TABS, turnOrigin="scheduled")], []),
        ([command("debug", "it hangs"), asks("Think.", isMeta=True)], ["/debug\nit hangs"]),
    ],
)
def test_queued_and_scheduled_prompts_count_only_as_a_persons_and_once(session, lines, typed):
    assert turns(session, says("Working."), *lines, says("Done.", "m2")) == typed


def test_a_scheduled_prompt_that_waits_for_a_busy_model_is_no_turn(session):
    moment = {"timestamp": at(seconds=1)}
    fired = FIRE | moment, queue("enqueue", "/loop check") | moment
    later = says("Done.", "m2"), queue("dequeue"), command("loop", "check"), asks("Good.")
    assert turns(session, says("Working."), *fired, *later) == ["Good."]


def test_a_commit_command_is_adoption(session):
    counts, _ = session(claude(asks("Fix it."), says("Fixed."), command("commit")))
    assert counts.signal_counts == {"adoption": 1}


@pytest.mark.parametrize(
    ("after", "interrupts"),
    [([], 0), ([asks("Implement the following plan: x")], 0), ([asks("Wait.")], 1)],
)
def test_a_plan_approved_into_a_new_session_is_no_interrupt(session, after, interrupts):
    lines = (
        asks("Plan it."),
        says(uses("c", "ExitPlanMode")),
        returns("c", "The user doesn't want to proceed with this tool use.", is_error=True),
        asks("[Request interrupted by user for tool use]"),
    )
    counts, _ = session(claude(*lines, *after))
    assert counts.signal_counts.get("interrupt", 0) == counts.tool_failures == interrupts


@pytest.mark.parametrize("tool", [uses("c", command="git push"), uses("c", "Edit")])
@pytest.mark.parametrize(
    "denial",
    [
        "Permission for this action has been denied. Reason: it pushes.",
        "Permission to use Bash with command git push has been denied.",
        "Hook PreToolUse:Bash denied this tool",
    ],
)
def test_a_harnesss_denial_is_neither_the_persons_nor_the_models(read, tool, denial):
    (found,) = read(claude(asks("Go."), says(tool), returns("c", denial, is_error=True))).sessions
    assert [signal.cause for _, signals in found.events for signal in signals] == ["environment"]


def test_a_files_order_stands_when_its_clock_is_set_back_but_not_when_it_is_shuffled(session):
    lines = asks("One."), says("A."), asks("Two."), says("B.", "m2"), asks("Three.")
    set_back = claude(*lines[:4], start=9000) + claude(lines[4])
    reverse = [claude(line, start=100 * n)[0] for n, line in enumerate(lines)][::-1]
    for file in (set_back, reverse):
        assert [one.text for one in of_kind(session(file)[1], "user")] == ["One.", "Two.", "Three."]


def test_a_session_whose_calls_all_failed_counts_for_the_requested_model(session):
    request = {"type": "api-request", "querySource": "sdk", "params": {"model": "model-b"}}
    failure = says("API Error: 529", "n", "<synthetic>") | {"isApiErrorMessage": True}
    counts, _ = session(claude(asks("Hello."), request, failure))
    assert (counts.model, counts.api_errors) == ("model-b", 1)


@pytest.mark.parametrize(("stated", "cost", "tokens"), [(50, 0.5, 50), (20, 0.0, 30)])
def test_the_stated_total_stands_unless_it_is_out_of_date(session, stated, cost, tokens):
    used = {"model-a": {"outputTokens": stated}}
    totals = [{"type": "cost-state", "totalCostUSD": usd, "modelUsage": used} for usd in (0.1, 0.5)]
    counts, _ = session(claude(asks("Hello."), says("Hello.", output_tokens=30), *totals))
    assert (counts.cost, counts.output_tokens) == (cost, tokens)


def test_an_hours_cache_and_an_advisor_are_billed_once(session):
    usage = {
        "cache_creation_input_tokens": 80,
        "cache_creation": {"ephemeral_1h_input_tokens": 80},
        "iterations": [{"type": "advisor_message", "model": "model-b", "output_tokens": 100}],
    }
    lines = says("One.", output_tokens=1, **usage), says("Two.", output_tokens=9, **usage)
    counts, events = session(claude(*lines))
    assert (counts.model, counts.output_tokens) == ("model-a", 109)
    assert sum(event.cache_write_1h_tokens or 0 for event in events) == 80


@pytest.mark.parametrize(
    ("entrypoint", "cwd", "launcher", "repository"),
    [
        ("cli", "/home/dev/orchard", "interactive", "orchard"),
        ("sdk-cli", "C:\\src\\orchard\\.claude\\worktrees\\fix", "headless", "orchard"),
        (None, "/Users/dev", None, None),
    ],
)
def test_a_session_says_how_and_where_it_ran(session, entrypoint, cwd, launcher, repository):
    found = session(claude(asks("Hello.", entrypoint=entrypoint, cwd=cwd)))[0].attributes
    assert (found.get("launcher"), found.get("repository")) == (launcher, repository)


def printed(*lines):
    return [{"session_id": "s1", "uuid": f"out-{n}"} | line for n, line in enumerate(lines)]


INIT = {"type": "system", "subtype": "init", "model": "model-a[1m]", "cwd": "/srv/orchard"}
RUN = printed(
    INIT,
    says(uses("c", command="make"), output_tokens=1),
    returns("c", "Exit code 2", is_error=True),
    asks("That is wrong.", parent_tool_use_id="t"),
    says("Searched.", "m2", "model-b", output_tokens=1) | {"parent_tool_use_id": "t"},
    {"type": "not_invented_yet"},
    {"type": "result", "total_cost_usd": 0.25, "modelUsage": {"model-a": {"outputTokens": 70}}},
)


def test_print_modes_stream_is_a_headless_session(session):
    counts, _ = session(RUN)
    assert (counts.model, counts.model_switches, counts.turns) == ("model-a", 0, 0)
    assert (counts.shell_failures, counts.output_tokens, counts.cost) == (1, 70, 0.25)
    assert counts.attributes["launcher"] == "headless"


def test_a_stream_beside_its_transcript_counts_nothing_twice(session):
    transcript = claude(asks("Build it."), says(uses("c", command="make"), output_tokens=70))
    counts, _ = session(RUN, transcript)
    assert (counts.turns, counts.tool_calls, counts.output_tokens) == (1, 1, 70)


def test_a_stream_whose_calls_all_failed_counts_for_its_model(session):
    counts, _ = session(printed(INIT, {"type": "system", "subtype": "api_retry"}))
    assert (counts.model, counts.api_errors) == ("model-a", 1)
