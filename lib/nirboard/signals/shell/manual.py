"""What is known about programs and their messages: the `shell_error` specification, compiled."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Literal, NamedTuple, get_args

from pydantic import PositiveInt

from nirboard.config import Section, Share
from nirboard.signals.detector import Finding
from nirboard.signals.patterns import Pattern, PatternSet
from nirboard.signals.shell.script import ScriptParser
from nirboard.signals.specification import SignalSpec

Cause = Literal["model", "user", "environment"]
Role = Literal[
    "answer", "status", "probe", "lookup", "search", "check", "reader", "endless", "inert",
    "inline", "utility",
]  # fmt: skip
Reason = Literal[
    "interrupted",
    "killed",
    "time_limit",
    "misspelt_program",
    "inline_script",
    "check_failed",
    "utility_error",
    "imposed_wrapper",
    "unexplained",
]

# One slip in a four-letter name scores 0.75.
_MISSPELLING = 0.75


class Blame(Section, frozen=True):
    cause: Cause | None
    score: Share


class ShellErrorOptions(Section, frozen=True):
    command_characters: PositiveInt
    closing_lines: PositiveInt
    reasons: dict[Reason, Blame]
    notices: frozenset[str]
    verdicts: frozenset[str]
    alarms: frozenset[str]
    must_name_argument: frozenset[str]
    went_well: tuple[str, ...]
    serving: tuple[str, ...]
    wrappers: tuple[str, ...]
    imposed_wrappers: frozenset[str]
    misuses: frozenset[str]
    roles: dict[Role, tuple[str, ...]]
    programs: str
    prose: str


class ErrorMessage(NamedTuple):
    """A line of output, and the rule that it matches."""

    rule: str
    line: str


class Manual:
    def __init__(self, signal: SignalSpec) -> None:
        self.options = options = ShellErrorOptions.model_validate(signal.options)
        if missing := set(get_args(Reason)) - options.reasons.keys():
            raise ValueError(f"options.reasons lacks {', '.join(sorted(missing))}")
        self._rules = signal.ranked_rules()
        for name, rule in self._rules.items():
            if rule.cause not in (None, *get_args(Cause)):
                raise ValueError(f"rules.{name}.cause: use model, user, environment or null")
        self._patterns = {name: Pattern(rule.patterns) for name, rule in self._rules.items()}
        self._unless = {name: Pattern(rule.unless) for name, rule in self._rules.items()}
        self._gate = PatternSet(self._patterns)
        self.programs = frozenset(options.programs.split())
        self._prose = frozenset(options.prose.split())
        self.went_well = Pattern(options.went_well)
        self.serving = Pattern(options.serving)
        self.parser = ScriptParser(
            {str(role): lines for role, lines in options.roles.items()},
            options.wrappers,
            options.command_characters,
        )

    def messages(self, output: bytes) -> list[ErrorMessage]:
        """Surest rule first."""
        return [
            ErrorMessage(rule, line.decode(errors="replace"))
            for rule in self._gate.found_in(output)
            for line in _lines(self._patterns[rule], output)
            if not self._unless[rule].found_in(line)
        ]

    def finding(self, rule: str) -> Finding:
        return Finding(rule, self._rules[rule].score, self._rules[rule].cause)

    def reason(self, reason: Reason) -> Finding:
        blame = self.options.reasons[reason]
        return Finding(reason, blame.score, blame.cause)

    def knows(self, program: str) -> bool:
        return program.rstrip("0123456789.") in self.programs or program in self.programs

    def is_misspelt(self, program: str) -> bool:
        """A name that is merely unknown to us gets the benefit of the doubt."""
        if self.knows(program):
            return False
        if program in self._prose or not (program[:1].islower() and program[-1].isalnum()):
            return True
        similar = [known for known in self.programs if abs(len(known) - len(program)) <= 1]
        swapped = any(sorted(known) == sorted(program) for known in similar)
        return swapped or bool(get_close_matches(program, similar, n=1, cutoff=_MISSPELLING))


def _lines(pattern: Pattern, text: bytes) -> Iterator[bytes]:
    read = -1
    for start, end in pattern.spans(text):
        if start > read:
            stop = text.find(b"\n", end)
            read = len(text) if stop < 0 else stop
            yield text[text.rfind(b"\n", 0, start) + 1 : read]
