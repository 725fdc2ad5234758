"""A turn as hashed features: its words, its spelling, its opening and its structure."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, repeat
from typing import Final
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from nirboard.signals.language.turn import Sense, Turn

#: Raise this when a feature changes its meaning. Weights that were trained before are then refused.
#: A feature that is only added needs no new version, as older weights give it none.
FEATURES_VERSION: Final = 1

BUCKETS: Final = 1 << 20

Buckets = NDArray[np.int64]

_TOKEN = re.compile(rb"[a-z_]+|\d+|[\xc0-\xff][\x80-\xbf]+|[+=]")  # a word, or one wide character
_OPENING_TOKENS = 4
_OPENING_CLAUSES = 3
_UNKNOWN_RARITY = 6.0
_LONG_TURN = 40
_CUE_VALUE = 0.35
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(65 - BUCKETS.bit_length())


@dataclass(frozen=True, slots=True)
class Features:
    """Each bag is scaled to unit length on its own, so a long turn cannot drown its opening."""

    bags: Sequence[Buckets]
    cues: Buckets

    def vector(self, rarity: NDArray[np.float16]) -> tuple[Buckets, NDArray[np.float64]]:
        """The features that training knew, and their values."""
        buckets = self.buckets
        values = rarity.take(buckets).astype(np.float64)
        start = 0
        for bag in self.bags:
            _scale(values[start : start + len(bag)])
            start += len(bag)
        known = values.nonzero()[0]
        values[start:] = _CUE_VALUE
        return buckets[known], values[known]

    @property
    def buckets(self) -> Buckets:
        return np.concatenate([*self.bags, self.cues])


def features(turn: Turn, rules: Iterable[str]) -> Features:
    """`rules` names those that hold in the turn, as `signal.rule`."""
    clauses = [_TOKEN.findall(clause.text) for clause in turn.clauses]
    senses = list(turn.senses())
    tokens = [token for clause in clauses for token in clause]
    stated = (c.text for c, sense in zip(turn.clauses, senses, strict=True) if not sense.mood)
    bags = (
        _buckets(_phrases(clauses, senses)),
        _spelling(b"\n".join(stated)),
        _buckets(_opening(tokens, senses[0].mood if senses else "")),
        _buckets(crc32(blend.encode()) for blend in _blends(senses)),
    )
    cues = [*_rule_cues(rules, len(tokens)), *_sense_cues(senses, len(tokens))]
    cues += [f"mark {mark}" for mark in turn.marks]
    if tokens and "answers" in senses[0].kinds:  # what the agent last said gives it its meaning
        cues += [f"{tokens[0].decode()} after {kind}" for kind in turn.follows]
        cues += [f"answer after {' '.join(sorted(turn.follows))}"]
    return Features(bags, _buckets(crc32(cue.encode()) for cue in cues))


def _phrases(clauses: Sequence[list[bytes]], senses: Sequence[Sense]) -> list[int]:
    """Words and pairs. In a question or under a condition, each is another feature."""
    hashes: list[int] = []
    for tokens, sense in zip(clauses, senses, strict=True):
        words = [*map(crc32, [b"^", *tokens], repeat(crc32(sense.mood.encode())))]
        hashes += words
        hashes += map(crc32, [*tokens, b"$"], words)  # a CRC carries on from the word before
    return hashes


def _opening(tokens: Sequence[bytes], mood: str) -> Iterator[int]:
    so_far, among = crc32(f"{mood} opens".encode()), crc32(f"{mood} opens with".encode())
    for token in tokens[:_OPENING_TOKENS]:
        so_far = crc32(token, so_far)
        yield from (so_far, crc32(token, among))


def _rule_cues(rules: Iterable[str], length: int) -> Iterator[str]:
    yield f"length {length.bit_length()}"
    for rule in rules:
        signal = rule.partition(".")[0]
        yield from (f"rule {rule}", f"rule of {signal}")
        if length > _LONG_TURN:  # often a pasted review, whose faults are not the agent's
            yield f"rule of {signal} in a long turn"


def _sense_cues(senses: Sequence[Sense], length: int) -> Iterator[str]:
    """What is learnt of one word carries over to the others of its sense."""
    for mood, kinds in senses[:_OPENING_CLAUSES]:
        frame = mood or ("ordered" if "orders" in kinds else "denied" if "denies" in kinds else "")
        yield from (f"{frame} {kind} {length > _LONG_TURN}" for kind in kinds)


def _blends(senses: Sequence[Sense]) -> Iterator[str]:
    """Each clause's senses, alone and in pairs: `observes` with `lacks` describes a symptom."""
    for mood, kinds in senses:
        yield from (f"sense {mood} {kind}" for kind in kinds)
        yield from (f"senses {one} {other}" for one, other in combinations(sorted(kinds), 2))


def _spelling(text: bytes) -> Buckets:
    """Runs of three to five characters, which survive a typo and find a word's stem."""
    letters = np.frombuffer(f" {text.decode()} ".encode("utf-32-le"), np.uint32).astype(np.uint64)
    runs, hashes = [], letters
    for offset in range(1, 5):
        hashes = (hashes[:-1] * _MIXER + letters[offset:]) * _MIXER
        runs.append(hashes)
    hashes = np.sort(np.concatenate(runs[1:]) >> _SHIFT).astype(np.int64)
    return np.concatenate([hashes[:1], hashes[1:][hashes[1:] != hashes[:-1]]])  # a fast `unique`


def _buckets(hashes: Iterable[int]) -> Buckets:
    """A set of integers has the same order on every run, so sums over it do too."""
    return np.fromiter(set(hashes), np.int64) % BUCKETS


def _scale(values: NDArray[np.float64]) -> None:
    """Unknown features add to the length, or one known word would speak for a whole turn."""
    unknown = len(values) - np.count_nonzero(values)
    values /= float(values @ values + unknown * _UNKNOWN_RARITY**2) ** 0.5 or 1.0
