"""Counts how each model's runs ended, which a reader must know before trusting the board."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from nirboard.replay.transcript import FAULT, RENAMED


@dataclass(frozen=True, kw_only=True)
class RunCounts:
    """One model's runs, and how many of them went wrong in each way."""

    model: str
    runs: int
    faults: dict[str, int]
    without_verdict: int
    renamed: int  # runs whose replies named another model

    def warnings(self) -> Iterator[str]:
        """Yield a sentence for each way in which runs went wrong."""
        runs = f"of {self.model}'s {self.runs:,} runs"
        if self.faults:
            causes = ", ".join(f"{count:,} × {fault}" for fault, count in self.faults.items())
            yield f"{sum(self.faults.values()):,} {runs} count as failures for a fault: {causes}."
        if self.without_verdict:
            yield f"{self.without_verdict:,} {runs} printed no outcome, so none of them succeeded."
        if self.renamed:
            yield (
                f"In {self.renamed:,} {runs} the replies named another model. They count for "
                f"{self.model}; check that the runner does not fall back."
            )


def count_runs(sessions: Iterable[Mapping[str, Any]]) -> list[RunCounts]:
    """Count each model's runs and faults, from rows of `sessions`."""
    by_model = defaultdict(list)
    for session in sessions:
        by_model[str(session["model"])].append(session)
    return [
        RunCounts(
            model=model,
            runs=len(own),
            faults=dict(Counter(sorted(filter(None, (s["attributes"].get(FAULT) for s in own))))),
            without_verdict=sum(not s["has_verdict"] for s in own),
            renamed=sum(RENAMED in s["attributes"] for s in own),
        )
        for model, own in sorted(by_model.items())
    ]
