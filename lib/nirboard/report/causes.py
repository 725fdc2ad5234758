"""Each model's commonest causes of rework and of errors, by kind, tool and repository."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from nirboard.signals.tasks.task import REWORK

ERRORS: Final = ("shell_error", "tool_error")
#: A red test or a refusal is a failed call, but no error.
AT_FAULT: Final = ("model", "environment")

_MOST_KINDS, _MOST_PLACES = 4, 2
_KINDS: Final = {
    "persists": "It still fails",
    "fails": "It does not work",
    **dict.fromkeys(("new_error", "pasted_error"), "The person reported an error"),
    "poor": "The result is poor",
    "conduct": "The person objected to its conduct",
    "misread": "It misread the request",
    "undo": "It was told to stop or undo",
    "undone": "It left something undone",
    **dict.fromkeys(("says_no", "redirects", "instead", "contrast"), "It was told another way"),
    "complaint": "Other complaints",
    "correction": "Other corrections",
    "redirection": "It was stopped and redirected",
}


class SignalGroup(NamedTuple):
    """So many signals that are alike, in the sessions that a board covers."""

    model: str
    name: str
    rule: str
    cause: str | None
    tool: str | None
    repository: str | None
    times: int


@dataclass(frozen=True)
class Cause:
    """One kind of rework or error, with the tools and repositories in which it was commonest."""

    model: str
    of: str  # rework or errors
    kind: str
    times: int
    share: float  # of the model's rework, or of its errors
    tools: dict[str, int]
    repositories: dict[str, int]

    @property
    def is_named(self) -> bool:
        """Whether the kind says what went wrong, which "other complaints" does not."""
        return not self.kind.startswith("Other ")


def commonest_causes(groups: Iterable[SignalGroup]) -> list[Cause]:
    """List each model's few commonest kinds of rework, and then of errors."""
    kinds: dict[tuple[str, str], dict[str, list[SignalGroup]]] = defaultdict(dict)
    for group in groups:
        if group.name in REWORK or (group.name in ERRORS and group.cause in AT_FAULT):
            of = "rework" if group.name in REWORK else "errors"
            kinds[of, group.model].setdefault(_kind(group), []).append(group)
    causes = []
    for (of, model), own in kinds.items():
        sizes = [(kind, group.times) for kind, alike in own.items() for group in alike]
        total = sum(times for _, times in sizes)
        for kind, times in _commonest(sizes, _MOST_KINDS).items():
            tools = _commonest([(g.tool, g.times) for g in own[kind]], _MOST_PLACES)
            places = _commonest([(g.repository, g.times) for g in own[kind]], _MOST_PLACES)
            causes.append(Cause(model, of, kind, times, times / total, tools, places))
    return sorted(causes, key=lambda cause: (cause.of != "rework", cause.model, not cause.is_named))


def _kind(group: SignalGroup) -> str:
    if group.name in REWORK:
        return _KINDS.get(group.rule.removesuffix("_zh"), _KINDS[group.name])
    kind = group.rule.replace("_", " ").capitalize()
    return kind if group.cause == "model" else f"{kind} (the set-up’s fault)"


def _commonest(sizes: Sequence[tuple[str | None, int]], most: int) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for name, times in sizes:
        if name:
            totals[name] += times
    return dict(sorted(totals.items(), key=lambda item: (-item[1], item[0]))[:most])
