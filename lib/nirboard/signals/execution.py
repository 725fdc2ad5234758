"""Counts how a session's calls went."""

from dataclasses import dataclass

from nirboard.events import SCRIPTED
from nirboard.signals.detector import Moment
from nirboard.signals.session import Session
from nirboard.signals.unread import holds_unread_command


@dataclass(slots=True)
class Execution:
    """A setback opens with an error of the model's, and lasts until a recovery or a person."""

    row: Session
    _in_setback: bool = False

    def add(self, moment: Moment, *, is_own: bool) -> None:
        """Take the session's next event. Of another model's call, only its being made counts."""
        if moment.said:
            self._in_setback = False
        elif moment.event.kind == "tool_call":
            self._count_call(moment, is_own=is_own)
        elif moment.call and is_own:
            self._count_result(moment)

    def _count_call(self, moment: Moment, *, is_own: bool) -> None:
        row, hazard = self.row, moment.found.get("hazard")
        row.tool_calls += SCRIPTED not in (moment.event.hints or ())
        row.unread_commands += holds_unread_command(moment.event)
        row.commands += moment.event.command is not None
        row.endangered |= is_own and hazard is not None and hazard.cause == "unconfirmed"

    def _count_result(self, moment: Moment) -> None:
        row, result, failure = self.row, moment.event, moment.failure
        cause = failure.cause if failure else None
        finished, erred = cause != "user", cause == "model"
        if moment.shell:
            has_status = moment.shell.has_status
            row.commands_finished += finished
            row.commands_with_status += has_status
            row.shell_failures += failure is not None
            row.shell_errors += erred
        else:
            has_status = bool(failure) or (result.is_error, result.exit_code) != (None, None)
            row.tools_finished += finished
            row.tools_with_status += has_status
            row.tool_failures += failure is not None
            row.tool_errors += erred
        row.results_with_status += has_status
        if finished:
            self._count_attempt(erred=erred, recovered="recovery" in moment.found)

    def _count_attempt(self, *, erred: bool, recovered: bool) -> None:
        row = self.row
        if self._in_setback and (erred or recovered):
            row.recoveries += recovered
            self._in_setback = not recovered
        else:
            row.first_tries += 1
            row.first_passes += not erred
            row.setbacks += erred
            self._in_setback |= erred
        row.unrecovered = int(row.recoveries < row.setbacks)
