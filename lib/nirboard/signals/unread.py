"""Finds calls that hold a shell command which no detector could judge."""

import re
from typing import Final

from nirboard.events import OPENED, UNREAD, Event

_SCRIPT_TOOLS: Final = ("exec", "js", "js_repl")
_STARTS_A_SHELL: Final = re.compile(r"\btools\.(?:exec_command|shell\w*)\b|\bchild_process\b")

# Of several words, unlike an editor's `view`, and no slash command.
_COMMAND_ARGUMENT: Final = re.compile(r'(?<!\\)"(?:command|cmd)": ?"(?!/[\w:-]+ )[^\s"]+ \S')


def holds_unread_command(call: Event) -> bool:
    """Whether a call that is no shell call runs a command all the same.

    That is a script whose commands are not known, or an unknown tool that is given a command line.
    """
    hints = call.hints or {}
    if call.command is not None or OPENED in hints:
        return False
    if UNREAD in hints:
        return True
    pattern = _STARTS_A_SHELL if call.tool in _SCRIPT_TOOLS else _COMMAND_ARGUMENT
    return pattern.search(call.arguments or "") is not None
