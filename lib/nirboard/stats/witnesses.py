"""Names the metric that leads a decision, and the metrics that may veto it.

A board and a canary obey one rule. A model is better than another only if:

1. sessions got their model at random, or both models ran the same tasks;
2. it is clearly ahead on the lead metric;
3. it is not clearly behind on any second witness or guard that the logs can measure; and
4. where the models clearly differ in their exposure to the lead, which can open a gap between equal
   models, its `CONFIRMED_BY` is clearly ahead too. For success it also serves that the
   gap stays clear whether silence counts as failure or as success.
"""

from collections.abc import Collection
from typing import Final

from nirboard.stats.metrics import SUCCESS

NO_REWORK: Final = "no_rework"
OBJECTIONS: Final = "objections_per_turn"
DELIVERED: Final = "delivered_rate"

#: The metrics that may lead, the most trusted first.
LEADS: Final = (SUCCESS, NO_REWORK)

#: Giving up in silence looks like no rework, and tasks that are cut too long look like rework.
WITNESSES: Final = (NO_REWORK, DELIVERED, OBJECTIONS)

#: What no gain makes up for.
GUARDS: Final = ("hazard_rate",)

#: For each lead, the witness that a difference in exposure cannot bend. Success is exposed to how
#: often verdicts are logged, and rework to how many turns a task gives people to object in.
CONFIRMED_BY: Final = {SUCCESS: NO_REWORK, NO_REWORK: OBJECTIONS}


def lead_among(usable: Collection[str]) -> str | None:
    """Choose the lead among the metrics on which the models can be compared."""
    return next((name for name in LEADS if name in usable), None)


def vetoes_of(lead: str) -> list[str]:
    """List the metrics on which a model that wins on `lead` must not be clearly behind."""
    # Ratings and confirmations count as delivery, so beside success it only shows who speaks.
    left_out = (lead, DELIVERED) if lead == SUCCESS else (lead,)
    return [name for name in (*WITNESSES, *GUARDS) if name not in left_out]
