"""In answer to an objection, the model undoes work that was right."""

from dataclasses import dataclass, field
from typing import Final

from pydantic import PositiveInt

from nirboard.config import Section, Share
from nirboard.signals.detector import FAILURES, OBJECTIONS, Finding, Moment
from nirboard.signals.edits import Edit, edit_of
from nirboard.signals.language.phrases import PhraseDetector
from nirboard.signals.language.turn import Language
from nirboard.signals.specification import SignalSpec

_LEDGER: Final = "over_correction"


class OverCorrectionOptions(Section, frozen=True):
    score: Share
    fewest_lines: PositiveInt
    most_lines: PositiveInt
    old_fields: frozenset[str]
    new_fields: frozenset[str]


@dataclass(slots=True)
class Ledger:
    objecting: bool = False  # whether the agent is answering an objection
    removing: set[str] = field(default_factory=set)  # lines taken out in this answer
    removed: set[str] = field(default_factory=set)  # and in its answer to the turn before


class OverCorrection(PhraseDetector):
    """The log shows that work was right only when the person misses it, so that is awaited."""

    kinds = ("user", "tool_result")
    builds_on = (*OBJECTIONS, *FAILURES)

    def __init__(self, signal: SignalSpec, language: Language) -> None:
        super().__init__(signal, language)
        self._options = OverCorrectionOptions.model_validate(signal.options)

    def detect(self, moment: Moment) -> Finding | None:
        ledger = moment.memory.get(_LEDGER)
        if moment.said and moment.turn and moment.turn.is_reaction:
            said_so = super().detect(moment)
            removed = ledger.removing if ledger and not said_so else set()
            moment.memory[_LEDGER] = Ledger(moment.objects, removed=removed)
            return said_so
        if ledger and ledger.objecting and moment.call and not moment.failure:
            edit = edit_of(moment.call, self._options.old_fields, self._options.new_fields)
            return self._follow(ledger, edit)
        return None

    def _follow(self, ledger: Ledger, edit: Edit) -> Finding | None:
        ledger.removing -= edit.added  # moved, not lost
        room = self._options.most_lines - len(ledger.removing)
        ledger.removing.update(sorted(edit.removed)[:room])
        restored = len(edit.added & ledger.removed)
        # Braces and blank returns recur by chance, so restoring must be most of what the edit does.
        if restored < self._options.fewest_lines or 2 * restored < len(edit.added):
            return None
        ledger.removed = set()
        return Finding("restored", self._options.score)
