"""Groups failed calls by their cause, so that one broken set-up is one line and not a hundred."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from nirboard.local.inspection import InspectedSession
from nirboard.signals.detector import FAILURES


@dataclass(frozen=True)
class ErrorCause:
    """Failures of one rule and tool in one repository, whose messages have the same shape."""

    cause: str | None
    rule: str
    tool: str | None
    repository: str | None
    shape: str | None
    errors: int
    sessions: int
    models: dict[str, int]  # errors by the model that made the call


def error_causes(sessions: Iterable[InspectedSession]) -> list[ErrorCause]:
    """List the causes of failed calls, commonest first. A person's refusal is no failure."""
    groups = defaultdict(list)
    for session in sessions:
        repository = session.counts.attributes.get("repository")
        for s in (signal for _, signals in session.events for signal in signals):
            if s.name in FAILURES and s.cause != "user":
                key = s.cause, s.rule, s.tool, repository, s.shape
                groups[key].append((session.counts.session, s.model))
    causes = [
        ErrorCause(
            *key,
            errors=len(errors),
            sessions=len({session for session, _ in errors}),
            models=dict(Counter(model for _, model in errors if model).most_common()),
        )
        for key, errors in groups.items()
    ]
    return sorted(causes, key=lambda cause: -cause.errors)
