"""The classifier's weights: plain arrays, which NumPy alone can read and apply."""

import hashlib
import io
import math
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Final, Self

import numpy as np
from numpy.typing import NDArray

from nirboard.signals.language.features import BUCKETS, FEATURES_VERSION, Features

LABELS: Final = ("confirmation", "praise", "complaint", "correction")

#: The labels that object to the agent's work, and the head that stands for either of them.
OBJECTIONS: Final = ("complaint", "correction")
OBJECTION: Final = "objection"

#: `result` is the chance that a confirmation, if the turn is one, is of a result.
HEADS: Final = (*LABELS, "result", OBJECTION)


@dataclass(frozen=True, eq=False)
class Weights:
    """One logistic regression for each of `HEADS`, over the same hashed features.

    A file may lack the last head. Its complaint and correction then each decide alone.
    """

    rarity: NDArray[np.float16]  # by bucket; 0 where training saw too little
    slopes: NDArray[np.float16]  # by bucket and head
    intercepts: NDArray[np.float64]
    rules: frozenset[str]  # `signal.rule`, for each rule that training saw hold

    def probabilities(self, features: Features) -> dict[str, float]:
        buckets, values = features.vector(self.rarity)
        logits = values @ self.slopes.take(buckets, axis=0).astype(np.float64) + self.intercepts
        # Rounded, so that no machine's last bit can move a turn across a threshold.
        chances = (round(0.5 + 0.5 * math.tanh(logit / 2), 4) for logit in logits.tolist())
        return dict(zip(HEADS, chances, strict=False))

    def digest(self) -> str:
        """Of the arrays and not the file, whose bytes depend on the zlib that wrote them."""
        return self._digest

    @cached_property
    def _digest(self) -> str:
        content = hashlib.sha256(" ".join(sorted(self.rules)).encode())
        for array in (self.rarity, self.slopes, self.intercepts):
            content.update(array.tobytes())
        return content.hexdigest()[:16]

    def save(self, path: str | Path) -> None:
        Path(path).write_bytes(self.to_bytes())

    def to_bytes(self) -> bytes:
        used = np.flatnonzero(self.rarity).astype(np.uint32)
        buffer = io.BytesIO()
        np.savez_compressed(
            buffer,
            version=FEATURES_VERSION,
            buckets=used,
            rarity=self.rarity[used],
            slopes=self.slopes[used],
            intercepts=self.intercepts,
            rules=np.array(sorted(self.rules), dtype=str),
        )
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        rarity = np.zeros(BUCKETS, np.float16)
        try:
            with np.load(io.BytesIO(content), allow_pickle=False) as saved:
                version, used = int(saved["version"]), saved["buckets"]
                heads = len(HEADS) - (saved["intercepts"].size < len(HEADS))
                intercepts = saved["intercepts"].reshape(heads)
                slopes = np.zeros((BUCKETS, heads), np.float16)
                rarity[used], slopes[used] = saved["rarity"], saved["slopes"]
                rules = frozenset(saved["rules"].tolist())
        except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
            raise ValueError("this is not a weights file that nirboard wrote") from None
        if version != FEATURES_VERSION:
            raise ValueError("another version of nirboard trained these weights; train them again")
        return cls(rarity, slopes, intercepts, rules)


def read_weights(path: Path | None) -> bytes:
    """A team's file, or with no path the one that ships."""
    file = path.expanduser() if path else files("nirboard.signals.language") / "weights.npz"
    try:
        return file.read_bytes()
    except OSError as error:
        raise ValueError(f"{file}: {error.strerror}") from None
