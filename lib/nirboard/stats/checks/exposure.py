"""Checks that every model could have got any session, and that sessions and users kept theirs."""

from typing import Final

import numpy as np

from nirboard.stats.checks.chooser import are_users_sticky
from nirboard.stats.findings import Diagnostic
from nirboard.stats.summed import Summed

#: The least that a model's weighted sessions may be worth, as a share of their number.
MIN_EFFECTIVE_SHARE: Final = 0.1
#: A stratum is thin where a model has under this much of an even share,
THIN: Final = 0.03
#: and no more of the sessions than this may lie in thin strata.
MAX_THIN_SHARE: Final = 0.05


def check_overlap(summed: Summed) -> Diagnostic:
    """Check that every ranked model had a fair chance at every stratum."""
    ranked = summed.roster.ranked
    if ranked is None:
        return Diagnostic("overlap", None, "Overlap was not checked: no models are ranked.")
    if problem := _uneven_weights(summed, ranked.models) or _thin_strata(summed, ranked.models):
        fix = "Give every model a fair chance at every kind of session."
        return Diagnostic("overlap", False, f"Poor overlap: {problem}.", fix)
    return Diagnostic("overlap", True, "Every ranked model had a fair chance at each stratum.")


def _uneven_weights(summed: Summed, models: list[int]) -> str | None:
    cells = summed.cells
    if not summed.plan.weights.use_probability:
        return None
    count, inverse, square = (
        cells.by_model(cells.extra[name])[models]
        for name in ("logged", "inverse", "inverse_square")
    )
    spread = count * square / summed.plan.least_probability
    worth = np.divide(inverse**2, spread, out=np.ones_like(spread), where=spread > 0)
    if worth.min() >= MIN_EFFECTIVE_SHARE:
        return None
    return (
        f"{cells.models[models[worth.argmin()]]}'s probabilities are so uneven that its sessions "
        f"are worth {worth.min():.1%} of their number"
    )


def _thin_strata(summed: Summed, models: list[int]) -> str | None:
    cells = summed.cells.where(summed.timeline.window.holds(summed.cells))
    sessions = cells.by_model_and_stratum(cells.sessions)[models]
    traffic = sessions.sum(axis=0)
    thin = sessions < traffic * THIN / len(models)
    share = traffic[thin.any(axis=0)].sum() / traffic.sum()
    if share <= MAX_THIN_SHARE:
        return None
    names = ", ".join(cells.models[m] for m, own in zip(models, thin, strict=True) if own.any())
    return f"{share:.0%} of sessions lie in strata that hardly ever went to {names}"


def check_switches(summed: Summed) -> Diagnostic:
    """Check that few sessions were taken over by another model."""
    cells, ranked = summed.cells, summed.roster.ranked
    if summed.columns.switches is None or ranked is None:
        why = "the logs do not count them" if ranked else "no models are ranked"
        return Diagnostic("switches", None, f"Mid-session switches were not checked: {why}.")
    shares = cells.by_model(cells.extra["switched"]) / cells.by_model(cells.sessions)
    worst = max([*ranked.models, *summed.roster.provisional], key=lambda model: shares[model])
    if not shares[worst]:
        return Diagnostic("switches", True, "No session of a compared model switched to another.")
    note = f"Another model took over in {shares[worst]:.1%} of {cells.models[worst]}'s sessions."
    if shares[worst] <= summed.settings.max_switch_share:
        return Diagnostic("switches", True, f"{note} No model had more.")
    fix = "Keep a session on its model: as it is, the figures blend a model with its fallbacks."
    return Diagnostic("switches", False, note, fix)


def users_keep_models(summed: Summed) -> bool:
    """Say whether users keep their model, unless the plan has found already that they do not."""
    is_drawn = summed.plan.chooser == "draw"
    return not is_drawn and are_users_sticky(summed.sessions, summed.first_pass, summed.study)


def check_crossover(summed: Summed) -> Diagnostic:
    """Check that few users met more than one model.

    A new allocation moves some users on purpose, so each period is judged alone.
    """
    users = summed.first_pass.users
    if not users:
        fix = "Log the user of every session."
        return Diagnostic("crossover", False, "Routing is by user, but no user is named.", fix)
    if summed.study.routing.is_stratified:
        why = "the shares differ by stratum, so a user may rightly meet several models"
        return Diagnostic("crossover", None, f"Crossover was not checked: {why}.")
    crossed = summed.sessions.crossovers(summed.study.starts)
    note = f"{crossed:,} of {users:,} users ({crossed / users:.1%}) met more than one model."
    if crossed / users <= summed.settings.max_crossover_share:
        return Diagnostic("crossover", True, note)
    fix = "Route by a stable user id, and list each change of shares in routing.periods."
    return Diagnostic("crossover", False, note, fix)
