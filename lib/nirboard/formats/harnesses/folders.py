"""What the folders of OpenCode, Gemini CLI and Cursor say of the files in them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Final

from nirboard.formats.containers.peeking import peek
from nirboard.formats.records import Record

_UUID: Final = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_BOOKKEEPING: Final = ("project", "session_diff", "session_share", "share", "todo", "permission")
_MESSAGE_FACTS: Final = ("id", "role", "modelID", "time")


def placed_sessions(paths: Sequence[Path]) -> Iterator[tuple[Path, Record | None]]:
    """Give the files whose session, or whose parent session, is named only outside them.

    None stands for a file that a harness keeps beside its logs.
    """
    yield from _opencode_storage(paths)
    for path in paths:
        name, folder = _name(path), path.parent
        if folder.name == "subagents" and _UUID.fullmatch(folder.parent.name):  # Cursor
            yield path, {"name": name, "parent": folder.parent.name}
        elif folder.parent.name == "chats" and _UUID.fullmatch(folder.name):  # Gemini CLI
            yield path, {"name": name, "parent": folder.name}
        elif _UUID.fullmatch(name):
            yield path, {"name": name}


def _opencode_storage(paths: Sequence[Path]) -> Iterator[tuple[Path, Record | None]]:
    """OpenCode stores `session/*/ses_*`, `message/ses_*/msg_*` and `part/msg_*/prt_*`."""
    sessions = {_name(path): path for path in paths if path.parent.parent.name == "session"}
    messages = {_name(path): path for path in paths if path.parent.name.startswith("ses_")}

    @cache
    def session_of(message: Path) -> Record:
        path = sessions.get(message.parent.name)
        return {"parentID": peek(path).get("parentID")} if path else {}

    @cache
    def facts_of(message: Path) -> Record:
        info = peek(message)
        facts: Record = {name: info[name] for name in _MESSAGE_FACTS if name in info}
        return facts and facts | {"summary": info.get("summary") is True}

    stores = {path.parent.parent.parent for path in messages.values()}
    for message in messages.values():
        yield message, {"session": session_of(message)}
    for path in paths:
        if owner := messages.get(path.parent.name):
            yield path, {"session": session_of(owner), "message": facts_of(owner)}
        elif path.parent.name in _BOOKKEEPING and path.parent.parent in stores:
            yield path, None


def _name(path: Path) -> str:
    return path.name.partition(".")[0]
