"""Turns one row per session into a leaderboard, as docs/reference/method.md explains.

A backend makes a first pass over the sessions, and then sums them into cells. Everything after that
is numpy.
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
