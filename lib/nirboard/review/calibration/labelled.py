"""A sample with its labels, and with what the lake says of the same sessions."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nirboard.events import VERDICT_KINDS
from nirboard.review.calibration.accuracy import Checked
from nirboard.review.calibration.correction import CONFIRMED, Observation, by_people
from nirboard.review.calibration.weights import Rated
from nirboard.review.labels import Guide, Label
from nirboard.review.sampling.sample import Case, Sample
from nirboard.stats import Metric


@dataclass(frozen=True)
class LabelledSession:
    row: Mapping[str, Any]  # in `sessions`
    labels: list[Label]  # one for each turn, in order
    probability: float


class LabelledSample:
    """A sample's labelled sessions, weighted to stand for their population.

    Only a random session with every turn labelled counts towards an estimate.
    """

    def __init__(
        self,
        sample: Sample,
        labels: Mapping[int, Label],
        detected: Mapping[int, frozenset[str]],
        rows: Mapping[int, Mapping[str, Any]],
        checkable: Mapping[str, int],
    ) -> None:
        """`rows` has the session of each event, if that is still among the `checkable`.

        `checkable` counts, for each model, the sessions that could have been drawn.
        """
        self._sample, self._labels, self._detected = sample, labels, detected
        random = [case for case in sample.cases if case.draw == "random"]
        present = [case for case in random if case.events[0] in rows]
        done = [all(event in labels for event in case.events) for case in present]
        finished = [(c, rows[c.events[0]]) for c, ok in zip(present, done, strict=True) if ok]
        self.sessions = list(self._weighted(finished, checkable))
        self.gone = len(random) - len(present)
        reached = max((place for place, ok in enumerate(done) if ok), default=0)
        self.skipped = done[:reached].count(False)
        sizes = Counter(session.row["model"] for session in self.sessions)
        self.sizes = {model: (sizes[model], checkable[model]) for model in sorted(checkable)}

    def _weighted(
        self, finished: Sequence[tuple[Case, Mapping[str, Any]]], checkable: Mapping[str, int]
    ) -> Iterator[LabelledSession]:
        """The chance of being drawn, times the share of its model's draw that was labelled."""
        stands_for: dict[str, float] = dict.fromkeys(checkable, 0.0)
        for case, row in finished:
            stands_for[row["model"]] += 1 / (case.probability or 1)
        for case, row in finished:
            share = stands_for[row["model"]] / checkable[row["model"]]
            labels = [self._labels[event] for event in case.events]
            yield LabelledSession(row, labels, (case.probability or 1) * share)

    def short_of(self, needed: int) -> list[str]:
        """List the models with too few labelled sessions, unless they have no others."""
        return [model for model, (n, of) in self.sizes.items() if n < min(needed, of)]

    def random_turns(self) -> list[Checked]:
        """List the labelled turns of the random sessions, with their weights."""
        return [
            self._checked(label, s.row["model"], s.row["user_id"], 1 / s.probability)
            for s in self.sessions
            for label in s.labels
        ]

    def uncertain_turns(self) -> list[Checked]:
        """List the labelled turns that were picked for being uncertain."""
        events = [case.events[0] for case in self._sample.cases if case.draw == "uncertain"]
        return [self._checked(self._labels[e], "", None, 1) for e in events if e in self._labels]

    def observations(self, metric: Metric, guide: Guide) -> list[Observation]:
        """List the metric's numerator in each session, as detected and as labelled.

        A logged verdict outranks words, so labels say nothing of that session's success.
        """
        column = metric.numerator
        return [
            Observation(
                s.row["session"],
                s.row[column],
                by_people((label.labels or () for label in s.labels), guide)[column],
                s.probability,
            )
            for s in self.sessions
            if (metric.denominator is None or s.row[metric.denominator])
            and not (column == CONFIRMED and s.row["verdict_source"] in VERDICT_KINDS)
        ]

    def rated(self, score: str) -> list[Rated]:
        """List the sessions that people rated on this score."""
        return [
            Rated(s.row, 1 / s.probability, rating)
            for s in self.sessions
            if (rating := s.labels[-1].ratings.get(score))
        ]

    def _checked(self, label: Label, model: str, user: str | None, weight: float) -> Checked:
        return Checked(
            event=label.event,
            model=model,
            cluster=user or label.session,
            weight=weight,
            detected=self._detected.get(label.event, frozenset()),
            labelled=frozenset(label.labels or ()),
        )
