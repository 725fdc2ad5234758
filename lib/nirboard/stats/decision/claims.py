"""Finds what a board may claim: a winner, the best model for a purpose, one that is no worse."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from nirboard.stats.board import ALL, Row
from nirboard.stats.decision.hearing import Hearing, Ruling, rule_together
from nirboard.stats.estimates.slices import Slices
from nirboard.stats.findings import Bargain, BestFor
from nirboard.stats.metrics import COST_PER_SUCCESS, SUCCESS
from nirboard.stats.summed import Summed
from nirboard.stats.witnesses import LEADS, lead_among


def find_lead(summed: Summed) -> str | None:
    """Choose the lead among the ranked metrics. A team's own table is led by its first."""
    measures, ranked = summed.measures, summed.roster.ranked
    usable = [name for name, measure in measures.items() if len(measure.measurable(ranked)) > 1]
    if measures.keys().isdisjoint(LEADS):
        return next((name for name in summed.headline[:1] if name in usable), None)
    return lead_among(usable)


def rule_overall(summed: Summed) -> Ruling | None:
    """Test the models on the lead metric, if any can lead."""
    lead, ranked = find_lead(summed), summed.roster.ranked
    if lead is None or ranked is None:
        return None
    return rule_together([Hearing(ALL, lead, ranked, summed.measures)])[0]


def rule_on_picks(summed: Summed, slices: Slices, overall: Ruling | None) -> list[Ruling]:
    """Test the lead in each stratum, and each score overall, as one family.

    A stratum that holds every session shares the overall ruling.
    """
    ranked, hearings, repeats = summed.roster.ranked, [], []
    for name, (among, measures) in slices.strata.items() if overall else ():
        assert overall is not None
        if ranked and among.cells.sessions.sum() == ranked.cells.sessions.sum():
            repeats.append(replace(overall, hearing=replace(overall.hearing, slice=name)))
        else:
            hearings.append(Hearing(name, overall.hearing.metric, among, measures))
    if ranked:
        hearings += [
            Hearing(ALL, score, ranked, summed.measures) for score in summed.metrics.scores
        ]
    return [*repeats, *rule_together([hearing for hearing in hearings if len(hearing.models) > 1])]


def find_picks(rulings: Sequence[Ruling], gamers: Collection[str]) -> Iterator[BestFor]:
    """Name each ruling's best model. One that may err less by doing less wins no score."""
    for ruling in rulings:
        hearing, model = ruling.hearing, ruling.hearing.name(ruling.first)
        is_gamed = hearing.metric not in LEADS and model in gamers
        if ruling.upholds(ruling.first) and not is_gamed:
            yield BestFor(metric=hearing.metric, slice=hearing.slice, model=model)


def find_bargains(
    rulings: Sequence[Ruling], rows: Sequence[Row], margin: float
) -> Iterator[Bargain]:
    """Find in each slice the lowest cost per success among models within `margin` of all others.

    Failing to find a gap does not show that there is none.
    """
    for ruling in (ruling for ruling in rulings if ruling.hearing.metric == SUCCESS):
        hearing = ruling.hearing
        contenders = {hearing.name(model): model for model in ruling.contenders}
        undecided: list[str] = []
        for row in rows:
            is_cost = (row.metric, row.slice) == (COST_PER_SUCCESS, hearing.slice)
            if not (is_cost and row.rank and row.model in contenders):
                continue
            if ruling.upholds(contenders[row.model], margin):
                assert row.value is not None
                yield Bargain(
                    slice=row.slice,
                    model=row.model,
                    best=hearing.name(ruling.first),
                    cost=row.value,
                    cost_low=row.value_low,
                    cost_high=row.value_high,
                    undecided=undecided,
                    margin=margin,
                )
                break
            undecided.append(row.model)
