"""Decides whether to promote a candidate, continue or roll back. See docs/reference/method.md."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Final

from nirboard.canary.arms import Arms
from nirboard.canary.bounds import Gain, Watch, applies_to, measure_gain, variance_to_clear
from nirboard.canary.breakage import find_breakages
from nirboard.canary.evidence import Evidence
from nirboard.canary.result import Bound, CanaryResult, Decision
from nirboard.canary.witnesses import BEHIND, Witnesses, lead_of
from nirboard.config import CanarySettings
from nirboard.stats.checks.sample_ratio import check_split
from nirboard.stats.checks.verdict import Judgement, judge
from nirboard.stats.metrics import PER_SESSION, SUCCESS, Metrics
from nirboard.time_range import microseconds

#: An estimate that lies nearer its margin than this part of the effect is projected from there.
_NEAREST: Final = 0.25
#: The most that a rate can vary between sessions.
_COIN_VARIANCE: Final = 0.25
#: A step has been seen once the primary metric applies to so many of the candidate's sessions.
_SEEN: Final = 10

_HORIZON: Final = "The canary has ended with no decision, so the incumbent stays."
_NO_SESSION: Final = "No session counts yet."


@dataclass(frozen=True)
class Canary:
    """A sequential test of a candidate against an incumbent, under fixed rules."""

    candidate: str
    incumbent: str
    rules: CanarySettings
    metrics: Metrics

    @property
    def pair(self) -> tuple[str, str]:
        return self.candidate, self.incumbent

    def look(
        self, evidence: Evidence | None, as_of: datetime, *, is_last: bool = False
    ) -> CanaryResult:
        """Test the sessions so far, and decide. An undecided last look is inconclusive."""
        sizes = evidence.counted.sizes().tolist() if evidence else [0, 0]
        result = CanaryResult(
            candidate=self.candidate,
            incumbent=self.incumbent,
            as_of=as_of,
            decision="continue",
            reasons=[_NO_SESSION],
            bounds=[],
            sessions=dict(zip(self.pair, sizes, strict=True)),
            more_sessions=None,
            metric=self.rules.metric,
            holds=[_NO_SESSION],
        )
        if evidence:
            result = Look(self, evidence, self.rules.metric or lead_of(evidence)).fill(result)
        if is_last and result.decision == "continue":
            reasons = [_HORIZON, *result.reasons]
            return replace(result, decision="inconclusive", reasons=reasons, more_sessions=None)
        return result


@dataclass(frozen=True)
class Look:
    """One look at a canary. Going back is safe on any data, and going on takes proof."""

    canary: Canary
    evidence: Evidence
    primary: str

    def fill(self, result: CanaryResult) -> CanaryResult:
        """Put the decision and its grounds into a blank result."""
        decision, reasons = self._decide()
        summed, judgement = self.evidence.summed, self._judgement
        return replace(
            result,
            decision=decision,
            reasons=reasons,
            bounds=self.bounds,
            more_sessions=self._more_sessions() if decision == "continue" else None,
            verdict=judgement.verdict if judgement else None,
            metric=self.primary,
            left_out={name: why for name, why in self._found.items() if isinstance(why, str)},
            holds=[*self._flaws[:1], *self._holds()],
            notes=[*summed.plan.weights.notes, *summed.timeline.notes],
        )

    @cached_property
    def bounds(self) -> list[Bound]:
        """The bounds on each metric that has enough data, the primary one first."""
        return [gain.bound(self.canary.rules.alpha, len(self._gains)) for gain in self._gains]

    @cached_property
    def faults(self) -> list[str]:
        """What the candidate is shown to do worse."""
        breached = [
            f"The candidate is {_worse(bound)}."
            for bound in self.bounds
            if bound.is_breached and not self._witnesses.doubt(bound.metric, BEHIND)
        ]
        margins = {watch.metric: watch.margin for watch in self._watches}
        return breached or list(find_breakages(self.evidence, self.canary.rules, margins))

    def _decide(self) -> tuple[Decision, list[str]]:
        if self.faults:
            return "roll_back", [*self.faults, *(self._flaws if self._judgement else ())]
        if isinstance(why := self._found[self.primary], str):
            no_bounds = f"The primary metric, {self.primary}, has no bounds. {why}"
            return "continue", [no_bounds, *self._flaws]
        unsettled = [
            f"The candidate may yet be {_worse(b)}." for b in self.bounds if not b.is_clear
        ]
        if self._flaws:
            cannot = "The candidate cannot be promoted on these data."
            return "continue", [cannot, *self._flaws, *unsettled]
        if doubts := unsettled or list(self._witnesses.against_promotion(self._watches[0])):
            return "continue", doubts
        shown = "within the margin" if self.bounds[0].margin else "better"
        rest = ", and within the margin on every guardrail with data" if self.bounds[1:] else ""
        return "promote", [f"The candidate is {shown} on {self.primary}{rest}."]

    @cached_property
    def _witnesses(self) -> Witnesses:
        return Witnesses(self.evidence)

    @cached_property
    def _watches(self) -> list[Watch]:
        return Watch.all_of(self.canary.rules, self.canary.metrics, self.primary)

    @cached_property
    def _gains(self) -> list[Gain]:
        return [gain for gain in self._found.values() if isinstance(gain, Gain)]

    @cached_property
    def _found(self) -> dict[str, Gain | str]:
        """Each metric's gain, or why it has none. Late verdicts can only count against."""
        found = {watch.metric: self._gain(self.evidence.counted, watch) for watch in self._watches}
        if self.primary == SUCCESS and self.evidence.late.are_too_many:
            both = found[SUCCESS], self._gain(self.evidence.whole, self._watches[0])
            gains = [gain for gain in both if isinstance(gain, Gain)]
            found[SUCCESS] = min(gains, key=lambda gain: gain.room) if gains else both[0]
        return found

    def _gain(self, arms: Arms, watch: Watch, least: int | None = None) -> Gain | str:
        if obstacle := self._lack_of_data(watch.metric) or self._shortfall(arms, watch, least):
            return obstacle
        gain = measure_gain(arms, self.evidence.measures[watch.metric], watch)
        if gain is None:
            return "No one used both models at the same time and on the same kind of work."
        if not gain.watch.effect:
            return "The incumbent's is 0, so a margin that is a part of it means nothing."
        is_idle = gain.is_flat and watch.metric != self.primary
        return "It is the same in every session." if is_idle else gain

    def _lack_of_data(self, metric: str) -> str | None:
        if (measure := self.evidence.measures.get(metric)) is None:
            return "No person saw these replies."
        models = self.evidence.summed.cells.models
        lacking, [part, *others] = [models[model] for model in measure.no_data], measure.parts
        # A candidate that earns no verdict at all must not escape a roll-back by its silence.
        silence_is_worst = (
            part.denominator in PER_SESSION and part.better == "higher" and not others
        )
        if not lacking or (lacking == [self.canary.candidate] and silence_is_worst):
            return None
        why = next(iter(measure.no_data.values()))
        return why if len(lacking) == len(models) else f"For {lacking[0]} alone. {why}"

    def _shortfall(self, arms: Arms, watch: Watch, least: int | None) -> str | None:
        rules, unit = self.canary.rules, {"user": "user", "paired": "task"}.get(arms.routing)
        least = least or (rules.min_buckets if unit else rules.min_sessions)
        sizes = arms.sizes(applies_to(arms, self.evidence.measures[watch.metric]), units=True)
        if sizes.min() >= least:
            return None
        return (
            f"No data yet: it takes {least} {unit or 'session'}s of each model that it applies to, "
            f"and {self.canary.pair[sizes.argmin()]} has {sizes.min():,}."
        )

    @cached_property
    def _judgement(self) -> Judgement | None:
        return judge(self.evidence.summed) if self.evidence.summed.roster.ranked else None

    @cached_property
    def _flaws(self) -> list[str]:
        """What keeps these data from proving a candidate good."""
        summed, judgement, late = self.evidence.summed, self._judgement, self.evidence.late
        flaws = [late.describe()] if late.are_too_many else []
        if judgement is None:
            split, models = check_split(summed), summed.cells.models
            flaws += [f"{split.note} {split.fix}"] if split.passed is False else []
            waits = (f"{models[model]}: {why}" for model, why in summed.roster.reasons.items())
            flaws += [" ".join(["The design cannot be checked yet.", *waits])]
        elif judgement.verdict != "randomised":
            flaws += [f"The verdict is {judgement.verdict}, not randomised.", *judgement.reasons]
        return flaws

    def _holds(self) -> Iterator[str]:
        """The present step is read on its own too, or a good past would hide a bad present."""
        counted, step = self.evidence.counted, self.evidence.step
        yield from _warning_signs(self._gains, self.primary, "So far")
        present = counted.where(counted.started >= microseconds(step)) if step else counted
        found = [self._gain(present, watch, _SEEN) for watch in self._watches]
        if isinstance(found[0], str):
            yield f"The present step has not been seen on {self.primary}. {found[0]}"
        elif (size := present.sizes()[0]) < (least := self.canary.rules.min_sessions):
            yield f"The candidate has {size} sessions on the present step, and needs {least}."
        if present.table.num_rows < counted.table.num_rows:
            gains = [gain for gain in found if isinstance(gain, Gain)]
            yield from _warning_signs(gains, self.primary, "On the present step")

    def _more_sessions(self) -> int | None:
        """How many more sessions it takes to decide, if the estimates stay as they are."""
        alpha, arms = self.canary.rules.alpha, self.evidence.counted
        if losses := [gain for gain in self._gains if gain.room < 0]:
            growth = min(_growth(gain, alpha / len(self._gains)) for gain in losses)
        elif self._flaws and self._judgement:
            return None
        elif isinstance(self._found[self.primary], Gain):
            growth = max(_growth(gain, alpha) for gain in self._gains)
        else:
            growth = self._first_guess()
        return _about((growth - 1) * arms.table.num_rows) if growth > 1 else None

    def _first_guess(self) -> float:
        """With no estimate, the gain is taken to be the effect worth detecting."""
        arms, watch = self.evidence.counted, self._watches[0]
        if watch.unit != "rate" or self._lack_of_data(watch.metric):
            return 0
        sizes = arms.sizes(applies_to(arms, self.evidence.measures[watch.metric]), units=True)
        needed = variance_to_clear(watch.effect, watch.effect, self.canary.rules.alpha)
        return float((_COIN_VARIANCE / sizes).sum()) / needed if sizes.all() else 0


def _worse(bound: Bound) -> str:
    return f"worse on {bound.metric}{' by more than the margin' if bound.margin else ''}"


def _warning_signs(gains: Sequence[Gain], primary: str, when: str) -> Iterator[str]:
    """There are several guardrails, so each is allowed one standard error of bad luck."""
    for gain in gains:
        luck = 0 if gain.watch.metric == primary else math.sqrt(gain.variance)
        if -gain.difference > max(gain.watch.margin, gain.watch.effect, luck):
            yield f"{when} the candidate looks much worse on {gain.watch.metric}."


def _growth(gain: Gain, alpha: float) -> float:
    gap = max(abs(gain.room), _NEAREST * gain.watch.effect)
    return gain.variance / variance_to_clear(gap, gain.watch.effect, alpha)


def _about(sessions: float) -> int:
    """Two digits, rounded up."""
    whole = max(math.ceil(sessions), 1)
    unit: int = 10 ** max(len(str(whole)) - 2, 0)
    return math.ceil(whole / unit) * unit
