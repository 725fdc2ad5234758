"""Applies the rule of `witnesses` to the models of one slice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Final

import numpy as np

from nirboard.stats.comparisons.guards import silence_readings
from nirboard.stats.estimates.bootstrap import ALPHA, Estimate, noise_of
from nirboard.stats.estimates.measures import Measure
from nirboard.stats.estimates.pairs import in_blocks
from nirboard.stats.estimates.standardise import Standardised
from nirboard.stats.metrics import FEEDBACK_RATE, SUCCESS
from nirboard.stats.sums.cells import Floats
from nirboard.stats.sums.plan import UNAIDED
from nirboard.stats.witnesses import CONFIRMED_BY, LEADS, NO_REWORK, OBJECTIONS, vetoes_of
from nirboard.words import in_a_sentence

#: A board's one chance in twenty of a false claim goes half to its winner, and half to its picks.
CLAIM_ALPHA: Final = ALPHA / 2

_EXPOSURES: Final = {
    SUCCESS: "one model gets a verdict more often, which can open such a gap by itself",
    NO_REWORK: "people stay longer with one model, which gives them more turns to object in",
}


@dataclass(frozen=True)
class Hearing:
    """The evidence on the ranked models of one slice, with `metric` in the lead."""

    slice: str
    metric: str
    ranked: Standardised
    measures: Mapping[str, Measure]
    _known: dict[object, dict[int, Floats]] = field(default_factory=dict)

    @property
    def lead(self) -> Measure:
        return self.measures[self.metric]

    @cached_property
    def models(self) -> list[int]:
        return sorted(self.lead.measurable(self.ranked))

    @cached_property
    def values(self) -> dict[int, Floats]:
        """Each model's lead metric with its replicates, from the best model down."""
        values = self._values_of(self.lead)
        return dict(sorted(values.items(), key=lambda own: -self.lead.sign * round(own[1][0], 12)))

    def name(self, model: int) -> str:
        return self.ranked.cells.models[model]

    def gain(self, measure: Measure | None, model: int, other: int) -> Estimate | None:
        """Return how much better `model` is than `other`, if that can be measured and varies."""
        values = self._values_of(measure) if measure else {}
        if measure is None or model not in values or other not in values:
            return None
        gain = Estimate.of(measure.sign * (values[model] - values[other]))
        return gain if gain.se > noise_of(np.array([values[model], values[other]])) else None

    def shows(self, measure: Measure | None, model: int, other: int, margin: float = 0) -> bool:
        """Say whether `model` is clearly ahead of `other`, or clearly within `margin` of it."""
        gain = self.gain(measure, model, other)
        return gain is not None and gain.low > -margin

    def objection(self, model: int, other: int, margin: float = 0) -> str | None:
        """Say what contradicts that `model` is better than `other`, or is within `margin` of it."""
        for name in vetoes_of(self.metric) if self.metric in LEADS else ():
            if self.shows(veto := self.measures.get(name), other, model):
                assert veto is not None
                return f"it does clearly worse on “{in_a_sentence(veto.parts[0].title)}”"
        return self.artefact(model, other, margin)

    def artefact(self, model: int, other: int, margin: float = 0) -> str | None:
        """Say how the lead metric itself may flatter `model`, if it may."""
        if self._unaided and not self.shows(self._unaided, model, other, margin):
            return "the lead rests on sessions that another model took over"
        return _EXPOSURES[self.metric] if self.is_bent(model, other, margin) else None

    def is_bent(self, model: int, other: int, margin: float = 0) -> bool:
        """Say whether the models differ in exposure, and nothing that is free of it agrees."""
        if self.metric == SUCCESS and (shares := self._judged_share):
            is_exposed = self._differ(shares, model, other)
        elif self.metric == SUCCESS and (readings := self._silence):
            is_exposed = self._differ(self.measures[FEEDBACK_RATE], model, other) and not all(
                self.shows(r, model, other, margin) for r in readings
            )
        else:
            is_exposed = self.metric == NO_REWORK and self.shows(self._calm_turns, other, model)
        return is_exposed and not self.shows(
            self.measures.get(CONFIRMED_BY[self.metric]), model, other, margin
        )

    def _differ(self, measure: Measure, model: int, other: int) -> bool:
        return self.shows(measure, model, other) or self.shows(measure, other, model)

    def _values_of(self, measure: Measure) -> dict[int, Floats]:
        key = (measure.weights, *((part.numerator, part.denominator) for part in measure.parts))
        if key not in self._known:
            models = sorted(measure.measurable(self.ranked))
            values = (
                measure.combine(lambda part: self.ranked.ratio(part, models))
                if models
                else np.empty(0)
            )
            self._known[key] = dict(zip(models, values, strict=True))
        return self._known[key]

    @cached_property
    def _silence(self) -> list[Measure]:
        return list(silence_readings(self.measures, self.ranked.cells).values())

    @cached_property
    def _judged_share(self) -> Measure | None:
        """The share of sessions with a verdict, where labels stand in for those that logged none.

        A judge can more often tell how a task ended if the model commits unasked.
        """
        part, logged = self.lead.parts[0], self.measures.get(FEEDBACK_RATE)
        if logged is None or part.numerator not in self.ranked.cells.plan.corrected:
            return None
        return replace(self.lead, parts=(logged.parts[0].changed(numerator=part.denominator),))

    @cached_property
    def _unaided(self) -> Measure | None:
        """The lead, with a session that another model took over counted as a failure."""
        part = self.lead.parts[0]
        if self.metric not in LEADS or part.numerator not in self.ranked.cells.plan.unaided:
            return None
        return replace(self.lead, parts=(part.changed(numerator=part.numerator + UNAIDED),))

    @cached_property
    def _calm_turns(self) -> Measure | None:
        """The follow-up turns of a task that hold no objection."""
        if (objections := self.measures.get(OBJECTIONS)) is None:
            return None
        rate, tasks = objections.parts[0], self.lead.parts[0]
        parts = tuple(tasks.changed(numerator=n) for n in (rate.denominator, rate.numerator))
        return replace(objections, parts=parts, weights=(1, -1), sign=1)


