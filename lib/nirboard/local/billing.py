"""Prices the calls that a log gives tokens for and no cost."""

from nirboard.events import Event
from nirboard.models import Models


class Bill:
    """One session's cost, in bounded state. It is settled last, since a total may come last."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._latest: str | None = None
        self._total = 0.0
        self._is_unknown = self._priced_input = self._priced_output = False

    def add(self, event: Event) -> float:
        """Add an event that has canonical names, and return what it is known to have cost."""
        before = self._total
        if not event.subagent and event.kind != "api_error":
            self._latest = event.model or self._latest or event.assigned_model
        if event.has_usage:
            self._charge(event)
        return self._total - before

    def _charge(self, event: Event) -> None:
        prompt = (event.input_tokens, event.cache_read_tokens, event.cache_write_tokens)
        has_tokens = any(prompt) or bool(event.output_tokens)
        if event.cost_usd is not None:
            self._total += event.cost_usd
            # A cost that comes with no tokens may be that of the very calls priced here.
            self._is_unknown |= event.cost_usd > 0 and not has_tokens
        elif has_tokens:
            cost = self._models.cost(event.model or self._latest, event)
            self._total += cost or 0.0
            self._is_unknown |= cost is None
            self._priced_input |= prompt != (None, None, None)
            self._priced_output |= event.output_tokens is not None

    @property
    def cost(self) -> float | None:
        """None unless it is the whole cost: a log with only output tokens hides most of it."""
        is_whole = self._priced_input and self._priced_output and not self._is_unknown
        return self._total if is_whole else None
