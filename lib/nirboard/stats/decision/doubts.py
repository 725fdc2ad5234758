"""Takes the confidence out of ranks that something other than the models may explain."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Final

from nirboard.stats.board import ALL, Pair, Row
from nirboard.stats.checks.balance import LONG_REQUESTS
from nirboard.stats.decision.hearing import Hearing
from nirboard.stats.estimates.improvement import annotate
from nirboard.stats.estimates.slices import Slices
from nirboard.stats.findings import Balance
from nirboard.stats.witnesses import LEADS

_UNLIKE_WORK: Final = (
    "the models were used for different work or at different times, which the figures allow for "
    "only in part"
)

#: Gives the reason why a pair's gap cannot count as clear, if there is one.
_Doubt = Callable[[Pair], str | None]


def heed_doubts(slices: Slices, balance: Sequence[Balance]) -> None:
    """Count no gap as clear if the work was unlike, and none on a lead that may be an artefact."""
    summed = slices.summed
    is_within = summed.plan.clusters.within_person
    if any(entry.failed and (is_within or entry.covariate == LONG_REQUESTS) for entry in balance):
        _leave_open(slices, lambda _: _UNLIKE_WORK)
    elif ranked := summed.roster.ranked:
        leads: list[str] = [name for name in LEADS if name in summed.measures]
        hearings = {name: Hearing(ALL, name, ranked, summed.measures) for name in leads}
        _leave_open(slices, lambda pair: _artefact(hearings.get(pair.metric), pair))


def _artefact(hearing: Hearing | None, pair: Pair) -> str | None:
    """All sessions tell best how a model is rated or rescued, so they speak for each slice."""
    if hearing is None:
        return None
    model, other = map(hearing.ranked.cells.models.index, (pair.model, pair.other))
    return hearing.artefact(model, other) if hearing.shows(hearing.lead, model, other) else None


def _leave_open(slices: Slices, doubt: _Doubt) -> None:
    """Turn the doubted pairs into ties, and widen their models' rank ranges to match."""
    wins: Counter[tuple[str, str, str]] = Counter()
    losses: Counter[tuple[str, str, str]] = Counter()
    reasons = {}
    for place, pair in enumerate(slices.pairs):
        if pair.significant and (reason := doubt(pair)):
            tie = replace(pair, p_adjusted=1.0, significant=False)
            slices.pairs[place] = replace(tie, **_to_zero(pair, ""))
            leader, follower = ((pair.metric, pair.slice, m) for m in (pair.model, pair.other))
            wins[leader] += 1
            losses[follower] += 1
            reasons[leader] = reasons[follower] = reason
    ranked = Counter((row.metric, row.slice) for row in slices.rows if row.rank)
    for place, row in enumerate(slices.rows):
        if (key := (row.metric, row.slice, row.model)) in reasons:
            row = _widened(row, wins[key], losses[key], ranked[row.metric, row.slice])  # noqa: PLW2901
            slices.rows[place] = annotate(row, f"A gap does not count as clear: {reasons[key]}.")


def _widened(row: Row, wins: int, losses: int, ranked: int) -> Row:
    """A model that may have any rank has its gains' intervals stretched to 0."""
    assert row.rank_best
    assert row.rank_worst
    row = replace(row, rank_best=row.rank_best - losses, rank_worst=row.rank_worst + wins)
    row = replace(row, open_rank=None, open_rank_best=None, open_rank_worst=None)
    is_open = (row.rank_best, row.rank_worst) == (1, ranked)
    return replace(row, **_to_zero(row, "points_", "nir_", "anchored_")) if is_open else row


def _to_zero(result: Row | Pair, *figures: str) -> dict[str, Any]:
    ends = {figure + end: pick for figure in figures for end, pick in (("low", min), ("high", max))}
    found = {name: getattr(result, name) for name in ends}
    return {name: ends[name](end, 0.0) for name, end in found.items() if end is not None}
