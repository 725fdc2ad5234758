"""Ctrl-C ends a command with one line that says what is left to do."""

import pytest

from nirboard.project.api import Project
from tests.command import nirboard


@pytest.mark.parametrize(
    ("command", "left"),
    [
        (["forget", "kim"], "The erasure is not finished"),
        (["redact"], "The redaction is not finished"),
        (["tidy"], "Nothing is half-written"),
    ],
)
def test_an_interrupted_command_says_what_is_left(monkeypatch, command, left):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(Project, command[0], interrupted)
    [line] = nirboard(*command, expect=130).err.strip().splitlines()
    assert left in line
    assert "run the same command again" in line
