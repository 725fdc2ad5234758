"""Decides whether to promote a candidate, continue or roll back. See docs/reference/method.md."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Final

from nirboard.canary.bounds import Gain, Watch, measure_gains, variance_to_clear
from nirboard.canary.result import Bound, CanaryResult, Decision
from nirboard.config import CanarySettings
from nirboard.stats.checks.sample_ratio import check_split
from nirboard.stats.checks.verdict import judge
from nirboard.stats.summed import Summed

#: An estimate that lies nearer its margin than this part of the effect is projected from there.
_NEAREST: Final = 0.25
#: The most that a rate can vary between sessions.
_COIN_VARIANCE: Final = 0.25

_HORIZON: Final = "The canary has ended with no decision, so the incumbent stays."


@dataclass(frozen=True)
class Canary:
    """A sequential test of a candidate against an incumbent, under fixed rules."""

    candidate: str
    incumbent: str
    rules: CanarySettings
    watches: Sequence[Watch]  # the primary metric first

    @property
    def pair(self) -> tuple[str, str]:
        return self.candidate, self.incumbent

    def look(
        self, summed: Summed | None, as_of: datetime, *, is_last: bool = False
    ) -> CanaryResult:
        """Test the sessions so far, and decide. An undecided last look is inconclusive.

        `summed` holds the two models' sessions so far, weighed by the odds that each met.
        """
        found = summed.cells.by_model(summed.cells.sessions).tolist() if summed else []
        sizes = dict(zip(summed.cells.models if summed else (), found, strict=True))
        blank = CanaryResult(
            candidate=self.candidate,
            incumbent=self.incumbent,
            as_of=as_of,
            decision="continue",
            reasons=[],
            bounds=[],
            sessions={name: int(sizes.get(name, 0)) for name in self.pair},
            more_sessions=None,
            metric=self.rules.metric,
        )
        if waits := list(self._waits(summed)):
            result = self._too_early(blank, summed, waits)
        else:
            assert summed is not None
            result = self._tested(blank, summed)
        if is_last and result.decision == "continue":
            reasons = [_HORIZON, *result.reasons]
            return replace(result, decision="inconclusive", reasons=reasons, more_sessions=None)
        return result

    def _waits(self, summed: Summed | None) -> Iterator[str]:
        """Why there are no bounds yet."""
        if summed is None:
            yield "No session counts yet."
            return
        least, cluster = self.rules.min_buckets, summed.plan.clusters.usual
        if short := {name: n for name, n in self._buckets(summed).items() if n < least}:
            found = " and ".join(f"{name} fills {n}" for name, n in short.items())
            yield (
                f"There are no bounds until each model fills {least} buckets, which takes a little "
                f"over {least} {cluster}s: {found}."
            )
        elif summed.roster.ranked is None:
            for model, why in summed.roster.reasons.items():
                yield f"{summed.cells.models[model]} cannot be compared yet. {why}"

    def _buckets(self, summed: Summed) -> dict[str, int]:
        cells = summed.cells
        filled = dict(zip(cells.models, cells.buckets_with(cells.weight).tolist(), strict=True))
        return {name: filled.get(name, 0) for name in self.pair}

    def _too_early(
        self, result: CanaryResult, summed: Summed | None, waits: list[str]
    ) -> CanaryResult:
        split = check_split(summed) if summed else None
        mismatch = [f"{split.note} {split.fix}"] if split and split.passed is False else []
        return replace(
            result,
            reasons=[*waits, *mismatch],
            holds=["There are no bounds yet."],
            more_sessions=self._first_guess(summed, list(result.sessions.values())),
        )

    def _first_guess(self, summed: Summed | None, sizes: list[int]) -> int | None:
        """With no estimate, the gain is taken to be the effect worth detecting."""
        if summed is None or not all(sizes):
            return None
        growth = self.rules.min_buckets / max(min(self._buckets(summed).values()), 1)
        primary = (summed.metrics.metrics | summed.metrics.scores).get(self.rules.metric)
        if primary and primary.unit == "rate":
            variance = sum(_COIN_VARIANCE / size for size in sizes)
            effect = self.rules.effect
            growth = max(growth, variance / variance_to_clear(effect, effect, self.rules.alpha))
        return _about((growth - 1) * sum(sizes))

    def _tested(self, result: CanaryResult, summed: Summed) -> CanaryResult:
        gains, left_out = measure_gains(summed, self.pair, self.watches)
        alpha = self.rules.alpha / max(len(gains), 1)
        bounds, judgement = [gain.bound(alpha) for gain in gains], judge(summed)
        blocks = []
        if judgement.verdict != "randomised":
            blocks += [f"The verdict is {judgement.verdict}, not randomised.", *judgement.reasons]
        if why := left_out.get(self.rules.metric):
            blocks.append(f"The primary metric, {self.rules.metric}, has no bounds. {why}")
        decision, reasons = _decide(bounds, blocks)
        growth = _growth(gains, alpha, may_promote=not blocks) if decision == "continue" else None
        total = sum(result.sessions.values())
        return replace(
            result,
            decision=decision,
            reasons=reasons,
            bounds=bounds,
            more_sessions=_about((growth - 1) * total) if growth else None,
            verdict=judgement.verdict,
            left_out=left_out,
            holds=[*blocks[:1], *_warning_signs(gains)],
            notes=[*summed.plan.clusters.notes, *summed.plan.weights.notes, *summed.timeline.notes],
        )


def _decide(bounds: Sequence[Bound], blocks: list[str]) -> tuple[Decision, list[str]]:
    """Going back is safe on any data. Going on takes proof, which `blocks` stand in the way of."""
    if breached := [bound for bound in bounds if bound.is_breached]:
        return "roll_back", [*(f"The candidate is {_worse(b)}." for b in breached), *blocks]
    unsettled = [f"The candidate may yet be {_worse(b)}." for b in bounds if not b.is_clear]
    if blocks:
        return "continue", ["The candidate cannot be promoted on these data.", *blocks, *unsettled]
    if unsettled:
        return "continue", unsettled
    primary, *guardrails = bounds
    shown = "within the margin" if primary.margin else "better"
    rest = ", and within the margin on every guardrail with data" if guardrails else ""
    return "promote", [f"The candidate is {shown} on {primary.metric}{rest}."]


def _worse(bound: Bound) -> str:
    return f"worse on {bound.metric}{' by more than the margin' if bound.margin else ''}"


def _warning_signs(gains: Sequence[Gain]) -> Iterator[str]:
    for gain in gains:
        if -gain.difference > max(gain.watch.margin, gain.watch.effect):
            yield f"So far the candidate looks much worse on {gain.watch.metric}."


def _growth(gains: Sequence[Gain], alpha: float, *, may_promote: bool) -> float | None:
    """How many times the sessions so far it takes to decide, if the estimates stay as they are."""

    def times(gain: Gain) -> float:
        gap = max(abs(gain.room), _NEAREST * gain.watch.effect)
        return gain.variance / variance_to_clear(gap, gain.watch.effect, alpha)

    if losses := [gain for gain in gains if gain.room < 0]:
        return min(map(times, losses))
    return max(map(times, gains)) if may_promote else None


def _about(sessions: float) -> int:
    """Two digits, rounded up."""
    whole = max(math.ceil(sessions), 1)
    unit: int = 10 ** max(len(str(whole)) - 2, 0)
    return math.ceil(whole / unit) * unit
