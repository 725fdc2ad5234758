"""Finds and removes what names a forgotten person where there is no conversation text.

That is their user id in the name of a source, and the ids of their sessions in an alert.
"""

import json
import re
import shlex
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from markupsafe import escape

from nirboard.home import write_whole
from nirboard.privacy import Key

_PIECE = re.compile(r"[^\W_]+")
_BEFORE = re.compile(r"[^\W_]+[\W_]+$")
_AFTER = re.compile(r"[\W_]+[^\W_]+")
#: A UUID has five pieces.
_MOST_PIECES: Final = 8
#: Inside a longer name, a shorter id is as often a word, a count or a year.
_SHORTEST: Final = 4
_SHORTEST_NUMBER: Final = 6
_TEXT_FILES: Final = {".html", ".json", ".md", ".csv", ".prom", ".svg"}


def users_named_in(names: Iterable[str], key: Key, pseudonyms: Collection[str]) -> dict[str, str]:
    """Find the ids in these paths that have one of `pseudonyms`, and return each with its own."""
    parts = {part for name in names for part in re.split(r"[/\\]|, ", name)}
    return {
        token: pseudonym
        for token in {token for part in parts for token in _tokens(part)}
        for spelling in (token, token.lower())
        if (pseudonym := key.pseudonym("user", spelling)) in pseudonyms
    }


def _tokens(part: str) -> Iterator[str]:
    """What could be a user id in the name of a folder or a file."""
    yield from (whole for whole in (part, part.partition(".")[0]) if any(map(str.isalpha, whole)))
    pieces = [piece.span() for piece in _PIECE.finditer(part)]
    for first, (start, _) in enumerate(pieces):
        for _, end in pieces[first : first + _MOST_PIECES]:
            if end - start >= (_SHORTEST_NUMBER if part[start:end].isdigit() else _SHORTEST):
                yield part[start:end]


@dataclass(frozen=True)
class Traces:
    """What is to be removed from reports and records of runs."""

    renames: list[tuple[re.Pattern[str], str]]
    is_forgotten_session: Callable[[str], bool]

    @classmethod
    def of(
        cls, names: Collection[str], users: dict[str, str], is_forgotten: Callable[[str], bool]
    ) -> "Traces":
        """`users` are the ids that stand in the source `names`, each with its pseudonym."""
        longest_first = sorted(users, key=len, reverse=True)
        return cls([(_in_place(user, names), users[user]) for user in longest_first], is_forgotten)

    def rename(self, text: str) -> str:
        """Give the users their pseudonyms wherever the text names one of their sources."""
        for pattern, pseudonym in self.renames:
            text = pattern.sub(rf"\g<before>{pseudonym}", text)
        return text

    def clean_folder(self, folder: Path) -> list[Path]:
        """Rewrite the reports and other text files under a folder. Returns those that changed."""
        changed = [file for board in folder.rglob("board.json") for file in self._unlist(board)]
        for file in folder.rglob("*") if self.renames else ():
            if file.suffix in _TEXT_FILES and file.is_file():
                changed += _rewrite(file, self.rename)
        return list(dict.fromkeys(changed))

    def _unlist(self, file: Path) -> list[Path]:
        """Take sessions out of a report's alerts. board.json says which, so it is changed last."""
        try:
            board = json.loads(file.read_bytes())
        except ValueError:  # the draft of a killed run
            return []
        lists = {}
        for alert in board.get("alerts", ()):
            kept = [name for name in alert["sessions"] if not self.is_forgotten_session(name)]
            if kept != alert["sessions"]:
                lists[_as_html(alert["sessions"])] = _as_html(kept)
                alert["sessions"] = kept
        if not lists:
            return []
        page = _rewrite(file.with_name("index.html"), lambda text: _relist(text, lists))
        write_whole(file, json.dumps(board, indent=2))
        return [*page, file]


def _as_html(sessions: list[str]) -> str:
    return str(escape(shlex.join(sessions)))


def _relist(page: str, lists: dict[str, str]) -> str:
    """Replace the lists of sessions that end a page's `evidence` commands, after any options."""
    command = rf"(?<=>)(nirboard evidence[^<]*?) ({'|'.join(map(re.escape, lists))})(?=<)"
    return re.sub(
        command, lambda m: f"{m[1]} {lists[m[2]]}" if lists[m[2]] else "(forgotten)", page
    )


def _rewrite(file: Path, change: Callable[[str], str]) -> list[Path]:
    text = file.read_bytes().decode(errors="surrogateescape") if file.is_file() else ""
    if (changed := change(text)) == text:
        return []
    write_whole(file, changed.encode(errors="surrogateescape"))
    return [file]


def _in_place(user: str, names: Iterable[str]) -> re.Pattern[str]:
    """Match an id only beside a word that it has beside it in a source's name.

    The same letters may also be a model's name, or a word of the report's own.
    """
    whole = re.compile(rf"(?<![^\W_]){re.escape(user)}(?![^\W_])")
    places = [(name[: m.start()], name[m.end() :]) for name in names for m in whole.finditer(name)]
    before = {_escaped(word[0]) for start, _ in places if (word := _BEFORE.search(start))}
    after = {_escaped(word[0]) for _, end in places if (word := _AFTER.match(end))}
    is_followed = rf"(?<![^\W_])(?={_escaped(user)}(?:{'|'.join(after) or '(?!)'}))"
    return re.compile(rf"(?P<before>{'|'.join([*before, is_followed])}){_escaped(user)}(?![^\W_])")


def _escaped(text: str) -> str:
    """Match text as it is, and as JSON, HTML, Markdown or a URL would escape it."""
    escapes = r"&#?\w+;|(?:\\+u[0-9a-f]{4}){1,2}|(?:%[0-9A-F]{2}){1,4}"
    return "".join(
        c if c.isascii() and c.isalnum() else rf"(?:\\*{re.escape(c)}|{escapes})" for c in text
    )
