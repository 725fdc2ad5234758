"""Why a model's work was redone or went wrong."""

import nirboard
from nirboard.report.causes import Cause, SignalGroup, commonest_causes
from tests import logs
from tests.report.pages import page_of, texts


def test_causes_are_counted_by_kind_with_their_tools_and_repositories():
    groups = [
        SignalGroup("a", "shell_error", "bad_path", "model", "cat", "shop", 4),
        SignalGroup("a", "tool_error", "bad_path", "model", "Read", "shop", 2),
        SignalGroup("a", "shell_error", "network", "environment", "curl", None, 2),
        SignalGroup("a", "shell_error", "red_tests", None, "pytest", "shop", 50),
        SignalGroup("a", "tool_error", "declined", "user", "Edit", "shop", 50),
        SignalGroup("a", "praise", "thanks", None, None, "shop", 50),
        SignalGroup("b", "complaint", "persists", None, None, "shop", 1),
        SignalGroup("b", "complaint", "persists_zh", None, None, "docs", 2),
    ]
    assert commonest_causes(groups) == [
        Cause("b", "rework", "It still fails", 3, 1, {}, {"docs": 2, "shop": 1}),
        Cause("a", "errors", "Bad path", 6, 0.75, {"cat": 4, "Read": 2}, {"shop": 6}),
        Cause("a", "errors", "Network (the set-up’s fault)", 2, 0.25, {"curl": 2}, {}),
    ]


def test_a_kind_with_no_name_comes_last_however_common():
    groups = [
        SignalGroup("a", "correction", "classifier", None, None, None, 9),
        SignalGroup("a", "correction", "misread", None, None, None, 1),
    ]
    kinds = [cause.kind for cause in commonest_causes(groups)]
    assert kinds == ["It misread the request", "Other corrections"]


def test_a_preview_gives_the_causes_of_the_sessions_in_its_window(tmp_path):
    def grumbling(name, minute):
        session = logs.session(name, "a", success=False, minute=minute)
        said = {"kind": "user", "text": "It still fails.", "attributes": {"repository": "shop"}}
        return [*session, {"session_id": name, "time": logs.at(minutes=minute + 9), **said}]

    source = logs.write(tmp_path / "log.jsonl", [*grumbling("now", 0), *grumbling("old", -9000)])
    result = nirboard.preview(source, report=tmp_path / "page.html", window="1d")

    [cause] = result.to_dict()["causes"]
    assert (cause["kind"], cause["times"]) == ("It still fails", 1)
    assert texts(page_of(result.summary), "#why tbody th") == ["It still fails In shop (1)."]
