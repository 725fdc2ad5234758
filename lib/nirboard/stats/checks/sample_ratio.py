"""Checks for sample-ratio mismatch: a model with more or fewer sessions than it was due."""

from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from nirboard.stats.estimates.bootstrap import alarm_threshold
from nirboard.stats.estimates.timeline import large_enough, spans_of
from nirboard.stats.findings import Diagnostic
from nirboard.stats.summed import Summed
from nirboard.stats.sums.cells import Cells, Floats, total

#: A share written as 0.333 is off by less than this, which enough sessions would expose.
ROUNDED_SHARE: Final = 0.002

_FIX: Final = (
    "Find where sessions are lost or rerouted: log crashes and time-outs under the model that "
    "they were assigned. If the shares changed, list each change in routing.periods."
)


class _Arm(NamedTuple):
    name: str
    ratio: float  # of the sessions found to those due
    z: float


def check_split(summed: Summed) -> Diagnostic:
    """Check each model's number of sessions against its planned and its logged chances."""
    arms = [*_planned(summed), *_logged(summed)]
    if not arms:
        known = summed.plan.weights.use_probability or summed.schedule.models
        why = "there are too few sessions" if known else "no probability or planned share is known"
        return Diagnostic("sample_ratio", None, f"The traffic split was not checked: {why}.")
    limit = alarm_threshold(len(arms))
    # Weakest first, so that a model tested against both the plan and the log is named once.
    off = {arm.name: arm for arm in sorted(arms, key=lambda a: abs(a.z)) if abs(arm.z) > limit}
    if not off:
        return Diagnostic("sample_ratio", True, "Each model got its share of the sessions.")
    found = ", ".join(
        f"{arm.name} has {arm.ratio:.0%}" if arm.ratio else f"{arm.name} has none"
        for arm in sorted(off.values(), key=lambda arm: arm.ratio)
    )
    note = f"Sample-ratio mismatch: of the sessions that the router owed each, {found}."
    return Diagnostic("sample_ratio", False, note, _FIX)


def _planned(summed: Summed) -> Iterator[_Arm]:
    """Only the plan can reveal a model that got nothing."""
    cells, schedule, first_pass = summed.cells, summed.schedule, summed.first_pass
    routed = cells.sessions.copy()
    for model, name in enumerate(cells.models):
        own = cells.model == model
        routed[own] *= schedule.planned(name, cells)[own] > 0
    by_user = summed.study.routing.unit == "user" and first_pass.users
    units_per_session = first_pass.users / first_pass.sessions if by_user else 1
    for name in schedule.models:
        share = np.nan_to_num(schedule.planned(name, cells))
        if (routed * share).sum() * units_per_session < summed.settings.min_buckets:
            continue
        own = np.array([model == name for model in cells.models])[cells.model]
        found = np.divide(routed * own, share, out=np.zeros_like(share), where=share > 0)
        yield _arm(name, cells, found, routed * (share > 0))


def _logged(summed: Summed) -> Iterator[_Arm]:
    """Weighed by the inverse of their probabilities, a model's sessions should count for all."""
    cells = summed.cells
    if not summed.plan.weights.use_probability:
        return
    large = large_enough(cells, summed.settings)
    spans = spans_of(cells, large)
    # Where other models' sessions are left out, each model should count for as many as the rest.
    among = summed.study.among
    everyone = cells.extra["inverse"] / len(among) if among else cells.extra["logged"]
    for model in large:
        name = cells.models[model]
        routable = spans.get(model, summed.timeline.window).holds(cells)
        routable &= summed.schedule.planned(name, cells) != 0
        due = everyone * routable
        if due.any():
            yield _arm(name, cells, cells.extra["inverse"] * routable * (cells.model == model), due)


def _arm(name: str, cells: Cells, found: Floats, due: Floats) -> _Arm:
    """The excess is summed by bucket, because a user's sessions may be routed together."""
    excess = total(found - due, (cells.bucket,), (cells.buckets,))
    spread = float(np.linalg.norm(excess))
    ratio = float(found.sum() / due.sum())
    return _Arm(name, ratio, float(excess.sum()) / spread if abs(ratio - 1) > ROUNDED_SHARE else 0)
