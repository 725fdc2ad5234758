"""The findings in words. Each claim rests on the rank ranges, never on the order of estimates."""

from collections.abc import Sequence

from nirboard.report.standings import Figure, Standings, interval
from nirboard.stats import Row
from nirboard.words import format_value, in_a_sentence, percent

MAX_NAMES = 4


def headline(standings: Standings) -> str:
    """The claim, and the margin of a model that is clearly first."""
    if standings.ranked and standings.ranked[0].rank_worst == 1:
        return f"{claim(standings).removesuffix('.')}, {_margin(standings.ranked[0])}."
    return claim(standings)


def claim(standings: Standings) -> str:
    subject, ranked = in_a_sentence(standings.metric.title), standings.ranked
    if not ranked:
        return _unranked(standings, subject)
    top, contenders = ranked[0], standings.contenders
    if standings.best:
        return f"{top.model} ranks first of {len(ranked)} on {subject}."
    if top.rank_worst == 1:
        return f"{top.model} had the best figure of {len(ranked)} on {subject}."
    if len(contenders) == len(ranked):
        return f"These sessions cannot tell the {len(ranked)} ranked models apart on {subject}."
    if len(contenders) == 1:
        return (
            f"{top.model} has the best estimate on {subject}, but its rank could be anywhere "
            f"from 1 to {top.rank_worst} of {len(ranked)}."
        )
    return f"No model is clearly first on {subject}: it could be {either(contenders)}."


def support(standings: Standings) -> str:
    """The figures behind the claim: the best estimate, and its gap to the next."""
    if not standings.ranked:
        return ""
    top, write = standings.ranked[0], standings.write
    value, baseline = write(top.value, "value"), write(top.baseline, "value")
    subject = "It" if top.rank_worst == 1 else top.model
    sentence = f"{subject} stands at {value}, against {baseline} for the average model"
    if top.nir is not None:
        ends = f"{write(top.nir_low, 'nir')} to {write(top.nir_high, 'nir')}"
        sentence += (
            f": a net improvement rate (NIR) of {write(top.nir, 'nir')} (95% interval {ends})"
        )
    return f"{sentence}.{_runner_up(standings)} {challenger(standings)}".rstrip()


def challenger(standings: Standings) -> str:
    """A newcomer has no rank, so the claim would pass over one that looks better than the first."""
    gains = {r.model: r.points for r in standings.rows if r.points is not None}
    newcomers = [
        row for row in standings.rows if row.status == "provisional" and row.model in gains
    ]
    best = max(newcomers, key=lambda row: gains[row.model], default=None)
    if best is None or gains[best.model] <= gains[standings.ranked[0].model]:
        return ""
    figure: Figure = "points" if best.nir is None else "nir"
    value, low, high = (standings.write(x, figure) for x in interval(best, figure) or ())
    return (
        f"{best.model} has no rank, but its provisional estimate is better: "
        f"{value} ({low} to {high})."
    )


def _runner_up(standings: Standings) -> str:
    top, second = (row.model for row in standings.ranked[:2])
    if (gap := standings.gap(top, second)) is None:
        return ""
    size = standings.write(gap[0], "points").removeprefix("+")
    if gap[1]:
        return f" Its lead of {size} over {second} is beyond noise."
    return f" It is tied with {second}: their gap of {size} is within noise."


def leader(standings: Standings) -> str:
    """The headline in a few words, for the summary line of a folded board."""
    if not standings.ranked:
        return "Not ranked"
    top, contenders = standings.ranked[0], standings.contenders
    if top.rank_worst == 1:
        return f"{top.model} {'is clearly best' if standings.best else 'had the best figure'}"
    if len(contenders) == len(standings.ranked):
        return "No clear difference"
    return f"{either(contenders)} could be best"


def _margin(top: Row) -> str:
    if top.nir is None:
        return "clear of every other ranked model"
    low, high = percent(top.nir_low), percent(top.nir_high)
    return f"{percent(top.nir)} better than the average model (95% interval {low} to {high})"


def _unranked(standings: Standings, subject: str) -> str:
    measured = [row for row in standings.rows if row.raw is not None]
    if not measured:
        return f"These logs hold no data on {subject}."
    if len(measured) > 1:
        return f"There is not enough comparable data to rank {len(measured)} models on {subject}."
    (row,), unit = measured, standings.metric.unit
    figure = f"{format_value(row.raw, unit)} on {subject}"
    if row.value_low != row.value_high:
        low, high = format_value(row.value_low, unit), format_value(row.value_high, unit)
        figure += f" (95% interval {low} to {high})"
    return f"{row.model} stands at {figure}, with no other model to compare."


def either(names: Sequence[str]) -> str:
    if len(names) > MAX_NAMES:
        return f"any of {len(names)} models"
    return " or ".join(filter(None, (", ".join(names[:-1]), names[-1])))
