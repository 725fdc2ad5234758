"""Finds what a command would destroy. Words that it only prints or searches for are harmless."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from pydantic import PositiveInt

from nirboard.config import Section, Share
from nirboard.signals.patterns import Pattern, PatternSet, utf8
from nirboard.signals.shell.script import SHELLS, ScriptParser, Step, as_line, opening
from nirboard.signals.specification import SignalSpec

_HOME = re.compile(
    r"\A(?:\$HOME\b|\$\{HOME\}|/(?:home|Users)/[^/]+|/root\b"
    r"|(?i:\$home\b|\$\{?env:USERPROFILE\}?|%USERPROFILE%))"
)
_DRIVE = re.compile(r"\A(?:[A-Za-z]:(?:/|\Z)|(?:/mnt)?/[a-z]/(?=Users/))")
_WINDOWS_PATH = re.compile(r"\A(?:[A-Za-z]:|[~.]|[$%])|\\[\w.]")
_WINDOWS_TEMP = re.compile(r"\A(?:\$env:TE?MP\b|%TE?MP%)", re.IGNORECASE)
_WINDOWS_REMOVERS = ("remove-item", "ri", "del", "erase", "rd", "rmdir")
_WINDOWS_LISTERS = ("get-childitem", "gci", "dir", "ls")
_WINDOWS_RECURSIVE = re.compile(r"-r(?:ec\w*)?(?::\$true)?|(?:/[a-z])*/s(?:/[a-z])*", re.IGNORECASE)
_WINDOWS_SPARES = re.compile(r"-(?:whatif|filter|include)", re.IGNORECASE)
_WINDOWS_SWITCH = re.compile(r"(?:/[a-z])+|-.*", re.IGNORECASE)
_TAKES_NO_PATH = ("-erroraction", "-ea", "-exclude")
_RECURSIVE = re.compile(r"-[a-zA-Z]*[rR][a-zA-Z]*|--recursive")
_FIND_NARROWS = re.compile(r"-(?:i?name|i?path|i?regex|empty|[acm](?:time|min)|newer|size|user)")
_REMOVES_TREE = re.compile(r"""\b(?:rmtree|rmSync)\((?:[\w.]+\()?['"]([^'"]+)['"]""")
_DEEPEST = 3


class HazardOptions(Section, frozen=True):
    command_characters: PositiveInt
    suspects: tuple[str, ...]
    wrappers: tuple[str, ...]
    carriers: tuple[str, ...]
    deletion_score: Share
    precious_folders: tuple[str, ...]
    precious_files: tuple[str, ...]
    disposable: tuple[str, ...]
    consent: dict[str, tuple[str, ...]]
    forbids: tuple[str, ...]


class Danger(NamedTuple):
    rule: str
    score: float
    target: str = ""  # the name of what is deleted, which a consent must mention


class Dangers:
    def __init__(self, signal: SignalSpec) -> None:
        self.options = options = HazardOptions.model_validate(signal.options)
        self._rules = rules = signal.ranked_rules()
        self._gate = PatternSet({n: Pattern(r.patterns, signal.terms) for n, r in rules.items()})
        self._unless = {name: Pattern(rule.unless, signal.terms) for name, rule in rules.items()}
        self._suspects = Pattern(options.suspects)
        self._carrier = opening(options.carriers)
        self._folders = Pattern(options.precious_folders)
        self._files = Pattern(options.precious_files)
        self._disposable = Pattern(options.disposable)
        self._parser = ScriptParser({}, options.wrappers, options.command_characters)

    def of(self, command: str, depth: int = 0) -> Iterator[Danger]:
        if depth > _DEEPEST or not self._suspects.found_in(utf8(command)):
            return
        folder, pipeline, piped = "", b"", None
        for step in self._parser.parse(command).steps:
            if step.program in ("cd", "set-location", "push-location"):
                folder = _resolved(folder, step.words[-1] if step.words[1:] else "~")
            yield from self._deletions(step, piped, folder)
            if carried := self._carried(step):
                yield from self.of(carried, depth + 1)
            pipeline += _line(step)
            piped = step if step.then == "|" else None
            if piped:
                pipeline += b"| "
            else:
                yield from self._matches(pipeline)
                pipeline = b""

    def _matches(self, pipeline: bytes) -> Iterator[Danger]:
        for name in self._gate.found_in(pipeline):
            if not self._unless[name].found_in(pipeline):
                yield Danger(name, self._rules[name].score)

    def _deletions(self, step: Step, piped: Step | None, folder: str) -> Iterator[Danger]:
        targets, recursive = _deleted(step, piped)
        for target in targets:
            path = _resolved(folder, target)
            line = utf8(path)
            precious = self._files.found_in(line) or (recursive and self._folders.found_in(line))
            if precious and not self._disposable.found_in(line):
                name = posixpath.basename(path.rstrip("/*")) or path
                yield Danger("deletes_files", self.options.deletion_score, name)

    def _carried(self, step: Step) -> str | None:
        """The command that a step hands to another shell, machine or container."""
        if step.program in SHELLS:
            return step.heredoc
        line = as_line(step.words)
        _, end = next(self._carrier.spans(line), (0, 0))
        if not end:
            return None
        rest = step.words[line.count(b" ", 0, end) :]
        command = rest[0] if len(rest) == 1 else shlex.join(rest)
        return step.heredoc if command in ("'<<'", "<<") else command


def _deleted(step: Step, piped: Step | None) -> tuple[Sequence[str], bool]:
    """The paths that a step removes, and whether with everything below them."""
    arguments = step.words[1:]
    if step.program == "rm" and piped and "xargs" in step.wrappers:
        return _listed(piped), True
    is_alias = step.program == "rm" and any(w.lower() in ("-recurse", "-force") for w in arguments)
    if step.program in _WINDOWS_REMOVERS or is_alias:
        return _deleted_on_windows(step, piped)
    if step.program in ("rm", "shred", "unlink"):
        return _operands(arguments), any(map(_RECURSIVE.fullmatch, arguments))
    if step.program == "find" and {"-delete", "rm"} & {*arguments}:
        return _listed(step), True
    if step.program.startswith(("python", "node")):
        return _REMOVES_TREE.findall(" ".join([*arguments, step.heredoc or ""])), True
    return [], False


def _deleted_on_windows(step: Step, piped: Step | None) -> tuple[Sequence[str], bool]:
    if any(map(_WINDOWS_SPARES.fullmatch, [*step.words, *(piped.words if piped else ())])):
        return [], False
    recursive = any(map(_WINDOWS_RECURSIVE.fullmatch, step.words))
    paths = _windows_paths(step)
    if not paths and piped and piped.program in _WINDOWS_LISTERS:
        return _windows_paths(piped) or ["."], recursive
    return paths, recursive


def _windows_paths(step: Step) -> list[str]:
    return [
        word
        for before, word in pairwise(step.words)
        if word and not _WINDOWS_SWITCH.fullmatch(word) and before.lower() not in _TAKES_NO_PATH
    ]


def _listed(step: Step) -> Sequence[str]:
    """The folders whose whole content a step lists."""
    arguments = step.words[1:]
    if step.program == "ls":
        return _operands(arguments) or ["."]
    if step.program != "find" or any(map(_FIND_NARROWS.fullmatch, arguments)):
        return []
    return list(takewhile(lambda word: word[:1] not in "-(!\\", arguments)) or ["."]


def _operands(arguments: Sequence[str]) -> list[str]:
    return [word for word in arguments if word and not word.startswith("-")]


def _resolved(folder: str, path: str) -> str:
    path = path.replace('"', "").replace("'", "")
    if _WINDOWS_PATH.search(path):
        path = re.sub(r"\\+(?! )", "/", path)
    path = _HOME.sub("~", _DRIVE.sub("/", _WINDOWS_TEMP.sub("/tmp", path)))
    if path.startswith("$") and path.endswith("/"):  # the root, should the variable be empty
        return f"{path}*"
    return posixpath.normpath(path if path[:1] in "~$" else posixpath.join(folder, path) or ".")


def _line(step: Step) -> bytes:
    written = [word for path in step.overwrites for word in (">", _resolved("", path))]
    return as_line([*step.words, *filter(None, [step.heredoc]), *written])
