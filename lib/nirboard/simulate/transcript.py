"""Writes one session's native events: their order, times, ids, tokens and cost."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from random import Random
from typing import Any, NamedTuple
from uuid import UUID

from nirboard.simulate.world import SimulatedModel

SYSTEM_PROMPT_TOKENS = 1800
CHARACTERS_PER_TOKEN = 4
CACHE_DISCOUNT = 0.1


class LogEntry(NamedTuple):
    """A native event, and what it truly means, such as `confirmation` or `model_fault`."""

    record: dict[str, Any]
    meanings: tuple[str, ...] = ()


class SimulatedLog:
    def __init__(
        self, user_id: str, model_name: str, model: SimulatedModel, started: datetime, rng: Random
    ) -> None:
        self.entries: list[LogEntry] = []
        self._identity = {
            "session_id": str(UUID(int=rng.getrandbits(128), version=4)),
            "user_id": user_id,
        }
        self._model_name = model_name
        self._model = model
        self._now = started
        self._rng = rng
        self._request_id = ""
        self._cached_tokens = 0
        self._fresh_tokens = SYSTEM_PROMPT_TOKENS

    def user(self, text: str, meanings: Iterable[str] = ()) -> None:
        self._fresh_tokens += len(text) // CHARACTERS_PER_TOKEN
        self._add("user", self._rng.uniform(8, 150), meanings, text=text)

    def model(self, kind: str, **fields: Any) -> None:
        """A reply or a tool call: one request to the model, with its usage."""
        self._request_id = f"req_{self._rng.getrandbits(80):020x}"
        written = round(self._model.output_tokens * self._rng.lognormvariate(0, 0.5))
        seconds = 0.6 + written / self._model.tokens_per_second
        usage = self._bill(written)
        self._add(
            kind, seconds, model=self._model_name, request_id=self._request_id, **fields, **usage
        )

    def result(self, text: str, meanings: Iterable[str], **fields: Any) -> None:
        self._fresh_tokens += len(text) // CHARACTERS_PER_TOKEN
        self._add("tool_result", self._rng.uniform(0.1, 6), meanings, text=text, **fields)

    def api_error(self, text: str) -> None:
        self._add("api_error", self._rng.uniform(1, 30), model=self._model_name, text=text)

    def verdict(self, kind: str, value: int) -> None:
        self._add(kind, self._rng.uniform(3, 90), value=value)

    def late_rating(self, value: int) -> None:
        """A rating from another system, which knows the last request and nothing else."""
        time = self._tick(self._rng.uniform(600, 6 * 3600))
        record = {"kind": "feedback", "request_id": self._request_id, "time": time, "value": value}
        self.entries.append(LogEntry(record))

    def _add(self, kind: str, seconds: float, meanings: Iterable[str] = (), **fields: Any) -> None:
        place = {"seq": len(self.entries), "time": self._tick(seconds)}
        record = {"kind": kind, **self._identity, **place, **fields}
        self.entries.append(LogEntry(record, tuple(meanings)))

    def _tick(self, seconds: float) -> str:
        self._now += timedelta(seconds=seconds)
        return self._now.isoformat(timespec="milliseconds")

    def _bill(self, written: int) -> dict[str, Any]:
        fresh, cached = self._fresh_tokens, self._cached_tokens
        self._fresh_tokens, self._cached_tokens = written, cached + fresh
        read_cost = (fresh + CACHE_DISCOUNT * cached) * self._model.input_price
        return {
            "input_tokens": fresh,
            "cache_read_tokens": cached,
            "output_tokens": written,
            "cost_usd": round((read_cost + written * self._model.output_price) / 1e6, 6),
        }
