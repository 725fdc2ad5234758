"""Resolves the signal or metric that is asked about to the events that it counts."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Final, NamedTuple

from nirboard.errors import InputError
from nirboard.events import VERDICT_KINDS
from nirboard.signals import Signal, Specification
from nirboard.stats import Metric, Metrics

_OBJECTIONS: Final = {"complaint": None, "correction": None}
_APPROVALS: Final = {"confirmation": "result", "adoption": None}
_ERRORS: Final = {"shell_error": "model", "tool_error": "model"}


class Focus(NamedTuple):
    """The events that count towards a number.

    Signals, each with the one cause that counts or None for any, and kinds of event.
    """

    signals: Mapping[str, str | None]
    kinds: Collection[str] = ()

    def takes(self, signal: Signal) -> bool:
        return signal.name in self.signals and self.signals[signal.name] in (None, signal.cause)


#: The columns of `sessions` that count events. Others, such as tokens, belong to no one event.
_COUNTED: Final = {
    "success": Focus({}, VERDICT_KINDS),
    "graded_success": Focus({}, VERDICT_KINDS),
    "costed_success": Focus(_APPROVALS, VERDICT_KINDS),
    "has_verdict": Focus({}, VERDICT_KINDS),
    "confirmed": Focus(_APPROVALS, VERDICT_KINDS),
    "has_any_verdict": Focus(_APPROVALS | _OBJECTIONS, VERDICT_KINDS),
    "attended_first_time": Focus(_OBJECTIONS | {"redirection": None}),
    "kept_tasks": Focus({}, VERDICT_KINDS),
    "attended_delivered": Focus(_APPROVALS, VERDICT_KINDS),
    "objections": Focus(_OBJECTIONS),
    "corrections": Focus({"correction": None}),
    "complaints": Focus({"complaint": None}),
    "praises": Focus({"praise": None}),
    "repeats": Focus({"repeat": None}),
    "repeated_mistakes": Focus({"error_repetition": None}),
    "over_corrections": Focus({"over_correction": None}),
    "praised": Focus({"praise": None}),
    "complained": Focus({"complaint": None}),
    "corrected": Focus({"correction": None}),
    "repeated": Focus({"repeat": None}),
    "interrupted": Focus({"interrupt": None}),
    "erred_again": Focus({"error_repetition": None}),
    "over_corrected": Focus({"over_correction": None}),
    "detours": Focus({"correction": None}),
    "detour_turns": Focus(_OBJECTIONS | {"repeat": None}),
    "shell_failures": Focus({"shell_error": None}),
    "shell_errors": Focus({"shell_error": "model"}),
    "tool_failures": Focus({"tool_error": None}),
    "tool_errors": Focus({"tool_error": "model"}),
    "setbacks": Focus(_ERRORS),
    "unrecovered": Focus(_ERRORS | {"recovery": None}),
    "recoveries": Focus({"recovery": None}),
    "endangered": Focus({"hazard": "unconfirmed"}),
    "api_errors": Focus({}, ("api_error",)),
}


@dataclass(frozen=True)
class Subject:
    """The signal or metric for which evidence is wanted."""

    name: str
    column: str | None  # a metric's numerator; None for a signal
    focus: Focus | None
    metrics: Mapping[str, Metric]  # those whose figure the sessions explain


def _focus_of(column: str) -> Focus | None:
    """A team's own metric may count a signal, as in `signal_counts.hazard`."""
    holder, _, signal = column.partition(".")
    return Focus({signal: None}) if holder == "signal_counts" else _COUNTED.get(column)


def find_subject(name: str, signals: Specification, metrics: Metrics) -> Subject:
    """Look a name up among the metrics and then the signals, or raise `InputError`."""
    if metric := metrics.metrics.get(name):
        return Subject(name, metric.numerator, _focus_of(metric.numerator), {name: metric})
    if name in signals.signals:
        own = {column for column, focus in _COUNTED.items() if list(focus.signals) == [name]}
        rates = {key: m for key, m in metrics.metrics.items() if m.numerator in own}
        return Subject(name, None, Focus({name: None}), rates)
    if name in metrics.scores:
        raise InputError(
            f"{name} is a score; choose a part of it: {', '.join(metrics.parts(name))}"
        )
    raise InputError(
        f"this run has no signal or metric named {name!r}.\n"
        f"Signals: {', '.join(sorted(signals.signals))}\nMetrics: {', '.join(metrics.metrics)}"
    )
