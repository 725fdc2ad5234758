"""Works out what picked each session's model, which decides how models are compared."""

from typing import Final

import numpy as np

from nirboard.config import Design
from nirboard.stats.study import Study
from nirboard.stats.sums.first_pass import FirstPass
from nirboard.stats.sums.plan import Chooser
from nirboard.stats.sums.sessions import Sessions

#: Users keep their model if under this part of those that chance would move met another,
STICKY: Final = 0.2
#: and they came back often enough that luck would keep them all in place this seldom.
STICKY_BY_LUCK: Final = 0.001


def find_chooser(
    sessions: Sessions, first_pass: FirstPass, design: Design, study: Study
) -> Chooser:
    """Tell a known draw for each session from people's own choice, and both from all else."""
    if study.routing.unit == "user" or design == "paired":
        return "other"
    if not study.routing.periods and first_pass.probability.count < first_pass.sessions / 2:
        return "people" if design == "observational" and not study.among else "other"
    is_drawn = design == "randomised" and first_pass.users > 0
    return "draw" if is_drawn and not are_users_sticky(sessions, first_pass, study) else "other"


def are_users_sticky(sessions: Sessions, first_pass: FirstPass, study: Study) -> bool:
    """Say whether routing that is declared to be by session looks like routing by user."""
    returns = first_pass.with_id["user"] - first_pass.users
    shares = np.array([own.sessions for own in first_pass.models.values()]) / first_pass.sessions
    if study.routing.unit == "user" or shares.max() ** returns > STICKY_BY_LUCK:
        return False
    due = min(first_pass.users, returns) * (1 - shares @ shares)
    return bool(sessions.crossovers(study.starts) < STICKY * due)
