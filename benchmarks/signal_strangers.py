"""Scores the language signals on the turns of owners who were left out of training.

    python -m benchmarks.signal_strangers CORPUS

Owners are dealt into five folds. Each fold is scored by weights that were trained on the other
four, at an objection threshold that was chosen by cross-validation within those four.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.signal_accuracy import f1, share, speed
from nirboard.config import ConfigFiles
from nirboard.signals import Scorer, Specification
from nirboard.signals.examples import signals_of
from nirboard.signals.language.training import Trainer, shipped_examples
from nirboard.signals.language.weights import LABELS, OBJECTIONS
from nirboard.signals.specification import Example
from training.corpus import HELD_OUT, Sourced, read_corpus

FOLDS = range(5)
FLAGGED = 0.055  # of neutral turns, which leaves a margin under the 6% that is allowed
STRANGERS = "more_turns"  # the one part that is runs of consecutive turns by many owners
SCORED = ("agent_turns", STRANGERS, "logs")  # `sessions` leaves out its close calls


class Scored(NamedTuple):
    """A turn, with each signal's score. A vetoed signal has none."""

    turn: Sourced
    scores: dict[str, float]

    @property
    def objection(self) -> float:
        return max(self.scores.get(name, 0.0) for name in OBJECTIONS)

    @property
    def objects(self) -> bool:
        return not self.turn.example.labels.isdisjoint(OBJECTIONS)

    @property
    def is_neutral(self) -> bool:
        return self.turn.example.labels.isdisjoint(LABELS)


class Folds:
    """The corpus, dealt into folds by owner, with weights for any folds that are left out."""

    def __init__(self, spec: Specification, corpus: dict[str, list[Sourced]]) -> None:
        always = {n: spec.signals[n].model_copy(update={"threshold": 0.0}) for n in OBJECTIONS}
        self._spec = spec.model_copy(update={"signals": spec.signals | always})
        self._corpus, self._trainer, self._written = corpus, Trainer(spec), shipped_examples()
        sizes = Counter(turn.owner for part in corpus.values() for turn in part if turn.owner)
        self._fold = {owner: n % len(FOLDS) for n, (owner, _) in enumerate(sizes.most_common())}
        self._scorer = cache(self._train)

    def score(self, fold: int, parts: Sequence[str], without: frozenset[int]) -> Iterator[Scored]:
        """Score one fold's English and Chinese turns, with weights that lack `without`."""
        scorer = self._scorer(without)
        for turn in (turn for name in parts for turn in self._corpus[name]):
            text, reply = turn.example.text, turn.example.previous
            if self._fold.get(turn.owner) == fold and scorer.turns.read(text, reply).supported:
                found = signals_of(scorer, Example(text=text, reply=reply))
                yield Scored(turn, {name: signal.score for name, signal in found.items()})

    def threshold(self, fold: int | None) -> float:
        """Choose the threshold that flags `FLAGGED` of the neutral turns outside `fold`."""
        outer = frozenset(() if fold is None else (fold,))
        inner = (s for n in set(FOLDS) - outer for s in self.score(n, [STRANGERS], outer | {n}))
        neutral = [s.objection for s in inner if s.is_neutral and s.turn.owner not in HELD_OUT]
        return float(np.quantile(neutral, 1 - FLAGGED))

    def _train(self, without: frozenset[int]) -> Scorer:
        turns = (turn for part in self._corpus.values() for turn in part)
        kept = (
            t for t in turns if t.owner not in HELD_OUT and self._fold.get(t.owner) not in without
        )
        weights = self._trainer.train([*self._written, *(turn.example for turn in kept)])
        return Scorer(self._spec.with_weights(weights))


def objection_row(name: str, judged: Sequence[tuple[Scored, bool]]) -> str:
    """Give a table's row for turns that are each paired with whether they were flagged."""
    by_owner: dict[str, list[tuple[bool, bool, bool]]] = {}
    for scored, flagged in judged:
        counted = scored.objects and flagged, scored.objects, flagged
        by_owner.setdefault(scored.turn.owner, []).append(counted)
    owners = np.array([np.sum(turns, axis=0) for turns in by_owner.values()])
    both, labelled, found = owners.sum(axis=0).tolist()
    draws = np.random.default_rng(0).choice(owners, (2000, len(owners))).sum(axis=1)
    low, high = np.nanquantile([f1(*draw) for draw in draws], [0.025, 0.975])
    alarms = [flagged for scored, flagged in judged if scored.is_neutral]
    return (
        f"| {name} | {len(judged)} | {len(owners)} | {both}/{found} | {both}/{labelled} "
        f"| {f1(both, labelled, found):.2f} ({low:.2f} to {high:.2f}) "
        f"| {share(sum(alarms), len(alarms))} |"
    )


def signal_line(name: str, turns: Sequence[Scored]) -> str:
    pairs = [(name in scored.turn.example.labels, name in scored.scores) for scored in turns]
    both, (labelled, found) = sum(map(all, pairs)), np.sum(pairs, axis=0).tolist()
    score = f1(both, labelled, found)
    return f"{name}: precision {both}/{found}, recall {both}/{labelled}, F1 {score:.2f}"


def report(folds: Folds) -> Iterator[str]:
    thresholds = [folds.threshold(fold) for fold in FOLDS]
    parts = {
        name: [
            (scored, scored.objection > thresholds[fold])
            for fold in FOLDS
            for scored in folds.score(fold, [name], frozenset({fold}))
        ]
        for name in SCORED
    }
    strangers = parts[STRANGERS]
    unread = [pair for pair in strangers if pair[0].turn.owner in HELD_OUT]
    yield "| Turns | Count | Owners | Precision | Recall | F1 | Neutral turns flagged |"
    yield "|---" * 7 + "|"
    yield objection_row("more_turns", strangers)
    yield objection_row("Its held-out owners", unread)
    yield objection_row("With agent_turns and logs", [p for part in parts.values() for p in part])
    for title, judged in (("more_turns", strangers), ("Its held-out owners", unread)):
        yield f"\n{title}"
        for name in ("confirmation", "praise", "adoption"):
            yield signal_line(name, [scored for scored, _ in judged])
    ranked = sorted((scored for scored, _ in strangers), key=lambda scored: -scored.objection)
    caught = sum(scored.objects for scored in ranked[: len(ranked) * 2 // 5])
    yield f"\nObjections in the highest 40%: {share(caught, sum(s.objects for s in ranked))}"
    yield f"Thresholds: {np.round(thresholds, 2)}, and for all folds {folds.threshold(None):.2f}"


def main() -> None:
    spec, corpus = ConfigFiles().load(Specification, "signals.yaml"), read_corpus(Path(sys.argv[1]))
    timed = speed(Scorer(spec), [turn.example for turn in corpus[STRANGERS]])
    sys.stdout.writelines(f"{line}\n" for line in (*report(Folds(spec, corpus)), timed))


if __name__ == "__main__":
    main()
