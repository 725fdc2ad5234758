SOURCE = "def total(basket): return sum(basket)"


def log(*entries):
    place = {"cwd": "/home/ana/trees/fix", "repository": "ana/shop"}
    start = ("session.start", {"sessionId": "s", "selectedModel": "gpt-5", "context": place})
    asked = ("user.message", {"content": "Fix the total"})
    lines = [
        {"type": kind, "data": data, "id": str(n), "timestamp": 1_780_000_000 + n, "parentId": None}
        for n, (kind, data) in enumerate([start, asked, *entries])
    ]
    return {"events.jsonl": lines}


def step(name, arguments, output):
    request = {"toolCallId": name, "name": name, "arguments": arguments}
    return (
        ("assistant.message", {"content": "", "toolRequests": [request], "outputTokens": 10}),
        ("tool.execution_complete", {"toolCallId": name, "result": {"content": output}}),
    )


def shutdown(output):
    usage = {"inputTokens": 1000, "cacheReadTokens": 600, "outputTokens": output}
    return "session.shutdown", {"modelMetrics": {"gpt-5": {"usage": usage}}}


VIEW = step("view", {"path": "a.py"}, f"1. {SOURCE}")


def test_a_session_is_read_with_its_selected_model(read):
    skill = ("user.message", {"content": "How to use PDFs", "source": "skill-pdf"})
    stop = ("abort", {"reason": "user_initiated"})
    counts, events = read(log(skill, *VIEW, ("novel.thing", {}), stop))
    assert (counts.model, counts.turns, counts.interrupted) == ("gpt-5", 1, 1)
    assert counts.attributes["repository"] == "shop"
    assert SOURCE not in repr(events)


def test_a_late_exit_code_belongs_to_its_command(read):
    begun = step("bash", {"command": "make"}, "<command with shellId: 3 is still running>")
    ended = step("read_bash", {"shellId": "3"}, "no\n<shellId: 3 completed with exit code 2>")
    counts, _ = read(log(*begun, *ended))
    assert (counts.commands, counts.shell_failures, counts.tool_failures) == (1, 1, 0)


def test_the_last_shutdown_is_the_whole_bill(read):
    counts, _ = read(log(*VIEW, shutdown(10), *VIEW, shutdown(20)))
    assert (counts.tokens, counts.output_tokens, counts.has_cost) == (1020, 20, 1)


def test_a_session_that_has_not_shut_down_has_no_cost(read):
    counts, _ = read(log(*VIEW, shutdown(10), *VIEW))
    assert (counts.output_tokens, counts.has_cost) == (20, 0)
