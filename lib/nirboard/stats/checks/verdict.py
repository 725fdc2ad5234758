"""Decides whether a board may be read as cause and effect.

Checks can refute a design, and can never prove one.
"""

from typing import Final, NamedTuple

import numpy as np

from nirboard.stats.checks.balance import check_balance
from nirboard.stats.checks.exposure import (
    check_crossover,
    check_overlap,
    check_switches,
    users_keep_models,
)
from nirboard.stats.checks.sample_ratio import check_split
from nirboard.stats.findings import Balance, Diagnostic
from nirboard.stats.summed import Summed

NOTHING_RANKED: Final = "No models are ranked, so no difference is put down to them."

#: Runs of a task are even if they vary by under this part of what random routing would give.
_EVEN_RUNS: Final = 0.1

_UNDECLARED: Final = (
    "Sessions were not declared to get their model at random, so a gap may come from who used "
    "each model, when, and for what."
)


class Judgement(NamedTuple):
    """A board's verdict, with the reasons and the checks behind it."""

    verdict: str
    reasons: list[str]
    diagnostics: list[Diagnostic]
    balance: list[Balance]


def judge(summed: Summed) -> Judgement:
    """Run the design's checks, and call the board randomised, adjusted or descriptive."""
    balanced, balance = check_balance(summed)
    checks = [summed.pairing or check_split(summed), balanced]
    checks += [check_overlap(summed), check_switches(summed)]
    if summed.study.routing.unit == "user" and summed.design != "paired":
        checks.append(check_crossover(summed))

    failures = [f"{check.note} {check.fix}" for check in checks if check.passed is False]
    failures += _unlogged(summed)
    doubts = _doubts(summed)
    if summed.roster.ranked is None:
        return Judgement("descriptive", [NOTHING_RANKED, *failures], checks, balance)
    if not failures and not doubts:
        return Judgement("randomised", [], checks, balance)
    verdict = "adjusted" if not failures and _adjusts(summed) else "descriptive"
    return Judgement(verdict, failures + doubts, checks, balance)


def _doubts(summed: Summed) -> list[str]:
    """Why the design cannot be taken for a random one, whatever the checks find."""
    if summed.design == "paired":
        return _uneven_runs(summed)
    unknown = _of_unknown_chance(summed)
    if summed.design == "observational":
        declare = "If the router chose at random, say so with --design randomised."
        route = "Route at random, log each session's probability, and use --design randomised."
        return [f"{_UNDECLARED} {route if unknown else declare}"]
    if summed.study.routing.unit == "user" and summed.plan.clusters.usual != "user":
        return [
            "Routing is by user, and too few users are known to tell the models from their users. "
            f"It takes {summed.settings.min_users} users, named in most sessions."
        ]
    if "user" not in summed.plan.clusters.fields and users_keep_models(summed):
        return [
            "Hardly any user met two models, so routing looks to be by user, and there are too few "
            "users to tell the models from them. Say so with --unit user, which takes "
            f"{summed.settings.min_users} users."
        ]
    if not unknown:
        return []
    return [
        f"The design is declared randomised, but the chance of getting {', '.join(unknown)} is not "
        "known, so the traffic split cannot be checked. Log each session's probability, or list "
        "the shares in routing.periods."
    ]


def _uneven_runs(summed: Summed) -> list[str]:
    """A column that was only taken for the task must look like one."""
    column, ranked, cells = summed.study.assumed_task, summed.roster.ranked, summed.cells
    if column is None or ranked is None:
        return []
    runs = cells.by_model_and_bucket(cells.sessions)[ranked.models]
    shares = runs.sum(axis=1) / runs.sum()
    by_chance = runs.sum() * (1 - shares @ shares)
    if ((runs - np.outer(shares, runs.sum(axis=0))) ** 2).sum() <= _EVEN_RUNS * by_chance:
        return []
    return [
        f"The models' shares of sessions vary between the values of {column!r}, so it may "
        "not name tasks that they all ran. Name the task's column with --task."
    ]


def _unlogged(summed: Summed) -> list[str]:
    """Sessions with no probability weigh least, which flatters a model if they are its failures."""
    roster, most = summed.roster, summed.settings.max_unlogged_share
    if not summed.plan.weights.use_probability or roster.ranked is None:
        return []
    names = [summed.cells.models[model] for model in (*roster.ranked.models, *roster.provisional)]
    gaps = [
        f"{missing / own.sessions:.1%} of {name}'s sessions"
        for name, own in summed.first_pass.models.items()
        if name in names and (missing := own.sessions - own.probability.count) > most * own.sessions
    ]
    if not gaps:
        return []
    return [
        f"The probability is missing in {', '.join(gaps)}. They weigh too little, which bends the "
        "figures if they went better or worse than the rest. Log it when the model is chosen."
    ]


def _of_unknown_chance(summed: Summed) -> list[str]:
    cells, roster, schedule = summed.cells, summed.roster, summed.schedule
    if summed.plan.weights.use_probability or roster.ranked is None:
        return []
    unknown = []
    for model in [*roster.ranked.models, *roster.provisional]:
        name, own = cells.models[model], cells.sessions * (cells.model == model)
        covered = own[schedule.covers(name, cells.period, schedule.planned(name, cells))].sum()
        if covered < summed.settings.min_coverage * own.sum():
            unknown.append(name)
    return unknown


def _adjusts(summed: Summed) -> bool:
    assert summed.roster.ranked is not None
    strata = np.unique(summed.roster.ranked.cells.stratum)
    cuped = any(covariate.adjusts for covariate in summed.plan.covariates)
    is_within = summed.plan.clusters.within_person
    return is_within or len(strata) > 1 or (cuped and bool(summed.plan.means))
