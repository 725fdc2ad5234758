"""Simulated raw logs of small teams, on which a board is easily wrong, each with its truth.

A kind is a team, a way of picking models, and a way that sessions go. Every seed also draws its
own sizes, so that no rule can be fitted to one.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random

MONDAY, DAY = 1_772_409_600, 86_400
THINGS = "ledger scheduler webhook paginator tokenizer dashboard throttle indexer".split()  # noqa: SIM905
JOBS = ("Tidy up", "Add logging to", "Speed up", "Write tests for", "Port", "Extend", "Untangle")
HARD = " It has to stay correct under concurrent writers, and old rows must be converted in place."
GRUMBLES = ("That's wrong, the tests still fail", "No, that's not what I asked for, revert it")


@dataclass
class Visit:
    """One session while it is made up."""

    rng: Random
    number: int
    person: int
    day: float
    standard: float  # what this person adds to the log odds of a good verdict
    model: str = "a"
    is_hard: bool = False
    repository: str | None = None
    steps: list[tuple[float, dict]] = field(default_factory=list)

    def happens(self, a: float, b: float | None = None) -> bool:
        """Draw an event that has one chance with model a, and maybe another with b."""
        return self.rng.random() < (a if self.model == "a" or b is None else b)

    def goes_well(self, a: float, b: float | None = None, shift: float = 0) -> bool:
        chance = a if self.model == "a" or b is None else b
        return self.happens(1 / (1 + (1 / chance - 1) * math.exp(-self.standard - shift)))

    def log(self, kind: str, wait: float = 30, **fields) -> None:
        self.steps.append((wait, {"kind": kind, **fields}))

    def says(self, words: str, model: str | None = None) -> None:
        self.log("user", text=words)
        self.log("assistant", text="Done.", model=model or self.model)

    def commits(self) -> None:
        self.log("tool_call", call_id="c", model=self.model, command="git commit -m tidy")
        self.log("tool_result", call_id="c", exit_code=0, text="[main 91be0c4] tidy")

    def judged(self, is_good: bool, share: float = 1, wait: float = 30) -> None:
        if self.happens(share):
            self.log("outcome" if share == 1 else "feedback", wait, value=int(is_good))


@dataclass(frozen=True)
class Kind:
    """`pick` gives the chance of model b, and is None where a router draws evenly."""

    play: Callable[[Visit], None]
    sessions: int
    people: int
    pick: Callable[[Visit], float] | None = None
    better: str | None = None
    must_find: bool = False
    metric: str = "success"
    spread: float = 0.3  # of people's standards
    days: int = 28

    @property
    def design(self) -> str:
        return "observational" if self.pick else "randomised"

    def events(self, rng: Random) -> Iterator[dict]:
        people = max(5, round(self.people * rng.uniform(0.7, 1.4)))
        standards = [rng.gauss(0, self.spread) for _ in range(people)]
        activity = [rng.lognormvariate(0, 0.6) for _ in range(people)]
        for number in range(round(self.sessions * rng.uniform(1, 1.2))):
            [person] = rng.choices(range(people), activity)
            visit = Visit(rng, number, person, rng.uniform(0, self.days), standards[person])
            visit.is_hard = rng.random() < 0.35
            visit.model = "b" if rng.random() < (self.pick(visit) if self.pick else 0.5) else "a"
            self.play(visit)
            yield from self._written(visit)

    def _written(self, visit: Visit) -> Iterator[dict]:
        rng, clock = visit.rng, MONDAY + visit.day * DAY
        ask = f"{rng.choice(JOBS)} the {rng.choice(THINGS)} in service {rng.randrange(90)}."
        opening = {"kind": "user", "text": ask + HARD * visit.is_hard, "scenario": "coding"}
        if not self.pick:
            opening |= {"assigned_model": visit.model, "probability": 0.5}
        if visit.repository:
            opening["attributes"] = {"repository": visit.repository}
        reply = {"kind": "assistant", "text": "Done.", "model": visit.model}
        ids = {"session_id": f"visit-{visit.number}", "user_id": f"person-{visit.person}"}
        for wait, event in [(0, opening), (30, reply), *visit.steps]:
            clock += wait
            if clock <= MONDAY + self.days * DAY:
                yield ids | event | {"time": round(clock)}


def verified(visit):
    visit.judged(visit.goes_well(0.7))


def a_is_better(visit):
    visit.judged(visit.goes_well(0.75, 0.6))


def one_in_five_rated(visit):
    visit.judged(visit.goes_well(0.78, 0.62), share=0.2)


def b_rated_more(visit):
    visit.judged(visit.goes_well(0.75, 0.65), share=0.12 if visit.model == "a" else 0.3)


def bs_successes_rated_more(visit):
    is_good = visit.goes_well(0.7)
    visit.judged(is_good, share=0.4 if is_good and visit.model == "b" else 0.2)


def b_commits_by_itself(visit):
    if visit.model == "b":
        visit.commits()
    if not visit.goes_well(0.7):
        visit.says(visit.rng.choice(GRUMBLES))
    elif visit.happens(0.5, 0):
        visit.says("ok, commit that")
        visit.commits()


def a_needs_less_rework(visit):
    if not visit.goes_well(0.82, 0.66):
        visit.says(visit.rng.choice(GRUMBLES))
        if visit.happens(0.3):
            visit.says("Great, it works now")
    elif visit.happens(0.4):
        visit.says(visit.rng.choice(["Also mention it in the readme", "Looks good, commit it"]))


def _follow_ups(visit, a, b):
    for _ in range(7 if visit.model == "a" else 2):
        visit.says(visit.rng.choice(GRUMBLES) if visit.happens(a, b) else "go on")


def longer_and_better(visit):
    _follow_ups(visit, 0.05, 0.09)


def longer_and_equal(visit):
    _follow_ups(visit, 0.07, 0.07)


def b_is_rescued(visit):
    is_good = visit.goes_well(0.72, 0.68)
    if not is_good and visit.happens(0, 0.25):
        visit.says("go on", model="a")
        is_good = True
    visit.judged(is_good)


def hard_tasks_fail(visit):
    visit.judged(visit.goes_well(0.82, 0.78, shift=-1.5 * visit.is_hard))


def hard_tasks_read_alike(visit):
    """Only half of the hard requests are long, and a quarter of the easy ones."""
    hard_tasks_fail(visit)
    visit.is_hard = visit.happens(0.5 if visit.is_hard else 0.25)


def hard_tasks_look_easy(visit):
    hard_tasks_fail(visit)
    visit.is_hard = False


def one_repository_is_harder(visit):
    visit.repository = "legacy" if visit.is_hard else "web"
    visit.judged(visit.goes_well(0.8, shift=-1.5 * visit.is_hard))
    visit.is_hard = False


def _is_late_on_friday(visit):
    return 4.6 < visit.day % 7 < 6.3


def fridays_go_worse(visit):
    visit.judged(visit.goes_well(0.72, shift=-0.9 * _is_late_on_friday(visit)))


def failures_are_quick(visit):
    is_good = visit.goes_well(0.75)
    visit.judged(is_good, wait=visit.rng.uniform(1, 3) * DAY if is_good else 600)


def work_gets_easier(visit):
    visit.judged(visit.goes_well(0.6, shift=visit.day / 28))


def a_script_fails_on_a(visit):
    if visit.number % 4:
        visit.judged(visit.goes_well(0.7), share=0.4)
    else:
        visit.person, visit.model = -1, "a"
        visit.judged(is_good=False)


def favourite(visit):
    return 0.88 if visit.person % 2 else 0.12


def by_difficulty(visit):
    return 0.2 if visit.is_hard else 0.75


KINDS = {
    "equal, 6 people": Kind(verified, 500, 6),
    "equal, 25 sessions a model": Kind(verified, 50, 5),
    "better, 6 people": Kind(a_is_better, 800, 6, better="a", must_find=True),
    "better, a fifth rated": Kind(one_in_five_rated, 2500, 35, better="a", must_find=True),
    "better, never rated": Kind(
        a_needs_less_rework, 700, 15, better="a", must_find=True, metric="no_rework"
    ),
    "better, rated less often": Kind(b_rated_more, 2000, 60, better="a"),
    "equal, successes rated more": Kind(bs_successes_rated_more, 2000, 60, metric="no_rework"),
    "equal, commits by itself": Kind(b_commits_by_itself, 700, 20, metric="no_rework"),
    "better, longer sessions": Kind(longer_and_better, 500, 20, better="a", metric="no_rework"),
    "equal, longer sessions": Kind(longer_and_equal, 500, 20, metric="steerability"),
    "better, the other is rescued": Kind(b_is_rescued, 1500, 30, better="a"),
    "favourites, 6 people": Kind(verified, 900, 6, favourite, spread=1),
    "harsh people prefer b": Kind(
        verified, 2000, 120, lambda v: 0.85 if v.standard < 0 else 0.15, spread=1
    ),
    "a failing script": Kind(a_script_fails_on_a, 1200, 9, lambda _: 0.5),
    "a harder repository": Kind(one_repository_is_harder, 1200, 15, by_difficulty),
    "hard tasks, somewhat longer": Kind(hard_tasks_read_alike, 2000, 25, by_difficulty, "a"),
    "hard tasks that look easy": Kind(hard_tasks_look_easy, 2000, 25, by_difficulty, "a"),
    "Friday nights": Kind(fridays_go_worse, 2500, 50, lambda v: 0.25 + 0.5 * _is_late_on_friday(v)),
    "quick failures, late ramp": Kind(
        failures_are_quick, 1800, 40, lambda v: 0.85 if v.day > 11 else 0.25, days=14
    ),
    "slow move, easier work": Kind(work_gets_easier, 1500, 20, lambda v: 0.1 + v.day / 35),
}
