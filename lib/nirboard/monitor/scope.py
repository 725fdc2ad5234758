"""Names a part of the traffic, and a thing that a rule can find wrong in it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Final, NamedTuple, Self

from nirboard.words import bounded_name

#: Stands for the names that are too rare to be told apart.
OTHER: Final = "(other)"


class Scope(NamedTuple):
    """A part of the traffic. A field that is None takes in every model, scenario or tool."""

    model: str | None = None
    scenario: str | None = None
    tool: str | None = None

    @classmethod
    def around(cls, scopes: Iterable["Scope"]) -> Self:
        """Return the narrowest scope that holds all of these."""
        return cls(*(n[0] if len(set(n)) == 1 else None for n in zip(*scopes, strict=True)))

    def overlaps(self, other: "Scope") -> bool:
        return all(a is None or b is None or a == b for a, b in zip(self, other, strict=True))

    def holds(self, other: "Scope") -> bool:
        return self.named.items() <= other.named.items()

    def only(self, fields: Iterable[str]) -> "Scope":
        return Scope(**{field: getattr(self, field) for field in fields})

    @property
    def named(self) -> dict[str, str]:
        return {field: name for field, name in self._asdict().items() if name is not None}


@dataclass(frozen=True)
class AlertKey:
    """One thing that a rule can find wrong."""

    rule: str
    subject: str  # such as a metric or a signal
    direction: int  # 1 when too high is wrong, -1 when too low is
    standing: bool  # against a threshold, and not against the earlier stretch
    scope: Scope

    @property
    def topic(self) -> "AlertKey":
        """This key without its model and its scenario."""
        return replace(self, scope=self.scope.only(["tool"]))

    @property
    def reversed(self) -> "AlertKey":
        return replace(self, direction=-self.direction)

    def matches(self, other: "AlertKey") -> bool:
        """Say whether two keys have one topic, and scopes that overlap."""
        return self.topic == other.topic and self.scope.overlaps(other.scope)

    def nests_with(self, other: "AlertKey") -> bool:
        """Say whether two keys have one topic, and one's scope holds the other's.

        A model and a scenario overlap, but are different places.
        """
        nested = self.scope.holds(other.scope) or other.scope.holds(self.scope)
        return nested and self.topic == other.topic


def place(scope: Scope) -> str:
    """Write a scope in words, such as `tool search in scenario coding with model a`."""
    named = scope.named
    links = {"tool": "", "scenario": "in ", "model": "with "}
    parts = [
        (links[field], f"{field} {bounded_name(named[field])}") for field in links if field in named
    ]
    if not parts:
        return "all traffic"
    return " ".join([parts[0][1], *(link + part for link, part in parts[1:])])
