"""A shell command as the programs that it runs, in order, and what joins each to the next."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import tree_sitter_bash
from tree_sitter import Language, Node

from nirboard.signals.patterns import Pattern, PatternSet, utf8
from nirboard.signals.shell.windows import is_windows_command, statements, windows_body
from nirboard.syntax import SyntaxTree

SHELLS = ("sh", "bash", "zsh", "dash", "ksh")

_BASH = Language(tree_sitter_bash.language())
_JOINTS = {"|": "|", "|&": "|", "&&": "&&", "||": "||"}
_BUILTINS = {"test_command": "test", "declaration_command": "export"}
_SCRIPT_FLAG = re.compile(r"-[a-z]*c")
_HIDES_ERRORS = re.compile(r"(?:2|&)>>? */dev/null")
_OVERWRITTEN = re.compile(r"\A[1&]?>\|? *([^\s>&]+)")
_FOLDER_OR_EXTENSION = re.compile(r"\A.*[/\\]|(?i:\.(?:exe|cmd))\Z", re.DOTALL)
_DEEPEST_SHELL = 3


@dataclass(slots=True)
class Step:
    words: list[str]  # the program's bare name, then its arguments, unquoted
    wrappers: list[str] = field(default_factory=list)  # sudo, timeout, xargs, ...
    then: str = ";"  # or |, && or ||
    silenced: bool = False
    heredoc: str | None = None
    overwrites: list[str] = field(default_factory=list)  # the targets of `>`
    roles: frozenset[str] = frozenset()

    @property
    def program(self) -> str:
        return self.words[0]


@dataclass(frozen=True, slots=True)
class Script:
    steps: Sequence[Step]
    whole: bool  # parsed without error, so that the joints can be trusted

    def any_step(self, role: str) -> bool:
        return any(role in step.roles for step in self.steps)

    @property
    def deciders(self) -> list[Step]:
        """The steps that can set the exit code: those of the closing && chain, last first."""
        pipefail = any(step.program == "set" and "pipefail" in step.words for step in self.steps)
        chain = list(self.steps[-1:])
        for step in reversed(self.steps[:-1]):
            if step.then == "&&" or (step.then == "|" and pipefail):
                chain.append(step)
            elif step.then != "|":
                break
        return chain

    @property
    def masked(self) -> list[Step]:
        """The steps that can fail and still leave an exit code of 0."""
        deciders = set(map(id, self.deciders)) if self.whole else set()
        return [step for step in self.steps if id(step) not in deciders]

    @property
    def sources(self) -> list[Step]:
        """The steps that no pipe feeds."""
        later = [step for before, step in pairwise(self.steps) if before.then != "|"]
        return [*self.steps[:1], *later]


class ScriptParser:
    def __init__(
        self, roles: Mapping[str, Sequence[str]], wrappers: Sequence[str], limit: int
    ) -> None:
        self._roles = PatternSet({role: opening(lines) for role, lines in roles.items()})
        self._wrapper = opening(wrappers)
        self._limit = limit

    def parse(self, command: str) -> Script:
        # tree-sitter's error recovery is quadratic. What a cut drops is mostly a heredoc's body.
        if len(command) > self._limit:
            half = self._limit // 2
            command = command[:half] + command[-half:]
        script = self._parse(command, depth=0)
        for step in script.steps:
            step.roles = frozenset(self._roles.found_in(as_line(step.words)))
        return script

    def _parse(self, command: str, depth: int, *, windows: bool = False) -> Script:
        outer = _windows(command) if windows or is_windows_command(command) else _posix(command)
        steps: list[Step] = []
        whole = outer.whole
        for step in map(self._unwrapped, outer.steps):
            for_windows = windows_body(step.words)
            body = (for_windows or _shell_body(step)) if depth < _DEEPEST_SHELL else None
            if body and (inner := self._parse(body, depth + 1, windows=bool(for_windows))).steps:
                inner.steps[-1].then = step.then
                inner.steps[-1].wrappers += step.wrappers
                steps += inner.steps
                whole &= inner.whole
            else:
                steps.append(step)
        return Script(steps, whole)

    def _unwrapped(self, step: Step) -> Step:
        while True:
            step.words[0] = _FOLDER_OR_EXTENSION.sub("", step.program)
            line = as_line(step.words)
            _, end = next(self._wrapper.spans(line), (0, 0))
            taken = line.count(b" ", 0, end)
            if not 0 < taken < len(step.words):
                return step
            step.wrappers.append(step.program)
            del step.words[:taken]


def _windows(command: str) -> Script:
    """It is never whole, since a cmdlet can fail and leave the exit code at 0."""
    return Script([Step(words, then=then) for words, then in statements(command)], whole=False)


def _posix(command: str) -> Script:
    tree = SyntaxTree(command, _BASH)
    return Script(_steps(tree), whole=not tree.root.has_error)


def _steps(tree: SyntaxTree) -> list[Step]:
    """Goes by the order of tokens, since the grammar nests lists wrongly around a redirection."""
    steps: list[Step] = []
    for node in _walk(tree.root):
        if node.type == "command" and (words := _words(node, tree)):
            steps += [Step(inner, then="|") for inner in _substituted(node, tree)]
            steps.append(Step(words))
        elif node.type in _BUILTINS:
            steps.append(Step([_BUILTINS[node.type]]))
        elif steps and node.type in _JOINTS:
            steps[-1].then = _JOINTS[node.type]
        elif steps and node.type == "heredoc_redirect":
            steps[-1].words.append("<<")
        elif steps and node.type == "heredoc_body":
            fed = (step for step in reversed(steps) if "<<" in step.words)
            next(fed, steps[-1]).heredoc = tree.text(node)
        elif steps and node.type == "file_redirect":
            steps[-1].overwrites += _OVERWRITTEN.findall(tree.text(node))
            steps[-1].silenced |= bool(_HIDES_ERRORS.match(tree.text(node)))
    return steps


def _walk(root: Node, closed: Sequence[str] = ("command", *_BUILTINS)) -> Iterator[Node]:
    pending = root.children[::-1]
    while pending:
        node = pending.pop()
        yield node
        if node.type not in closed:
            pending += node.children[::-1]


def _substituted(command: Node, tree: SyntaxTree) -> Iterator[list[str]]:
    """The commands inside `$(...)`, whose status is lost just as it is in a pipe."""
    nested = (node for node in _walk(command, closed=()) if node.type == "command")
    return filter(None, (_words(node, tree) for node in nested))


def _words(command: Node, tree: SyntaxTree) -> list[str]:
    nodes = command.children_by_field_name("name") + command.children_by_field_name("argument")
    return [_unquoted(tree.text(node)) for node in nodes]


def _shell_body(step: Step) -> str | None:
    flags = pairwise(step.words[1:]) if step.program in SHELLS else ()
    body = next((body for flag, body in flags if _SCRIPT_FLAG.fullmatch(flag)), None)
    return None if body and body.startswith(("$(", "`")) else body  # its text is not known yet


def _unquoted(word: str) -> str:
    if len(word) < 2 or word[0] != word[-1] or word[0] not in "'\"":
        return word
    if word[0] == "'":
        return word[1:-1].replace("'\"'\"'", "'")
    return word[1:-1].replace('\\"', '"')


def as_line(words: Sequence[str]) -> bytes:
    """A step as the patterns read it: one space after each word, and none inside one."""
    return utf8("".join(f"{'_'.join(word.split())} " for word in words))


def opening(patterns: Sequence[str]) -> Pattern:
    return Pattern([rf"\A(?:{pattern}) " for pattern in patterns])
