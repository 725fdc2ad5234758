"""From one row per session to a leaderboard. docs/reference/method.md explains the method.

A backend surveys the sessions and sums them into cells; everything after that is numpy.
"""

from nirboard.stats.board import Board, Pair, Row
from nirboard.stats.estimator import leaderboard
from nirboard.stats.metrics import Metric, Metrics, Requirement, Score
from nirboard.stats.study import Study
from nirboard.stats.sums.arrow import ArrowSessions
from nirboard.stats.sums.sessions import Columns, Sessions

__all__ = [
    "ArrowSessions",
    "Board",
    "Columns",
    "Metric",
    "Metrics",
    "Pair",
    "Requirement",
    "Row",
    "Score",
    "Sessions",
    "Study",
    "leaderboard",
]
