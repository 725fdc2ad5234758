"""Puts clusters into buckets by a hash of their names, exactly as Spark does."""

from typing import Final

import numpy as np
import pyarrow as pa
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from nirboard.stats.estimates.bootstrap import hashes_of
from nirboard.stats.sums.cells import Ints
from nirboard.stats.sums.plan import ClusterHash

_Words = NDArray[np.uint32]

_SPARKS_SEED: Final = 42
#: So many names are hashed at a time, which stay in the processor's cache.
_BLOCK: Final = 2**15


def buckets_of(names: pa.Array, buckets: int, *, seed: int, by: ClusterHash) -> Ints:
    """Assign each name to a bucket. None may be null."""
    if by == "sha256":
        return (hashes_of(names.to_pylist(), seed) >> np.uint64(32)).astype(np.int64) % buckets
    [start] = _murmur3(pa.array([str(seed)]), _SPARKS_SEED)
    return _murmur3(names, int(start)).view(np.int32).astype(np.int64) % buckets


def _murmur3(names: pa.Array, seed: int) -> _Words:
    """Spark's `hash` of each string. Names of one length make a matrix, and go together."""
    names = names.cast(pa.large_binary())
    _, offsets, data = names.buffers()
    ends = np.frombuffer(offsets, np.int64)[names.offset :][: len(names) + 1]
    text, hashes = np.frombuffer(data or b"", np.int8), np.empty(len(names), np.uint32)
    for first in range(0, len(names), _BLOCK):
        starts = ends[first : first + _BLOCK + 1]
        lengths = np.diff(starts)
        for length in np.flatnonzero(np.bincount(lengths)).tolist():
            rows = np.flatnonzero(lengths == length)
            hashes[first + rows] = _digest(sliding_window_view(text, length)[starts[rows]], seed)
    return hashes


def _digest(names: NDArray[np.int8], seed: int) -> _Words:
    """Unlike the standard MurmurHash3, Spark's takes each of the last bytes for a signed word."""
    rows, length = names.shape
    whole = length - length % 4
    words = np.ascontiguousarray(names[:, :whole]).view("<u4")
    state = np.full(rows, seed, np.uint32)
    for word in (*words.T, *names[:, whole:].T.astype(np.uint32)):
        mixed = _rotated(word * np.uint32(0xCC9E2D51), 15) * np.uint32(0x1B873593)
        state = _rotated(state ^ mixed, 13) * np.uint32(5) + np.uint32(0xE6546B64)
    state ^= np.uint32(length)
    state = (state ^ (state >> 16)) * np.uint32(0x85EBCA6B)
    state = (state ^ (state >> 13)) * np.uint32(0xC2B2AE35)
    return np.asarray(state ^ (state >> 16), np.uint32)


def _rotated(words: _Words, bits: int) -> _Words:
    return np.asarray((words << bits) | (words >> (32 - bits)), np.uint32)
