"""An exact sequential test that a candidate is broken, which needs only a handful of sessions.

Among a day's sessions with the same odds, equal models split the failures as a hypergeometric
draw would. The test bets against that, day by day. See docs/reference/method.md.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Final

import numpy as np

from nirboard.canary.arms import Arms
from nirboard.canary.evidence import Evidence
from nirboard.canary.witnesses import BEHIND, Witnesses, draws_more_objections
from nirboard.config import CanarySettings
from nirboard.stats.metrics import SUCCESS
from nirboard.stats.sums.cells import Floats, Ints, Mask
from nirboard.stats.witnesses import LEADS, NO_REWORK

#: What a broken model may do to the odds of a failure, and the stake on each, as logarithms.
_LOG_ODDS_RATIOS: Final = np.log([4.0, 16.0, 1000.0])
_LOG_STAKES: Final = np.log([0.2, 0.2, 0.6])
#: The stake on a model that was broken from the first day. The rest is on its breaking later.
_FROM_THE_START: Final = 0.9
#: Silence is breakage if the incumbent has so many verdicts, and the candidate so many fewer.
_NEARLY_ALL: Final = 0.9
_SILENT: Final = 0.6


@dataclass(frozen=True)
class Breakage:
    """The evidence that the candidate has failed far more often than the incumbent since some day.

    Between equal models, `log_evidence` ever passes -ln(alpha) with a chance of at most alpha.
    """

    log_evidence: float
    failed: Ints  # the candidate's and the incumbent's, since the likeliest day
    judged: Ints
    sessions: Mask  # those since that day

    def proves(self, gap: float, alpha: float) -> bool:
        """Whether it passes a one-sided test, and `gap` more of the candidate's work failed."""
        own, theirs = self.failed / np.maximum(self.judged, 1)
        return self.log_evidence >= math.log(2 / alpha) and bool(own - theirs >= gap)

    def describe(self, arms: Arms) -> str:
        """Give the two models' counts in words."""
        (own, theirs), (of_own, of_theirs) = self.failed, self.judged
        units = {"user": "users", "paired": "tasks"}.get(arms.routing, "sessions")
        return f"in {own:,} of {of_own:,} {units}, against {theirs:,} of {of_theirs:,}"


def find_breakages(
    evidence: Evidence, rules: CanarySettings, margins: Mapping[str, float]
) -> Iterator[str]:
    """Say how the candidate is shown to be broken. It reads sessions without their follow-up."""
    if rules.breakage is None:
        return
    arms, defined = evidence.whole, evidence.summed.metrics.metrics
    leads = {name: defined[name] for name in LEADS if name in defined}
    tests = {name: weigh_breakage(arms, m.numerator, m.denominator) for name, m in leads.items()}
    found = {name: test for name, test in tests.items() if test}
    for name, test in found.items():
        is_proved = test.proves(max(rules.breakage, margins.get(name, 0)), rules.alpha / len(found))
        if is_proved and _is_confirmed(name, replace(evidence, whole=arms.where(test.sessions))):
            yield f"The candidate fails far more often on {name}: {test.describe(arms)}."
    silence = _weigh_silence(evidence) if SUCCESS in leads else None
    if silence and silence.proves(_SILENT, rules.alpha):
        yield f"The candidate ends with no verdict far more often: {silence.describe(arms)}."


def _is_confirmed(lead: str, evidence: Evidence) -> bool:
    if lead == NO_REWORK:
        return draws_more_objections(evidence.whole)
    return not Witnesses(evidence).doubt(lead, BEHIND)


def _weigh_silence(evidence: Evidence) -> Breakage | None:
    """Where nearly every session gets a verdict in time, one that gets none did not finish."""
    arms = evidence.counted
    usual = arms.numbers("has_grade")[~arms.is_candidate]
    if evidence.late.late or not len(usual) or usual.mean() < _NEARLY_ALL:
        return None
    return weigh_breakage(arms, "has_grade", None)


def weigh_breakage(arms: Arms, numerator: str, denominator: str | None) -> Breakage | None:
    """Test a rate on which higher is better. It is None while no failure could be either model's.

    A session has failed if half of it or less was good. Where users keep a model, so has a user.
    """
    good, chances = arms.numbers(numerator), arms.numbers(denominator)
    run = 2 * arms.unit + arms.is_candidate
    is_first = np.zeros(len(run), dtype=bool)
    order = np.argsort(arms.day, kind="stable")
    is_first[order[np.unique(run[order], return_index=True)[1]]] = True
    good, chances = (np.bincount(run, c)[run].astype(np.float64) for c in (good, chances))
    judged = is_first & (chances > 0)
    failed = judged & (2 * good <= chances)

    day = np.zeros_like(arms.day) if arms.routing == "paired" else arms.day
    winnings = np.zeros((day.max(initial=0) + 1, len(_LOG_ODDS_RATIOS)))
    for when, table in _tables(arms, day, judged, failed):
        winnings[when] += _log_ratios(*table)
    if not winnings.any():
        return None
    since = winnings[::-1].cumsum(axis=0)[::-1] + _log_stakes_by_day(len(winnings))[:, None]
    by_start = np.logaddexp.reduce(since + _LOG_STAKES, axis=1)
    recent = day >= by_start.argmax()
    total = float(np.logaddexp.reduce(by_start))
    return Breakage(total, arms.sizes(failed & recent), arms.sizes(judged & recent), recent)


def _tables(arms: Arms, day: Ints, judged: Mask, failed: Mask) -> Iterator[tuple[int, list[int]]]:
    """Each day's 2 by 2 tables of like sessions, but for those whose margins leave no choice."""
    width = arms.peers.max(initial=0) + 1
    cells, cell = np.unique((day * width + arms.peers)[judged], return_inverse=True)
    own = arms.is_candidate
    counts = np.array(
        [np.bincount(cell, part[judged]) for part in (own & failed, own, failed, judged)], dtype=int
    )
    is_open = (counts[1:3] > 0).all(axis=0) & (counts[1:3] < counts[3]).all(axis=0)
    return zip((cells[is_open] // width).tolist(), counts.T[is_open].tolist(), strict=True)


@lru_cache(maxsize=4096)
def _log_ratios(own_failures: int, own: int, failures: int, sessions: int) -> Floats:
    """How much likelier each odds ratio makes a table than equal models do, given its margins."""
    possible = np.arange(max(own + failures - sessions, 0), min(own, failures) + 1)
    k = possible[:-1].astype(np.float64)
    steps = (own - k) * (failures - k) / ((k + 1) * (sessions - own - failures + k + 1))
    ways = np.concatenate([[0], np.log(steps).cumsum()])
    tilted = ways + np.outer(_LOG_ODDS_RATIOS, possible - own_failures)
    return np.asarray(np.logaddexp.reduce(ways) - np.logaddexp.reduce(tilted, axis=1))


def _log_stakes_by_day(days: int) -> Floats:
    """Stakes on each day as the first broken one, which add up to at most 1 however many follow."""
    later = np.arange(1, days)
    return np.log([_FROM_THE_START, *((1 - _FROM_THE_START) / (later * (later + 1)))])
