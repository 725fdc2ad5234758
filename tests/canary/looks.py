"""A look at a canary of b against a, from rows of `sessions` and without Spark."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from benchmarks.canary_traffic import sessions_table
from nirboard.board.build import metrics_for
from nirboard.canary.decide import Canary
from nirboard.canary.evidence import Evidence, LateVerdicts
from nirboard.canary.trial import Trial
from nirboard.configuration import Configuration
from nirboard.time_range import MICROSECONDS_PER_DAY, microseconds
from tests.logs import START

CONFIG = Configuration.load()


def pattern(size, share):
    """Ones, evenly spread, in exactly that share of places."""
    return np.diff(np.arange(size + 1) * round(share * size) // size)


def arm(model, sessions, rate=0.5, *, p=0.5, rated=1, day=0, **columns):
    """A model's sessions of one morning. A column is one value, or a list that is repeated."""
    usual = {
        "model": model,
        "started": microseconds(START) + day * MICROSECONDS_PER_DAY + np.arange(sessions) % 10,
        "probability": p,
        "odds": p and (p if model == "b" else round(1 - p, 9)),
        "success": pattern(sessions, rate) * rated,
        "has_verdict": rated,
        "has_grade": rated,
    }
    return sessions_table(**{name: np.resize(v, sessions) for name, v in (usual | columns).items()})


def joined(*arms):
    table = pa.concat_tables(arms).drop_columns("session")
    return table.append_column("session", pa.array(np.arange(len(table)).astype(str)))


def look_at(
    *arms,
    design="randomised",
    unit="session",
    is_last=False,
    ripe=True,
    late=None,
    step=None,
    **rules,
):
    config = CONFIG.changed(board={"design": design}, routing={"unit": unit}, canary=rules)
    table, settings = joined(*arms), config.settings
    evidence = Evidence.of(
        table if ripe else table[:0],
        table,
        late or LateVerdicts(),
        Trial("b", "a", settings.routing),
        metrics_for(config, "live"),
        settings,
    )
    canary = Canary("b", "a", settings.canary, config.metrics)
    return canary.look(replace(evidence, step=step), START, is_last=is_last)
