"""Puts a board's decision in a few plain sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from nirboard.stats.checks.balance import LONG_REQUESTS
from nirboard.stats.checks.verdict import Judgement
from nirboard.stats.decision.hearing import Ruling
from nirboard.stats.decision.trial import days_to_rank, more_days, start_trial
from nirboard.stats.estimates.measures import Measure
from nirboard.stats.findings import BeforeAfter, BoardDecision
from nirboard.stats.metrics import COST_PER_SUCCESS, SUCCESS
from nirboard.stats.summed import Summed
from nirboard.stats.witnesses import LEADS, NO_REWORK
from nirboard.words import few, format_value, in_a_sentence, plural

_LOG_RATINGS: Final = "Log a rating or an outcome for each session."
_MEANINGS: Final = {
    SUCCESS: "of sessions with a verdict went well",
    NO_REWORK: "of tasks were right first time",
}
_FLAWS: Final = {
    "sample_ratio": "a model did not get its share of the sessions",
    "balance": "the models served different kinds of session",
    "overlap": "some work hardly ever went to one model",
    "switches": "another model took over too many sessions",
    "crossover": "users did not keep their model",
    "pairing": "too few tasks were run by every model",
}
#: A model with this share of the sessions is the team's present one.
_INCUMBENT: Final = 0.6


@dataclass(frozen=True)
class Adviser:
    """Decides from a board's ruling, its checks, and any change from one model to another."""

    summed: Summed
    judgement: Judgement
    ruling: Ruling | None
    switches: Sequence[BeforeAfter]

    def decide(self) -> BoardDecision:
        """Name the winner if there is one, say what is known, and say what to do."""
        ruling = self.ruling
        if len(self.summed.cells.models) < 2:
            text = f"Only {self._busiest()[0]} was used, so there is nothing to compare it with."
            return _undecided(text, "Give a second model some of the traffic, picked at random.")
        if ruling and self.judgement.verdict == "randomised":
            return self._on_a_trial(ruling)
        compared = (
            {ruling.hearing.name(model) for model in ruling.hearing.models} if ruling else set()
        )
        for switch in self.switches[:1]:
            if compared <= {switch.old, switch.new}:
                return _undecided(switch.note, self._find_out([switch.old, switch.new]))
        return self._without_a_trial(ruling) if ruling else self._without_ranks()

    def _on_a_trial(self, ruling: Ruling) -> BoardDecision:
        first, name = ruling.first, ruling.hearing.name(ruling.first)
        figures, rival = self._figures(ruling), ruling.hearing.name(ruling.rivals(first)[0])
        if not ruling.clears(first):
            tied = [
                ruling.hearing.name(m)
                for m in ruling.hearing.values
                if ruling.least.get((first, m), 0) <= 0
            ]
            among = f" among {few(tied)}" if len(ruling.hearing.models) > 2 else ""
            text = f"There is no clear winner{among}: {figures}."
            return _undecided(text, self._on_a_tie(ruling))
        if objection := ruling.objection(first):
            advice = _LOG_RATINGS if ruling.hearing.is_bent(first, ruling.rivals(first)[0]) else (
                "Read some sessions of each before you switch."
            )  # fmt: skip
            text = f"{name} leads: {figures}. It is not named the winner, because {objection}."
            return _undecided(text, f"Keep what you use now. {advice}")
        others = rival if len(ruling.rivals(first)) == 1 else "every other ranked model"
        why = (
            "They ran the same tasks"
            if self.summed.design == "paired"
            else "Models were picked at random"
        )
        text = f"{name} is better than {others}: {figures}. {why}, and the gap is beyond chance."
        return BoardDecision(winner=name, text=text, next=self._adopt(ruling))

    def _adopt(self, ruling: Ruling) -> str:
        hearing, first, first_pass = ruling.hearing, ruling.first, self.summed.first_pass
        name, rival = hearing.name(first), ruling.rivals(first)[0]
        is_present = first_pass.models[name].sessions >= _INCUMBENT * first_pass.sessions
        left_out, beaten = self._left_out(ruling), list(map(hearing.name, ruling.rivals(first)))
        switch = f"Switch to {name} from {few(beaten)}" if left_out else f"Switch to {name}"
        advice = f"Keep {name}." if is_present else f"{switch}.{left_out}"
        if (cost := self._cost()) and hearing.shows(cost, rival, first):
            own, other = hearing.ranked.ratio(cost.parts[0], [first, rival])[:, 0]
            prices = f"{format_value(own, 'usd')} against {format_value(other, 'usd')}"
            per = "success" if cost.name == COST_PER_SUCCESS else "session"
            return f"{advice} It costs more than {hearing.name(rival)}: {prices} per {per}."
        return advice

    def _left_out(self, ruling: Ruling) -> str:
        """A sentence on the models that have no rank on the lead, which may be better still."""
        compared = set(map(ruling.hearing.name, ruling.hearing.models))
        others = [name for name in self._busiest() if name not in compared]
        return f" It could not be compared with {few(others)}." if others else ""

    def _on_a_tie(self, ruling: Ruling) -> str:
        hearing, margin = ruling.hearing, self.summed.study.comparisons.margin
        contenders, within = ruling.contenders, f"{margin * 100:g} points"
        as_good = [
            m for m in contenders if hearing.lead.bounds == (0, 1) and ruling.upholds(m, margin)
        ]
        for model in as_good:
            if all(
                hearing.shows(self._cost(), model, other) for other in contenders if other != model
            ):
                why = f"it is cheaper, and at most {within} behind"
                return f"Take {hearing.name(model)}: {why}.{self._left_out(ruling)}"
        if as_good == contenders:
            return f"Keep what you use now: the models are within {within} of each other."
        if self.summed.design == "paired":
            return "Keep what you use now, or run more tasks."
        if days := more_days(self.summed, ruling):
            return f"Keep this split for about {days} more days, then run with `--window all`."
        advice = "Keep what you use now: this traffic would take months to show so small a gap."
        return f"{advice} {_LOG_RATINGS}" if self._lacks_ratings() else advice

    def _without_a_trial(self, ruling: Ruling) -> BoardDecision:
        pair = [ruling.hearing.name(m) for m in (ruling.first, ruling.rivals(ruling.first)[0])]
        figures = self._figures(ruling)
        if self.summed.design != "observational":
            failed = [check for check in self.judgement.diagnostics if check.passed is False]
            flaw = _FLAWS[failed[0].name] if failed else "the logs do not show a fair draw"
            text = f"No winner can be named, because {flaw}. As logged, {figures}."
            return _undecided(text, (failed and failed[0].fix) or self._find_out(pair))
        unlike = {entry.covariate for entry in self.judgement.balance if entry.failed}
        if LONG_REQUESTS in unlike:
            doubt = (
                "People gave one model the longer requests, so this does not show which is better."
            )
        elif unlike:
            doubt = (
                "They were used at different times or for different work, so this proves nothing."
            )
        elif ruling.hearing.shows(
            ruling.hearing.lead, ruling.first, ruling.rivals(ruling.first)[0]
        ):
            doubt = "Models were not known to be picked at random, so the work may explain the gap."
        else:
            doubt = "The gap is within chance."
        who = "among people who used both, " if self.summed.plan.clusters.within_person else ""
        text = f"There is no winner: {who}{figures}. {doubt}"
        if self.summed.plan.weights.use_probability or self.summed.study.routing.periods:
            return _undecided(
                text, "If your router picked at random, run again with `--design randomised`."
            )
        return _undecided(text, self._find_out(pair))

    def _without_ranks(self) -> BoardDecision:
        summed, pair = self.summed, self._busiest()[:2]
        if self._measure() is None:
            text = "The logs hold too few ratings or replies from people to say how sessions went."
            return _undecided(text, _LOG_RATINGS)
        days, is_chosen = days_to_rank(summed), summed.design == "observational"
        if days is not None:
            least = summed.settings.min_sessions
            text = f"It is too early to compare models: that takes two with {least} sessions each."
        elif summed.roster.ranked:
            text = "Too few sessions say how they went to compare the models."
            return _undecided(text, _LOG_RATINGS)
        elif summed.plan.clusters.within_person:
            text = (
                f"Fewer than {summed.settings.min_people} people used two models on like work, so "
                "the models cannot be told from the people who chose them."
            )
        else:
            text = "No two models served enough of the same users, work and days to be compared."
        if is_chosen:
            return _undecided(text, self._find_out(pair))
        if summed.design == "paired":
            return _undecided(text, "Run more of the same tasks with every model.")
        wait = f" for at least {plural(days, 'more day')}" if days else ""
        return _undecided(
            text, f"Keep the trial running{wait}, with every model getting every kind of work."
        )

    def _find_out(self, pair: Sequence[str]) -> str:
        counts = self.summed.first_pass
        are_repeated = counts.with_id["task"] == counts.sessions >= 2 * counts.tasks
        if are_repeated and self.summed.design == "observational":
            return "If every model ran the same tasks, run again with `--design paired`."
        return start_trial(self.summed, self._measure(), sorted(pair))

    def _figures(self, ruling: Ruling) -> str:
        hearing, models = ruling.hearing, (ruling.first, ruling.rivals(ruling.first)[0])
        metric = (self.summed.metrics.metrics | self.summed.metrics.scores)[hearing.metric]
        unit = "rate" if hearing.lead.bounds == (0, 1) else metric.unit
        own, other = (format_value(float(hearing.values[m][0]), unit) for m in models)
        first, second = map(hearing.name, models)
        if metric.unit == "rate" and hearing.metric in _MEANINGS:
            return f"{own} {_MEANINGS[hearing.metric]} with {first}, and {other} with {second}"
        return f"{in_a_sentence(metric.title)} is {own} with {first}, and {other} with {second}"

    def _measure(self) -> Measure | None:
        """The metric that leads, or that would with more sessions."""
        if self.ruling:
            return self.ruling.hearing.lead
        measures, models = self.summed.measures, len(self.summed.cells.models)
        names = [name for name in LEADS if name in measures] or self.summed.headline[:1]
        return next((measures[n] for n in names if models - len(measures[n].no_data) > 1), None)

    def _cost(self) -> Measure | None:
        return self.summed.measures.get("cost") or self.summed.measures.get(COST_PER_SUCCESS)

    def _lacks_ratings(self) -> bool:
        success, cells = self.summed.metrics.metrics.get(SUCCESS), self.summed.cells
        return bool(success and cells.raw[success.denominator].sum() < cells.sessions.sum() / 2)

    def _busiest(self) -> list[str]:
        models = self.summed.first_pass.models
        return sorted(models, key=lambda name: -models[name].sessions)


def _undecided(text: str, advice: str) -> BoardDecision:
    return BoardDecision(winner=None, text=text, next=advice)
