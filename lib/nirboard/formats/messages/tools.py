"""Tool calls, and which of them run a shell command."""

import re
import shlex
from dataclasses import replace
from typing import Any

from nirboard.events import Event
from nirboard.formats.messages.values import canonical, structure

# In lower case, without punctuation or a namespace.
_SHELL_TOOLS = frozenset({
    "bash", "bashcodeexecution", "bashcommand", "bashtool", "cmdrun", "execcommand", "executebash",
    "executecommand", "executeshell", "executeshellcommand", "localshell", "runbash",
    "runbashcommand", "runcommand", "runinterminal", "runshell", "runshellcommand",
    "runterminalcmd", "runterminalcommand", "sh", "shell", "shellcommand", "shellexec", "terminal",
})  # fmt: skip
_WINDOWS_SHELL_TOOLS = frozenset(
    {"cmd", "executepowershell", "powershell", "pwsh", "runpowershell"}
)
_COMMAND_KEYS = ("command", "cmd", "commands", "script", "CommandLine")
_SHELL_WITH_SCRIPT = re.compile(r"(\S*/)?(ba|z|da)?sh -[a-z]*c")


def tool_call(name: Any, arguments: Any, call_id: Any = None) -> Event:
    """A shell tool's command goes in `command`, and only the rest in `arguments`."""
    arguments, command = structure(arguments), None
    if isinstance(name, str) and _is_shell(name):
        command, arguments = _take_command(arguments)
    if arguments in (None, "", {}):
        arguments = None
    elif not isinstance(arguments, str):
        arguments = canonical(arguments)
    return Event(kind="tool_call", tool=name, call_id=call_id, command=command, arguments=arguments)


def with_windows_command(event: Event) -> Event:
    """Make a stored call of a PowerShell or cmd tool a shell call.

    `tool_call` cannot do it: a call's id may digest its fields, and lakes hold those ids.
    """
    is_plain_call = event.kind == "tool_call" and event.command is None
    if not is_plain_call or _own_name(event.tool or "") not in _WINDOWS_SHELL_TOOLS:
        return event
    call = tool_call("shell", event.arguments)
    return replace(event, command=call.command, arguments=call.arguments)


def _is_shell(name: str) -> bool:
    return name == "container.exec" or _own_name(name) in _SHELL_TOOLS


def _own_name(name: str) -> str:
    return re.sub("[_ -]", "", name.rpartition("__")[2].rpartition(".")[2].lower())


def _take_command(arguments: Any) -> tuple[str | None, Any]:
    if isinstance(arguments, dict):
        for key in _COMMAND_KEYS:
            if command := _command(arguments.get(key), is_argv=key != "commands"):
                return command, {name: value for name, value in arguments.items() if name != key}
        return None, arguments
    is_torn_json = isinstance(arguments, str) and arguments.startswith('{"')
    command = None if is_torn_json else _command(arguments, is_argv=True)
    return command, None if command else arguments


def _command(value: Any, *, is_argv: bool) -> str | None:
    if isinstance(value, str):
        return value
    if not isinstance(value, list) or not all(isinstance(word, str) for word in value):
        return None
    if not is_argv or len(value) == 1:
        return "\n".join(value)
    if len(value) == 3 and _SHELL_WITH_SCRIPT.fullmatch(" ".join(value[:2])):
        return str(value[2])
    return shlex.join(value)
