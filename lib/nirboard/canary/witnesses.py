"""Applies a board's rule of witnesses, which stats/witnesses.py states, to a canary's sessions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from nirboard.canary.arms import Arms
from nirboard.canary.bounds import Watch, measure_gain
from nirboard.canary.evidence import Evidence
from nirboard.stats.estimates.bootstrap import ROUNDING, Z
from nirboard.stats.metrics import SUCCESS
from nirboard.stats.sums.cells import Floats
from nirboard.stats.witnesses import CONFIRMED_BY, LEADS, NO_REWORK, lead_among, vetoes_of

AHEAD: Final = 1
BEHIND: Final = -1

#: The columns of `sessions` that the rule reads, whichever metrics are defined.
COLUMNS: Final = (
    *("success", "has_grade", "has_witness", "model_switches"),
    *("attended_tasks", "has_readable_person", "reactions", "objections"),
)

_UNEVEN: Final = {
    SUCCESS: "The models differ in how often they get a verdict",
    NO_REWORK: "The models differ in how many turns a task gives people to object in",
}


def lead_of(evidence: Evidence) -> str:
    """Choose the metric that would lead a board of these sessions."""
    measures, ranked = evidence.measures, evidence.summed.roster.ranked
    leads = [name for name in LEADS if name in measures]
    compared = [name for name in leads if len(measures[name].measurable(ranked)) == 2]
    logged = [name for name in leads if not measures[name].no_data]
    return lead_among(compared) or lead_among(logged) or SUCCESS


@dataclass(frozen=True)
class Witnesses:
    """What the other metrics say of a gap on the primary one, in all the sessions so far."""

    evidence: Evidence

    def against_promotion(self, primary: Watch) -> Iterator[str]:
        """Say why a board would not call the candidate better, or within the margin."""
        if (lead := primary.metric) not in LEADS:
            return
        for name in (SUCCESS, *vetoes_of(lead)):
            if name != lead and self._side(name, 0) == BEHIND:
                yield f"The candidate is clearly behind on {name}."
        if self._rests_on_rescues(primary):
            yield f"The gain on {lead} rests on sessions that another model took over."
        if doubt := self.doubt(lead, AHEAD, primary.margin):
            yield doubt

    def doubt(self, lead: str, side: int, margin: float = 0) -> str | None:
        """Say why a gap on a lead metric may come from unequal exposure to it, if it may."""
        if lead not in LEADS or not self._is_uneven(lead, side):
            return None
        slack = margin if side == AHEAD else 0
        if self._side(CONFIRMED_BY[lead], slack) == side or self._holds_anyway(lead, side, slack):
            return None
        return (
            f"{_UNEVEN[lead]}, which can open a gap on {lead} between equal models, and "
            f"{CONFIRMED_BY[lead]} does not confirm it."
        )

    def _rests_on_rescues(self, lead: Watch) -> bool:
        arms, [part] = self.evidence.whole, self.evidence.measures[lead.metric].parts
        if (is_unaided := arms.numbers("model_switches") == 0).all():
            return False
        own = arms.numbers(part.numerator) * is_unaided
        return _clear_side(arms, own, arms.numbers(part.denominator), lead.margin) != AHEAD

    def _is_uneven(self, lead: str, side: int) -> bool:
        count = self.evidence.whole.numbers
        if lead == SUCCESS:
            return bool(_clear_side(self.evidence.whole, count("has_grade"), count("has_witness")))
        calm = count("reactions") - count("objections")
        return _clear_side(self.evidence.whole, calm, count("attended_tasks")) == -side

    def _holds_anyway(self, lead: str, side: int, slack: float) -> bool:
        arms = self.evidence.whole
        if lead == NO_REWORK:
            return side == BEHIND and draws_more_objections(arms)
        good, everyone = arms.numbers("success"), arms.numbers("has_witness")
        readings = good, good + everyone - arms.numbers("has_grade")  # of silence: bad, then good
        slack *= arms.numbers("has_grade").sum() / everyone.sum()
        return all(_clear_side(arms, reading, everyone, slack) == side for reading in readings)

    def _side(self, name: str, slack: float) -> int:
        measure = self.evidence.measures.get(name)
        if measure is None or measure.no_data:
            return 0
        gain = measure_gain(self.evidence.whole, measure, Watch(name, slack, 1))
        return _sign(gain.room, gain.variance) if gain and not gain.is_flat else 0


def draws_more_objections(arms: Arms) -> bool:
    """Whether clearly more of all that people say to the candidate is an objection.

    People who merely stay longer with a model have more tasks reworked, and do not pass this.
    """
    turns = arms.numbers("reactions") + arms.numbers("has_readable_person")
    return _clear_side(arms, arms.numbers("objections"), turns) == AHEAD


def _clear_side(arms: Arms, numerator: Floats, denominator: Floats, slack: float = 0) -> int:
    """Whether the candidate's ratio, plus `slack`, is clearly higher (1), lower (-1) or neither."""
    if (contrast := arms.contrast(numerator, denominator)) is None:
        return 0
    gap = float(contrast.values[0] - contrast.values[1])
    return _sign(gap + slack, arms.variance(contrast.influence))


def _sign(gap: float, variance: float) -> int:
    return int(math.copysign(1, gap)) if abs(gap) > Z * math.sqrt(variance) + 100 * ROUNDING else 0
