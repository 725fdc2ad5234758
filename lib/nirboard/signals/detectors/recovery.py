"""The model gets past an error of its own, with no help from a person."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Final

from pydantic import PositiveInt

from nirboard.config import Section, Share
from nirboard.events import Event
from nirboard.signals.detector import FAILURES, Finding, Moment
from nirboard.signals.language.turn import Language
from nirboard.signals.shell.script import ScriptParser
from nirboard.signals.specification import SignalSpec

_NAME = re.compile(r"(?<![\w-])\w[\w.+-]{2,}")
_SETBACK: Final = "recovery"
_SAME_PROGRAM = 0.65
_MOST_NAMES = 64


class RecoveryOptions(Section, frozen=True):
    score: Share
    command_characters: PositiveInt
    wrappers: tuple[str, ...]
    incidental: frozenset[str]
    delivered: frozenset[str]
    aimless: frozenset[str]


@dataclass(slots=True)
class Aim:
    """What calls were trying to do, as far as the names in them tell."""

    programs: set[str] = field(default_factory=set)
    operands: set[str] = field(default_factory=set)
    unknown: bool = False  # a call that could not even start, so any that works replaces it

    def absorb(self, other: "Aim") -> None:
        if len(self.programs) + len(self.operands) < _MOST_NAMES:
            self.programs |= other.programs
            self.operands |= other.operands
        self.unknown |= other.unknown

    def is_met_by(self, other: "Aim") -> bool:
        if self.unknown or self.operands & other.operands:
            return True
        return any(get_close_matches(p, self.programs, 1, _SAME_PROGRAM) for p in other.programs)


class Recovery:
    """Errors in a row are one setback. It ends when a call with the same aim goes through."""

    kinds = ("user", "tool_result")
    builds_on = FAILURES

    def __init__(self, signal: SignalSpec, _language: Language) -> None:
        self._options = options = RecoveryOptions.model_validate(signal.options)
        self._parser = ScriptParser({}, options.wrappers, options.command_characters)

    def detect(self, moment: Moment) -> Finding | None:
        if moment.said:
            moment.memory.pop(_SETBACK, None)
        if moment.call is None:
            return None
        failure = moment.failure
        if failure and failure.cause == "model":
            aim = self._aim(moment.call)
            aim.unknown = failure.rule in self._options.aimless
            moment.memory.setdefault(_SETBACK, Aim()).absorb(aim)
            return None
        setback = moment.memory.get(_SETBACK)
        went_through = not failure or failure.rule in self._options.delivered
        if not (setback and went_through and setback.is_met_by(self._aim(moment.call))):
            return None
        del moment.memory[_SETBACK]
        return Finding("retried", self._options.score)

    def _aim(self, call: Event) -> Aim:
        if call.command is None:
            # An operand must match exactly, and two tools with names alike are still two tools.
            return Aim(operands={f"tool {call.tool}"})
        steps = self._parser.parse(call.command).steps
        steps = [step for step in steps if step.program not in self._options.incidental] or steps
        arguments = (word.rpartition("/")[2] for step in steps for word in step.words[1:])
        operands = {name for word in arguments for name in _NAME.findall(word)}
        return Aim({step.program for step in steps}, operands)
