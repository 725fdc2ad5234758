"""Small tables of sessions, and boards made from them."""

import json
from dataclasses import replace

import numpy as np
import pyarrow as pa

from nirboard.board.metric_specs import parse_metrics
from nirboard.config import ConfigFiles
from nirboard.stats import ArrowSessions, Columns, Metrics, Study, leaderboard

STATISTICS = ConfigFiles().settings().statistics
DAY = 86_400_000_000


def block(model, sessions, *, rate=0.5, days=None, **columns):
    """Sessions of one model. Exactly `rate` of them succeed, spread evenly, as are their times."""
    steps = np.floor(np.arange(sessions + 1) * rate + 1e-9)
    values = {"model": model, "success": np.diff(steps)} | columns
    arrays = {name: np.resize(np.asarray(value), sessions) for name, value in values.items()}
    if days is not None:
        arrays["time"] = timestamps(np.linspace(*days, sessions))
    return pa.table(arrays)


def stack(*blocks):
    return pa.concat_tables(blocks, promote_options="permissive")


def timestamps(days):
    return pa.array((days * DAY).astype(np.int64)).cast(pa.timestamp("us", "UTC"))


def mixed_traffic(sessions=8000, users=3000, seed=0):
    """Three models with everything that an estimate can weigh, cluster or stratify by."""
    rng = np.random.default_rng(seed)
    user = rng.integers(users, size=sessions)
    scenario = rng.integers(3, size=sessions)
    chances = np.array([[0.5, 0.3, 0.2], [0.2, 0.5, 0.3], [0.3, 0.2, 0.5]])[scenario]
    model = (rng.random((sessions, 1)) > chances.cumsum(axis=1)).sum(axis=1)
    skill = 0.3 + 0.1 * scenario + 0.05 * model + rng.uniform(-0.2, 0.2, users)[user]
    commands = rng.poisson(3, sessions)
    return pa.table(
        {
            "model": np.array(["a", "b", "c"])[model],
            "scenario": np.array(["chat", "coding", "work"])[scenario],
            "region": rng.choice(["east", "west"], sessions),
            "user": [f"user-{number}" for number in user],
            "time": timestamps(rng.uniform(0, 28, sessions)),
            "probability": chances[np.arange(sessions), model],
            "mass": rng.uniform(0.5, 1.5, sessions),
            "success": rng.random(sessions) < skill,
            "commands": commands,
            "errors": rng.binomial(commands, 0.2 - 0.03 * model),
            "cost": rng.lognormal(-2, 0.5, sessions),
        }
    )


def make_board(table, metrics=("success",), *, settings=None, options=None, **columns):
    """Every board made by a test is also checked for NaN and infinity."""
    board = leaderboard(
        ArrowSessions(table, Columns(**columns)),
        metrics if isinstance(metrics, Metrics) else parse_metrics(metrics),
        STATISTICS.model_copy(update=settings),
        **(options or {}),
    )
    json.dumps(board.to_dict(), allow_nan=False)
    return board


def study(*, routing=None, comparisons=None, **facts):
    changes = {"routing": routing or {}, "comparisons": comparisons or {}}
    return replace(Study.of(ConfigFiles().settings(changes)), **facts)


def randomised(**changes):
    """The options of a board that is declared randomised."""
    return {"design": "randomised", "study": study(**changes)}


def check(board, name):
    return next(diagnostic for diagnostic in board.diagnostics if diagnostic.name == name)


def rows(board, metric=None, where="all"):
    """One metric's rows by model; the first metric's unless one is named."""
    metric = metric or board.rows[0].metric
    return {row.model: row for row in board.rows if (row.metric, row.slice) == (metric, where)}


def statuses(board, metric=None, where="all"):
    return {model: row.status for model, row in rows(board, metric, where).items()}


def notes(board):
    return " ".join(board.notes)