@dataclass(frozen=True)
class Ruling:
    """A hearing, with the least by which each model leads each other on the lead metric."""

    hearing: Hearing
    least: Mapping[tuple[int, int], float]

    def rivals(self, model: int) -> list[int]:
        return [other for other in self.hearing.values if other != model]

    @property
    def first(self) -> int:
        return next(iter(self.hearing.values))

    @cached_property
    def contenders(self) -> list[int]:
        """The models that no other clearly beats, from the best down."""
        models = self.hearing.values
        return [m for m in models if all(self.least[other, m] <= 0 for other in self.rivals(m))]

    def clears(self, model: int, margin: float = 0) -> bool:
        """Say whether a model is shown to be ahead of all others, or within `margin` of them."""
        is_shown = all(self.least[model, other] > -margin for other in self.rivals(model))
        return is_shown and model in self.contenders

    def objection(self, model: int, margin: float = 0) -> str | None:
        found = (self.hearing.objection(model, other, margin) for other in self.rivals(model))
        return next(filter(None, found), None)

    def upholds(self, model: int, margin: float = 0) -> bool:
        """Say whether a model clears the others, and nothing contradicts that."""
        return self.clears(model, margin) and not self.objection(model, margin)


def rule_together(hearings: Sequence[Hearing]) -> list[Ruling]:
    """Test every pair of every hearing as one family."""
    if not hearings:
        return []
    oriented = [h.lead.sign * np.array(list(h.values.values())) for h in hearings]
    blocks = (own[place] - own[place + 1 :] for own in oriented for place in range(len(own)))
    tests = iter(in_blocks(blocks, max(map(noise_of, oriented)), CLAIM_ALPHA))
    rulings = []
    for hearing in hearings:
        least: dict[tuple[int, int], float] = {}
        for (a, b), test in zip(combinations(hearing.values, 2), tests, strict=False):
            margin = np.inf if test.margin is None else test.margin
            least |= {(a, b): test.difference - margin, (b, a): -test.difference - margin}
        rulings.append(Ruling(hearing, least))
    return rulings
