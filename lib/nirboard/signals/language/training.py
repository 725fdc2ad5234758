"""Trains the classifier. Only this module needs scikit-learn."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from itertools import cycle
from random import Random
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]

from nirboard.signals.language.classifier import Rules, describe, rule_names
from nirboard.signals.language.features import BUCKETS, Features
from nirboard.signals.language.turn import Turn, TurnReader
from nirboard.signals.language.weights import HEADS, LABELS, Weights
from nirboard.signals.specification import Specification

__all__ = ["LABELS", "TurnExample", "Weights", "read_examples", "shipped_examples", "train"]

_AFTER = " => "
_REQUEST_LENGTH = range(25, 200)
_STRENGTH = 4.0  # the inverse of the penalty, chosen by cross-validation


@dataclass(frozen=True)
class TurnExample:
    """A person's turn, the agent's words before it, and which of `LABELS` apply."""

    text: str
    previous: str
    labels: frozenset[str]
    weight: float = 1.0
    cause: str | None = None  # of a confirmation, where known: `result` or `proposal`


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
            labels = frozenset(group["labels"])
            yield TurnExample(text, previous or next(replies), labels, cause=group.get("cause"))


def train(examples: Iterable[TurnExample], spec: Specification) -> Weights:
    """Deterministic. Turns in an unsupported language, or with no words, are left out."""
    reader, rules = TurnReader(spec.language), Rules(spec.detectors())
    kept = [e for e in examples if e.weight > 0 and _is_readable(reader.read(e.text, ""))]
    if not kept:
        raise ValueError("there is no English or Chinese turn to train on")
    originals = len(kept)
    kept += list(_lengthened(kept))
    rows, seen = [], set()
    for example in kept:
        turn = reader.read(example.text, example.previous or "")
        findings = rules.findings(turn)
        rows.append(describe(turn, findings))
        seen.update(rule_names(findings))

    rarity = _rarity(rows[:originals])
    used = np.flatnonzero(rarity)
    matrix = _matrix(rows, rarity)[:, used]
    slopes, intercepts = np.zeros((BUCKETS, len(HEADS)), np.float16), np.zeros(len(HEADS))
    for column, head in enumerate(HEADS):
        slopes[used, column], intercepts[column] = _fit(matrix, kept, head)
    return Weights(rarity, slopes, intercepts.round(3), frozenset(seen))


def _is_readable(turn: Turn) -> bool:
    return turn.supported and turn.has_words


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
    if head == "result":
        rows = [row for row, example in enumerate(examples) if example.cause]
        truth = [examples[row].cause == head for row in rows]
    else:
        rows = list(range(len(examples)))
        truth = [head in example.labels for example in examples]
    if len(set(truth)) < 2:  # nothing to tell apart, so Laplace's rule gives the odds
        return 0.0, float(np.log((1 + sum(truth)) / (1 + len(truth) - sum(truth))))
    model = LogisticRegression(C=_STRENGTH, solver="liblinear", intercept_scaling=5, random_state=0)
    model.fit(matrix[rows], truth, sample_weight=[examples[row].weight for row in rows])
    return model.coef_[0], float(model.intercept_[0])
