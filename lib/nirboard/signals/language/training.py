"""Trains the classifier. Only this module needs scikit-learn."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from itertools import cycle
from random import Random
from typing import Any, NamedTuple

import numpy as np
import yaml
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]

from nirboard.signals.language.classifier import Rules, describe, rule_names
from nirboard.signals.language.features import BUCKETS, Features
from nirboard.signals.language.turn import TurnReader
from nirboard.signals.language.weights import HEADS, LABELS, OBJECTION, OBJECTIONS, Weights
from nirboard.signals.specification import Specification

__all__ = [
    "LABELS",
    "Trainer",
    "TurnExample",
    "Weights",
    "read_examples",
    "shipped_examples",
    "train",
]

_AFTER = " => "
_REQUEST_LENGTH = range(25, 200)
_STRENGTH = 2.0  # the inverse of the penalty, chosen by cross-validation


@dataclass(frozen=True)
class TurnExample:
    """A person's turn, the agent's words before it, and which of `LABELS` apply."""

    text: str
    previous: str
    labels: frozenset[str]
    weight: float = 1.0
    cause: str | None = None  # of a confirmation, where known: `result` or `proposal`
    objections_only: bool = False  # whether its labeller was asked about nothing else
    written: bool = False  # composed for training, and so shorter than people's turns


class _Row(NamedTuple):
    example: TurnExample
    features: Features
    rules: Sequence[str]


def shipped_examples() -> list[TurnExample]:
    """The model-written, model-labelled turns in `examples/`."""
    folder = files("nirboard.signals.language") / "examples"
    sheets = sorted(folder.iterdir(), key=lambda sheet: sheet.name)
    return [example for sheet in sheets for example in read_examples(sheet.read_text("utf-8"))]


def read_examples(sheet: str) -> Iterator[TurnExample]:
    """Groups of turns, one to a line. `reply => turn` gives a turn a reply of its own."""
    content = yaml.safe_load(sheet)
    replies = cycle(content["replies"].splitlines())
    for group in content["groups"]:
        for line in group["turns"].splitlines():
            previous, _, text = line.replace("\\n", "\n").rpartition(_AFTER)
            labels, cause = frozenset(group["labels"]), group.get("cause")
            yield TurnExample(text, previous or next(replies), labels, cause=cause, written=True)


def train(examples: Iterable[TurnExample], spec: Specification) -> Weights:
    """Fit the weights. The same examples always give the same weights."""
    return Trainer(spec).train(examples)


class Trainer:
    """Fits weights, and reads each turn only once however many times it is trained on."""

    def __init__(self, spec: Specification) -> None:
        self._reader, self._rules = TurnReader(spec.language), Rules(spec.detectors())
        self._known: dict[TurnExample, _Row | None] = {}

    def train(self, examples: Iterable[TurnExample]) -> Weights:
        """Fit the weights to the turns that have words in a supported language."""
        rows = self._rows(example for example in examples if example.weight > 0)
        if not rows:
            raise ValueError("there is no English or Chinese turn to train on")
        rarity = _rarity([row.features for row in rows])
        rows += self._rows(_lengthened([row.example for row in rows if row.example.written]))
        used = np.flatnonzero(rarity)
        matrix = _matrix([row.features for row in rows], rarity)[:, used]
        slopes, intercepts = np.zeros((BUCKETS, len(HEADS)), np.float16), np.zeros(len(HEADS))
        for column, head in enumerate(HEADS):
            slopes[used, column], intercepts[column] = _fit(matrix, [r.example for r in rows], head)
        seen = frozenset(rule for row in rows for rule in row.rules)
        return Weights(rarity, slopes, intercepts.round(3), seen)

    def _rows(self, examples: Iterable[TurnExample]) -> list[_Row]:
        return list(filter(None, map(self._row, examples)))

    def _row(self, example: TurnExample) -> _Row | None:
        if example not in self._known:
            turn = self._reader.read(example.text, example.previous or "")
            findings = self._rules.findings(turn)
            row = _Row(example, describe(turn, findings), rule_names(findings))
            self._known[example] = row if turn.supported and turn.has_words else None
        return self._known[example]


def _lengthened(examples: Sequence[TurnExample]) -> Iterator[TurnExample]:
    """Each turn again with a request or two after it, since that is how feedback mostly comes."""
    rng = Random(0)
    neutral = [example.text for example in examples if not example.labels]
    requests = [text for text in neutral if len(text.encode()) in _REQUEST_LENGTH]
    alike = {plain: [r for r in requests if r.isascii() == plain] for plain in (True, False)}
    for example in examples:
        if pool := alike[example.text.isascii()]:
            text = ". ".join([example.text, *rng.choices(pool, k=rng.choice((1, 2)))])
            yield replace(example, text=text, weight=example.weight / 2)


def _rarity(rows: Sequence[Features]) -> NDArray[np.float16]:
    """Inverse document frequency. What only one turn holds is dropped."""
    turns = np.bincount(np.concatenate([np.unique(row.buckets) for row in rows]), minlength=BUCKETS)
    return np.where(turns > 1, 1 + np.log((1 + len(rows)) / (1 + turns)), 0).astype(np.float16)


def _matrix(rows: Sequence[Features], rarity: NDArray[np.float16]) -> Any:
    buckets, values = zip(*(row.vector(rarity) for row in rows), strict=True)
    starts = np.cumsum([0, *map(len, buckets)])
    indices = np.concatenate(buckets).astype(np.int32), starts.astype(np.int32)
    matrix = csr_array((np.concatenate(values), *indices), shape=(len(rows), BUCKETS))
    matrix.sum_duplicates()
    return matrix


def _fit(matrix: Any, examples: Sequence[TurnExample], head: str) -> tuple[Any, float]:
    answers = {row: a for row, e in enumerate(examples) if (a := _answer(e, head)) is not None}
    truth = np.array(list(answers.values()), bool)
    if truth.all() or not truth.any():  # nothing to tell apart, so Laplace's rule gives the odds
        return 0.0, float(np.log((1 + truth.sum()) / (1 + (~truth).sum())))
    matrix, weights = matrix[list(answers)], np.array([examples[row].weight for row in answers])
    scale = _telling(matrix, truth, weights)
    model = LogisticRegression(
        C=_STRENGTH, solver="liblinear", tol=1e-3, intercept_scaling=5, random_state=0
    )
    model.fit(matrix @ diags_array(scale), truth, sample_weight=weights)
    return model.coef_[0] * scale, float(model.intercept_[0])


def _answer(example: TurnExample, head: str) -> bool | None:
    """Whether `head` is true of a turn, or None if its labels do not say."""
    if head == OBJECTION:
        return not example.labels.isdisjoint(OBJECTIONS)
    if head == "result":
        return example.cause == head if example.cause else None
    return head in example.labels if head in OBJECTIONS or not example.objections_only else None


def _telling(matrix: Any, truth: NDArray[np.bool_], weights: NDArray[np.float64]) -> Any:
    """How unevenly each feature falls between the classes: naive Bayes's log-count ratio.

    Features are scaled by it, as in Wang and Manning (2012), so that the penalty falls hardest on
    the words of one project's subject, which say nothing of a stranger's turn.
    """
    present = (matrix != 0).astype(np.float64)
    yes, no = (1 + (weights * side) @ present for side in (truth, ~truth))
    return np.abs(np.log(yes / yes.sum()) - np.log(no / no.sum()))
