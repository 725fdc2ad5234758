"""Acts on a canary's result: one step up the ramp, back to the incumbent, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from nirboard.canary.result import CanaryResult
from nirboard.config import CanarySettings
from nirboard.configuration import names_in
from nirboard.experiment import Experiment, Period, change
from nirboard.experiment.ramp import Rivals
from nirboard.models import Models


@dataclass(frozen=True)
class Rollout:
    """Changes the allocation file as a canary's results decide."""

    path: Path
    version: int  # of the allocation that the look was made under
    rules: CanarySettings
    models: Models
    now: datetime
    newest: datetime | None  # the last start among the sessions that the look counted

    def apply(self, result: CanaryResult) -> CanaryResult:
        """Change the allocation as this result calls for, and note in it what was done.

        The step is decided while the file is held, so two at once cannot both take one.
        """
        outcome = result

        def edit(before: Experiment) -> Experiment:
            nonlocal outcome
            after, outcome = self._step(before, result)
            return after

        change(self.path, edit)
        return outcome

    def _step(self, before: Experiment, result: CanaryResult) -> tuple[Experiment, CanaryResult]:
        rivals = self._rivals(before.current, result)
        if result.decision == "roll_back" and self._was_just_promoted(before, result):
            rivals = self._rivals(before.history[-2], result)
        elif not self._is_running(before.history, result):
            return before, _unchanged(
                result, "The two models no longer share traffic in this trial."
            )
        if result.decision in ("roll_back", "inconclusive"):
            move = rivals.roll_back
        elif hold := self._hold(before.current, result):
            return before, _unchanged(result, hold)
        else:
            ramp = self.rules.ramp if result.decision == "promote" else self.rules.ramp[:-1]
            move = partial(rivals.step_up, ramp=ramp)
        reason = f"{_title(result)}{result.decision}, as of {result.as_of:%Y-%m-%d %H:%M} UTC. "
        reason += " ".join(result.reasons)
        after = before.with_every_split(move, reason=reason, at=self.now)
        if after == before:
            return before, _unchanged(result, "Only a promotion takes the last step.")
        return after, replace(result, applied=_describe(before.current, after.current, rivals))

    def _rivals(self, period: Period, result: CanaryResult) -> Rivals:
        """The look's two models, as the file names them in that period."""
        names = names_in(period, self.models)
        return Rivals(names.get(result.candidate, ""), names.get(result.incumbent, ""))

    def _was_just_promoted(self, experiment: Experiment, result: CanaryResult) -> bool:
        """Whether the last change was this canary's own, and so is its own to take back."""
        is_own = experiment.current.reason.startswith(f"{_title(result)}promote")
        return is_own and self._is_running(experiment.history[:-1], result)

    def _is_running(self, history: Sequence[Period], result: CanaryResult) -> bool:
        """Whether the two have met in every period since the look's trial began, or else now."""
        for period in reversed(history):
            if not self._rivals(period, result).meet_during(period):
                return False
            if result.since is None or period.start <= result.since:
                break
        return True

    def _hold(self, step: Period, result: CanaryResult) -> str | None:
        """Why the candidate may not get more traffic now."""
        hours = self.rules.step_hours
        due = step.start + timedelta(hours=hours)
        if result.holds:
            return result.holds[0]
        if step.version != self.version:
            return "It was changed while this look was made."
        if self.now < due:
            return f"Its last change was under {hours:g} hours ago."
        if self.newest is None or self.newest < due:
            return f"The sessions that count do not yet cover {hours:g} hours of this step."
        return None


def _title(result: CanaryResult) -> str:
    return f"canary of {result.candidate} against {result.incumbent}: "


def _unchanged(result: CanaryResult, why: str) -> CanaryResult:
    return replace(result, notes=[*result.notes, f"The allocation stays as it is. {why}"])


def _describe(before: Period, after: Period, rivals: Rivals) -> str:
    moves = []
    for stratum in (None, *after.strata):
        old, new = (period.split(stratum).share(rivals.candidate) for period in (before, after))
        if old != new:
            where = "" if stratum is None else f" in {stratum}"
            moves.append(f"from {old * 100:g}% to {new * 100:g}%{where}")
    return f"{rivals.candidate} went {', and '.join(moves)} (version {after.version})."
