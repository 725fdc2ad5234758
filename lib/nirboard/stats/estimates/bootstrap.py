"""Resamples buckets of sessions with a Poisson bootstrap.

Buckets and draws are pure functions of the seed, on any platform.
"""

import hashlib
import math
from collections.abc import Iterable
from functools import lru_cache
from statistics import NormalDist
from typing import Final, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nirboard.config import StatisticsSettings
from nirboard.stats.sums.cells import Floats

ALPHA: Final = 0.05
Z: Final = 1.959963984540054

#: Differences this small, relative to the values, come from rounding and not from the data.
ROUNDING: Final = 1e-10

_POISSON_CDF: Final = np.cumsum([math.exp(-1) / math.factorial(count) for count in range(20)])


class Estimate(NamedTuple):
    """A value with its standard error and its 95% interval."""

    value: float
    se: float

    @classmethod
    def of(cls, replicates: Floats) -> Self:
        """Summarise an array that holds the estimate first, and then one entry per draw."""
        return cls(float(replicates[0]), float(np.std(replicates[1:], ddof=1)))

    @property
    def low(self) -> float:
        return self.value - Z * self.se

    @property
    def high(self) -> float:
        return self.value + Z * self.se


def alarm_threshold(comparisons: int) -> float:
    """Return the z beyond which a check of the design fails.

    A sound design passes that mark once in a thousand times, over all `comparisons`.
    """
    return NormalDist().inv_cdf(1 - 0.001 / (2 * max(comparisons, 1)))


def noise_of(replicates: Floats) -> float:
    """Return the largest difference between these estimates that rounding could explain."""
    return ROUNDING * float(np.abs(replicates[:, 0]).max())


def hashes_of(names: Iterable[str], seed: int) -> NDArray[np.uint64]:
    """Hash each name with the seed to 64 bits."""
    digests = b"".join([hashlib.sha256(f"{seed}:{name}".encode()).digest() for name in names])
    return np.frombuffer(digests, dtype=">u8")[::4].astype(np.uint64)


def uniform(state: NDArray[np.uint64]) -> Floats:
    """Turn each state into a pseudo-random number between 0 and 1."""
    return np.asarray(((_splitmix64(state) >> np.uint64(12)) + 0.5) / 2**52)


def normals(names: Iterable[str], settings: StatisticsSettings) -> Floats:
    """Draw a standard normal number for each name and replicate."""
    states = hashes_of(names, settings.seed)[:, None] + np.arange(settings.replicates, dtype="u8")
    return np.asarray(np.vectorize(NormalDist().inv_cdf)(uniform(states)))


@lru_cache(maxsize=2)
def draws(seed: int, replicates: int, buckets: int) -> Floats:
    """Draw how many times more than once each replicate takes each bucket: Poisson(1) less 1."""
    start = _splitmix64(np.array([seed % 2**64], dtype=np.uint64)) + np.arange(buckets, dtype="u8")
    extra = np.empty((replicates, buckets))
    for replicate in range(replicates):
        chances = uniform(start + np.uint64((replicate + 1) << 32))
        extra[replicate] = np.searchsorted(_POISSON_CDF, chances) - 1
    extra.setflags(write=False)
    return extra


def _splitmix64(state: NDArray[np.uint64]) -> NDArray[np.uint64]:
    state = state + np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))
