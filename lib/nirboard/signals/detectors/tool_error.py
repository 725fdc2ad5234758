"""Whether a call other than a shell command failed, and whose doing that was."""

from pydantic import PositiveInt

from nirboard.config import Section, Share
from nirboard.signals.detector import Finding, Moment
from nirboard.signals.language.turn import Language
from nirboard.signals.patterns import Pattern, PatternSet, utf8
from nirboard.signals.shell.shapes import shape_of
from nirboard.signals.specification import SignalSpec


class ToolErrorOptions(Section, frozen=True):
    characters: PositiveInt
    announced: tuple[str, ...]
    lookups: frozenset[str]
    unexplained_score: Share


class ToolError:
    """Only a result's opening is read: further in, an error is content that the tool fetched."""

    kinds = ("tool_result",)

    def __init__(self, signal: SignalSpec, _language: Language) -> None:
        self._options = ToolErrorOptions.model_validate(signal.options)
        self._rules = signal.ranked_rules()
        self._gate = PatternSet({name: Pattern(r.patterns) for name, r in self._rules.items()})
        self._announced = Pattern(self._options.announced)

    def detect(self, moment: Moment) -> Finding | None:
        result = moment.event
        if moment.call is None or moment.shell:
            return None
        opening = utf8((result.text or "")[: self._options.characters])
        flagged = result.is_error or result.exit_code
        unflagged = result.is_error is None and result.exit_code is None
        if not (flagged or (unflagged and self._announced.found_in(opening))):
            return None
        tool, shape = moment.call.tool, shape_of(result.text or "")
        name = next(iter(self._gate.found_in(opening)), None)
        if name is None:
            return Finding("unexplained", self._options.unexplained_score, None, tool, shape)
        if name == "bad_path" and (tool or "").rpartition("__")[2] in self._options.lookups:
            return None
        return Finding(name, self._rules[name].score, self._rules[name].cause, tool, shape)
