"""How often the standard alert rules fire on simulated weeks, and whether they name the cause.

python -m benchmarks.alert_rates [--trials N] [--quiet-trials N]
"""

import argparse
import sys

from benchmarks.alert_traffic import ORDINARY, SHIPPED, Week, Weeks
from nirboard.monitor.incident_file import IncidentFile
from nirboard.monitor.judgement import judge
from nirboard.monitor.scope import Scope

STANDARD = SHIPPED.model_copy(update={"use": ("all",)})

#: The same rules with no margin to hide behind, so that only their intervals keep them quiet.
STRICT = SHIPPED.model_copy(
    update={
        "rules": {
            name: rule.model_copy(
                update={key: 0 for key in ("rises_by", "falls_by") if getattr(rule, key)}
            )
            for name, rule in SHIPPED.standard.items()
        }
    }
)

SEARCH = Scope(scenario="work", tool="search")
ONE_MODEL = SEARCH._replace(model="birch")

QUIET = {
    "Nothing changes, 500 sessions a week": (500, ORDINARY),
    "Nothing changes, 5,000 sessions a week": (5000, ORDINARY),
    "Coding sessions treble, from 2,000 sessions in all": (
        2000,
        Week(volume=1.9, scenarios=(27 / 38, 6 / 38, 5 / 38)),
    ),
}

#: Each fault, and the scope that its alert should name.
FAULTS = {
    "One tool in one scenario: +5 points": (Week(failing={SEARCH: 0.05}), SEARCH),
    "One tool in one scenario: +10 points": (Week(failing={SEARCH: 0.1}), SEARCH),
    "One tool in one scenario: +50 points": (Week(failing={SEARCH: 0.5}), SEARCH),
    "The same, with one model: +15 points": (Week(failing={ONE_MODEL: 0.15}), ONE_MODEL),
    "The same, with one model: +50 points": (Week(failing={ONE_MODEL: 0.5}), ONE_MODEL),
    "One model's success: -15 points": (Week(success={Scope("birch"): -0.15}), Scope("birch")),
    "Cost: +60%": (Week(cost={Scope(): 1.6}), Scope()),
}


def alerts_of(facts, settings):
    """Which sessions to read changes no count here, and takes long to find in memory."""
    facts.traffic.failures, facts.traffic.worst = list, lambda *_: []
    return judge(facts, settings, IncidentFile()).alerts


def false_alarms(sessions, week, seeds):
    """The runs with any alert, under the standard rules and the strict ones."""
    runs = (Weeks(sessions, seed, week).facts() for seed in seeds)
    noisy = [facts for facts in runs if alerts_of(facts, STRICT)]
    return [sum(bool(alerts_of(facts, STANDARD)) for facts in noisy), len(noisy)]


def detections(week, scope, seeds):
    """The runs with any alert, with exactly one, and with one that names exactly `scope`."""
    runs = [alerts_of(Weeks(5000, seed, week).facts(), STANDARD) for seed in seeds]
    alone = [Scope(a[0].model, a[0].scenario, a[0].tool) for a in runs if len(a) == 1]
    return [sum(map(bool, runs)), len(alone), alone.count(scope)]


def _row(*cells):
    sys.stdout.write(f"| {' | '.join(map(str, cells))} |\n")
    sys.stdout.flush()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--quiet-trials", type=int, default=80)
    options = parser.parse_args()
    _row("Week", "Runs", "With an alert", "With every margin at 0")
    for place, (name, (sessions, week)) in enumerate(QUIET.items()):
        runs = options.quiet_trials
        _row(name, runs, *false_alarms(sessions, week, range(place * runs, (place + 1) * runs)))
    _row("Fault", "Runs", "Found", "In exactly one alert", "That names exactly its place")
    for name, (week, scope) in FAULTS.items():
        _row(name, options.trials, *detections(week, scope, range(options.trials)))


if __name__ == "__main__":
    main()
