"""Works out what the labels of a random sample of tasks change in the `sessions` table.

Rework and delivery are corrected by prediction-powered inference. In `success`, a judged outcome is
the verdict of a session that logged none, and weighs as much as the tasks that it stands for.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from nirboard.review.calibration.correction import LabelCorrection, Observation, by_sessions
from nirboard.review.tasks import DELIVERED, FAILED, REWORK
from nirboard.signals.tasks.work import STATUSES

#: The corrected columns that a metric sums above its line.
CORRECTED: Final = ("attended_first_time", "attended_delivered", "success")

_LOGGED: Final = ("outcome", "feedback", *STATUSES)


@dataclass(frozen=True, kw_only=True)
class JudgedTask:
    """A labelled task, beside what the detectors said of it."""

    session: str
    model: str  # or whatever the board compares
    labels: Sequence[str]
    probability: float  # of being drawn
    rework: bool
    outcome: str
    outcome_source: str | None
    tasks: int  # in its session
    is_readable: bool
    is_graded: bool

    @property
    def is_delivered(self) -> bool:
        """What the log states outranks a label."""
        is_logged = self.outcome_source in _LOGGED
        return self.outcome == DELIVERED if is_logged else DELIVERED in self.labels


class TaskCounts(NamedTuple):
    """One model's attended tasks: all, those that detectors read, and those with no verdict."""

    attended: int
    readable: int
    ungraded: int


class TaskCorrection:
    """The corrections that some labelled tasks make to the sessions that they were drawn from."""

    def __init__(self, judged: Sequence[JudgedTask], counts: Mapping[str, TaskCounts]) -> None:
        self._judged, self._counts = judged, counts
        read = [task for task in judged if task.is_readable]
        chances = _chances(read, {model: own.readable for model, own in counts.items()})

        def fit(values: Callable[[JudgedTask], tuple[bool, bool]]) -> LabelCorrection:
            pairs = zip(read, chances, strict=True)
            return LabelCorrection.fit([Observation(t.session, *values(t), p) for t, p in pairs])

        self._lines = {
            "attended_first_time": fit(lambda t: (not t.rework, REWORK not in t.labels)),
            "attended_delivered": fit(lambda t: (t.outcome == DELIVERED, t.is_delivered)),
        }

    def short_of(self, needed: int, *, ranked_from: int) -> dict[str, int]:
        """Count the labelled tasks of each model that could be ranked and has too few of them."""
        sizes = Counter(task.model for task in self._judged)
        return {
            model: sizes[model]
            for model, own in sorted(self._counts.items())
            if own.attended >= ranked_from and sizes[model] < min(needed, own.attended * 3 / 4)
        }

    def amounts(self) -> dict[str, dict[str, float]]:
        """Give what `columns` needs to know of the labelled sessions. Any other has 0.

        A merge or a revert is no verdict, since only a model that commits can have one.
        """
        silent = [task for task in self._judged if not task.is_graded]
        chances = _chances(silent, {model: own.ungraded for model, own in self._counts.items()})
        verdicts = [
            Observation(task.session, 0, DELIVERED in task.labels, chance * task.tasks)
            for task, chance in zip(silent, chances, strict=True)
            if {DELIVERED, FAILED} & set(task.labels)
        ]
        return {f"error_{name}": line.errors for name, line in self._lines.items()} | {
            "judged": by_sessions(verdicts, (1 / v.probability for v in verdicts)),
            "judged_good": by_sessions(verdicts, (v.labelled / v.probability for v in verdicts)),
        }

    def columns(self, column: Callable[[str], Any]) -> dict[str, Any]:
        """Compute the corrected columns from a session's own and its `amounts`, in any backend."""
        success = column("success") + column("judged_good")
        graded = column("has_grade") + column("judged")
        return {
            name: line.apply(column(name), 1, column(f"error_{name}"), column("attended_tasks"))
            for name, line in self._lines.items()
        } | {
            "success": success,
            "has_grade": graded,
            "graded_cost": column("cost") * graded,
            "graded_success": success * column("has_cost"),
        }


def _chances(tasks: Sequence[JudgedTask], totals: Mapping[str, int]) -> list[float]:
    """The chance of being drawn, times the part of its model's draw that was labelled."""
    stands_for = dict.fromkeys(totals, 0.0)
    for task in tasks:
        stands_for[task.model] += 1 / task.probability
    return [task.probability * stands_for[task.model] / totals[task.model] for task in tasks]
