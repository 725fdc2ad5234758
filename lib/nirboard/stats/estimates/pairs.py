"""Tests all pairs at once (Westfall and Young's max-t), and finds the ranks that they allow."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nirboard.stats.estimates.bootstrap import ALPHA, noise_of
from nirboard.stats.sums.cells import Floats


@dataclass(frozen=True)
class Difference:
    """A difference with its simultaneous interval and its adjusted p-value.

    One that never varied cannot be tested, and has no `margin`.
    """

    difference: float
    margin: float | None
    p_adjusted: float

    @property
    def significant(self) -> bool:
        return self.p_adjusted <= ALPHA

    @property
    def low(self) -> float | None:
        return None if self.margin is None else self.difference - self.margin

    @property
    def high(self) -> float | None:
        return None if self.margin is None else self.difference + self.margin


@dataclass(frozen=True)
class Gap(Difference):
    """The lead of one row of the replicates over another."""

    leader: int
    follower: int


class Rank(NamedTuple):
    """A model's rank, with the best and the worst that the data allow."""

    rank: int
    best: int
    worst: int


def compare(oriented: Floats) -> tuple[list[Rank], list[Gap]]:
    """Rank the models, and test the gap between every pair.

    `oriented` has a row per model, higher when better: the estimate, then its replicates.
    """
    value = oriented[:, 0]
    noise = noise_of(oriented)
    rank = 1 + (value[None, :] > value[:, None] + noise).sum(axis=1)
    gaps = _gaps(oriented, np.argsort(rank, kind="stable").tolist(), noise)
    decided = [gap for gap in gaps if gap.significant]
    losses = np.bincount([gap.follower for gap in decided], minlength=len(value))
    wins = np.bincount([gap.leader for gap in decided], minlength=len(value))
    ranks = zip(rank.tolist(), (1 + losses).tolist(), (len(value) - wins).tolist(), strict=True)
    return [Rank(*places) for places in ranks], gaps


def _gaps(oriented: Floats, order: list[int], noise: float) -> list[Gap]:
    leaders, followers = (np.take(order, side) for side in np.triu_indices(len(order), k=1))
    # One leader at a time: the replicates of all pairs of a few hundred models fill gigabytes.
    blocks = (oriented[leader] - oriented[order[n + 1 :]] for n, leader in enumerate(order))
    tests = in_blocks(blocks, noise)
    return [
        Gap(test.difference, test.margin, test.p_adjusted, int(leader), int(follower))
        for test, leader, follower in zip(tests, leaders, followers, strict=True)
    ]


def all_at_once(differences: Floats, noise: float) -> list[Difference]:
    """Tests each row of replicates against 0, with one chance in twenty of any false alarm."""
    return in_blocks([differences], noise)


def _summarise(differences: Floats, noise: float) -> tuple[Floats, Floats, Floats]:
    """Each row's estimate and standard error, and each replicate's largest deviation."""
    observed = np.where(np.abs(differences[:, 0]) > noise, differences[:, 0], 0)
    se = differences[:, 1:].std(axis=1, ddof=1)
    scale = np.where(se > noise, se, np.inf)
    deviations = np.abs(differences[:, 1:] - differences[:, :1]) / scale[:, None]
    return observed, se, deviations.max(axis=0, initial=0)


def in_blocks(blocks: Iterable[Floats], noise: float, alpha: float = ALPHA) -> list[Difference]:
    """Test the rows of all blocks as one family, whose intervals fail with the chance `alpha`."""
    estimates, errors, largest = zip(*(_summarise(block, noise) for block in blocks), strict=True)
    observed, se = np.concatenate(estimates), np.concatenate(errors)
    testable = se > noise
    scale = np.where(testable, se, np.inf)
    extremes = np.sort(np.max(largest, axis=0))
    draws = len(extremes)
    p = (1 + draws - np.searchsorted(extremes, np.abs(observed) / scale)) / (draws + 1)
    # This order statistic makes an interval exclude 0 exactly when its p is at most alpha.
    critical = extremes[-int(alpha * (draws + 1))]
    return [
        Difference(
            float(observed[i]), float(critical * se[i]) if testable[i] else None, float(p[i])
        )
        for i in range(len(observed))
    ]
