"""Prints the canary's table in benchmarks/README.md: python -m benchmarks.canary [TRIALS [WORD]]

Each trial is looked at every midnight by the product's own code, under the default rules.
WORD picks the rows whose name or logs hold it.
"""

import sys
import zlib
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa

from benchmarks.canary_traffic import LOGS, PAIR, START, Team, Traffic
from nirboard.canary.decide import Canary, Look
from nirboard.canary.decisions import DecisionFile
from nirboard.canary.evidence import Evidence, LateVerdicts
from nirboard.canary.rollout import Rollout
from nirboard.canary.trial import Trial
from nirboard.configuration import Configuration, following
from nirboard.experiment import Experiment, create, load
from nirboard.stats.witnesses import GUARDS, LEADS, WITNESSES

CONFIG = Configuration.load(design="randomised")
CANARY = Canary(*PAIR, CONFIG.settings.canary, CONFIG.metrics)
METRICS = CONFIG.metrics.only([*LEADS, *WITNESSES, *GUARDS, *CANARY.rules.guardrails])
RAMP = [0.05] * 4 + [0.25] * 2 + [0.5] * 22
BROKEN = -1


def evidence_on(day, table, team, trial=None):
    """What the look at the end of a day has. The last day's sessions are still in follow-up."""
    settings = CONFIG.settings.changed(routing={"unit": team.unit})
    counted, whole = (table[: days * team.per_day] for days in (day - 1, day))
    trial = trial or Trial(*PAIR, settings.routing)
    return Evidence.of(counted, whole, LateVerdicts(), trial, METRICS, settings)


@cache
def typical(team):
    """Evidence whose sums only say which metrics a team logs."""
    return evidence_on(5, Traffic(team, np.random.default_rng(0)).days([0.5] * 5, [0] * 5), team)


def could_decide(evidence):
    logged = (name for name in LEADS if not evidence.measures[name].no_data)
    looks = (Look(CANARY, evidence, lead) for lead in logged)
    return any(x.faults or (x.bounds and all(b.is_clear for b in x.bounds)) for x in looks)


def first_decision(team, rng, shares, gain):
    """The checks of the design are slow, so they are made only on days that could decide."""
    table, usual = Traffic(team, rng).days(shares, [gain] * len(shares)), typical(team)
    whole = replace(usual.whole, table=table[:0])
    for day in range(1, len(shares) + 1):
        counted, whole = whole, replace(whole, table=table[: day * team.per_day])
        if could_decide(replace(usual, counted=counted, whole=whole)):
            decision = CANARY.look(evidence_on(day, table, team), START).decision
            if decision != "continue":
                return decision, day
    return "continue", None


def broken(team, rng):
    return first_decision(team, rng, [0.05] * 5, BROKEN)


def equal(team, rng):
    return first_decision(team, rng, RAMP, 0)


def better(team, rng):
    return first_decision(team, rng, [0.5] * 28, 0.05)


def worse(team, rng):
    return first_decision(team, rng, [0.5] * 28, -0.05)


def breaks_at_half(team, rng):
    """The canary moves a real allocation file. A promotion counts only once it reaches 100%."""
    traffic, days = Traffic(team, rng), []
    with TemporaryDirectory() as folder:
        path = Path(folder, "allocation.json")
        experiment = create(path, Experiment.begin({"new": 0.25, "old": 0.75}, at=START))
        for day in range(1, 29):
            share, now = experiment.current.default.share("new"), START + timedelta(days=day)
            days.append(traffic.days([share], [0.25 if share < 0.5 else BROKEN], day - 1))
            settings = following(CONFIG.settings, experiment, CONFIG.models)
            trial = Trial.latest(*PAIR, settings.routing, now)
            look = CANARY.look(evidence_on(day, pa.concat_tables(days), team, trial), now)
            newest, version = now - timedelta(days=1, minutes=1), experiment.current.version
            rollout = Rollout(path, version, CANARY.rules, CONFIG.models, now, newest)
            DecisionFile(Path(folder), trial, settings).settle(look, now, rollout)
            experiment = load(path)
            if (share := experiment.current.default.share("new")) in (0, 1):
                return "promote" if share else "roll_back", day
    return "continue", None


SIZES, MAIN_LOGS = (10, 80, 500), list(LOGS)[:3]
ROWS = {
    **{("Broken, 5 days at 5%", Team(n, logs)): broken for logs in LOGS for n in SIZES},
    **{("Equal", Team(n, logs)): equal for logs in MAIN_LOGS for n in SIZES},
    ("Equal, both drifting", Team(drift=0.1)): equal,
    ("Equal, routed by user", Team(500, unit="user")): equal,
    **{("Breaks at 50%", Team(80, logs)): breaks_at_half for logs in MAIN_LOGS},
    ("5 points better", Team()): better,
    ("5 points worse", Team()): worse,
}


def measure(row, trials):
    """The share of trials with each decision, and the median day of one."""
    seed = zlib.crc32(repr(row).encode())
    ends = [ROWS[row](row[1], np.random.default_rng([seed, trial])) for trial in range(trials)]
    decisions, days = Counter(end for end, _ in ends), [day for _, day in ends if day]
    shares = {name: decisions[name] / trials for name in ("promote", "roll_back")}
    return shares | {"day": float(np.median(days)) if days else None}


def main(trials="100", word=""):
    write = sys.stdout.write
    write("| Candidate | Logs | People | Trials | Promoted | Rolled back | Median day |\n")
    write("|---|---|--:|--:|--:|--:|--:|\n")
    for name, team in (row for row in ROWS if word in repr(row)):
        found = measure((name, team), int(trials))
        day = "" if name.startswith("Equal") or not found["day"] else f"{found['day']:.0f}"
        shares = f"{found['promote']:.0%} | {found['roll_back']:.0%}"
        write(f"| {name} | {team.logs} | {team.people} | {trials} | {shares} | {day} |\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
