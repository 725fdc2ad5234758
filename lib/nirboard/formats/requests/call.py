"""One model call, taken out of its envelope, as events."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from nirboard import identity
from nirboard.events import REPLY_KINDS, UNLOGGED, Event
from nirboard.formats.messages import billed_steps
from nirboard.formats.messages.history import chain, history_thread, opening, unread_part
from nirboard.formats.messages.people import holds_errand
from nirboard.formats.records import Record
from nirboard.formats.requests import bodies, clients, settling
from nirboard.formats.requests.bodies import Response
from nirboard.formats.times import parse_time

# A failed first attempt looks for its retry in its own slot of time and the next.
_RETRY_SLOT_MICROSECONDS = 120_000_000


@dataclass(kw_only=True)
class Call:
    """What the envelope says. Where it is silent, the bodies are asked."""

    request: Record
    response: Response
    id: Any = None  # the logger's own, which a cached response does not share
    other_ids: Sequence[Any] = ()  # by which a rating may name the call
    session_id: Any = None
    doubtful_session_id: Any = None  # may be new on every call
    client_session_id: Any = None  # a harness's own, which its side calls carry too
    user_id: Any = None
    headers: Record = field(default_factory=dict)  # of the request
    time: Any = None
    ended: Any = None
    milliseconds: Any = None
    model: Any = None  # that answered, or was tried
    asked_for: Any = None  # the client's name for it, which may be an alias
    fell_back_from: Any = None
    failed: bool = False
    status: Any = None
    usage: dict[str, Any] = field(default_factory=dict)
    cost: Any = None
    is_bare: bool = False  # a response saved on its own, as against one whose request is missing

    def __post_init__(self) -> None:
        request, response = self.request, self.response
        self.session_id = self.session_id or bodies.session_in(request, response.body)
        self.user_id = self.user_id or bodies.user_in(request, response.body)
        self.asked_for = self.asked_for or request.get("model")
        self.model = self.model or response.model or self.asked_for
        self.client_session_id = self.client_session_id or bodies.client_session_in(request)
        self.fell_back_from = self.fell_back_from or bodies.declined_by(
            response.body, self.asked_for
        )
        self.failed = self.failed or response.failed or _is_error(self.status)
        self.usage = self.usage or response.usage
        self.cost = response.cost if self.cost is None else self.cost
        self.time, self.ended = self._times()

    def events(self) -> list[Event]:
        """The conversation so far, the call's other names, and last its bill or its failure."""
        history = bodies.read_history(self.request)
        reply = self.response.reply if history or self.is_bare else []
        said = chain(history, [] if self.failed else reply, after=self._kept_history())
        is_opening = not opening(history)[1] and not self._kept_history()
        is_stray = not self.session_id and is_opening and not (reply or self.failed)
        self._mark(history, reply)
        events = [
            *([] if is_stray else said),  # until a reply places it, it could be anyone's opening
            *self._aliases(history if is_opening else []),
            *self._other_steps(said),
            self._bill(said, history),
        ]
        for event in self._for_no_person(events, history):
            event.subagent = True
        return self._in_client_session(self._placed(events, said), history)

    @property
    def _request_id(self) -> Any:
        return self.response.id or self.id

    @property
    def _previous(self) -> Any:
        named = (body.get("previous_response_id") for body in (self.request, self.response.body))
        return next(filter(None, named), None)

    def _times(self) -> tuple[int | None, int | None]:
        response = self.response
        if not (start := self.time or response.time):
            return None, None
        start = parse_time(start)
        if milliseconds := self.milliseconds or response.milliseconds:
            return start, start + max(0, round(float(milliseconds) * 1000))
        end = self.ended or response.ended
        return start, max(start, parse_time(end)) if end else None

    def _kept_history(self) -> str:
        """Names the history that the provider keeps, when a request sends only what is new."""
        if self._previous:
            return str(self._previous)
        if self.is_bare or self.request.get("conversation"):
            return identity.digest(self._request_id, self.time)
        return ""

    def _mark(self, history: list[Event], reply: list[Event]) -> None:
        for event in reply:
            event.request_id = self._request_id
            event.model = self.model if event.kind in REPLY_KINDS else None
        for event in unread_part(history):
            event.hints = settling.hints(unanswered=self.failed, untimed=self.ended is None) or None

    def _for_no_person(self, events: list[Event], history: list[Event]) -> list[Event]:
        """Return all of a sub-agent's call, or an errand that ends a history and its answer."""
        if clients.is_subagent(self.request, self.headers):
            return events
        if not (history and history[-1].kind == "user" and holds_errand(history[-1].text or "")):
            return []
        earlier = set(map(id, history[:-1]))
        return [event for event in events if id(event) not in earlier]

    def _aliases(self, first_words: list[Event]) -> list[Event]:
        names = [name for name in (self.id, *self.other_ids) if name and name != self._request_id]
        if first_words and not self.session_id:
            slots = (0,) if self.response.reply and not self.failed else (0, 1)
            names += [self._opening_name(first_words, later) for later in slots]
        return [Event(kind="meta", request_id=name, event_id=str(name)) for name in names]

    def _opening_name(self, first_words: list[Event], later: int = 0) -> str:
        slot = self.time and self.time // _RETRY_SLOT_MICROSECONDS + later
        return identity.HISTORY + identity.digest(first_words[-1].event_id, self.user_id, slot)

    def _other_steps(self, said: list[Event]) -> list[Event]:
        """Return the steps billed beside the reply. A logged cost is that of the whole call."""
        body = self.response.body
        is_vendors_own = "content" in body and self.usage == self.response.usage
        steps = billed_steps(body.get("usage"), self.model) if is_vendors_own else []
        for n, step in enumerate(steps):
            step.event_id = identity.digest(self._request_id, self.time, "step", n)
            step.time, step.seq = self.ended, said[-1].seq if said else None
            step.cost_usd = None if self.cost is None else 0.0
        return steps

    def _in_client_session(self, events: list[Event], history: list[Event]) -> list[Event]:
        """Add the event that joins the call's thread to its client's session.

        The thread stays as it is, since the ids of stored events depend on it.
        """
        session, bill = self.client_session_id, events[-1]
        if not session or not bill.thread or clients.is_side_call(self.request, history):
            return events
        link = Event(kind="meta", thread=bill.thread, user_id=self.user_id, parent_id=session)
        link.session_id = bill.session_id or session
        link.event_id = identity.digest(link.session_id, session)
        return [link, *events]

    def _bill(self, said: list[Event], history: list[Event]) -> Event:
        is_logged = self.response.is_logged and (history or self.is_bare)
        last = said[-1] if said else Event(kind="meta")
        return Event(
            kind="api_error" if self.failed else "usage",
            event_id=identity.digest(self.id, self.response.id, self.time, last.event_id),
            request_id=self._request_id,
            time=self.ended,
            seq=last.seq,
            model=self.model,
            cost_usd=self.cost,
            reason=None if is_logged or self.failed else UNLOGGED,
            hints=settling.hints(
                call=True,
                answers_person=bool(history) and history[-1].kind == "user",
                asked_for=self.asked_for,
                fell_back_from=self.fell_back_from,
                status=self.status if _is_error(self.status) else None,
            ),
            **self.usage,
        )

    def _placed(self, events: list[Event], said: list[Event]) -> list[Event]:
        session, parent, thread = self._place(said, events[-1])
        is_increment = bool(self._kept_history())
        for event in events:
            event.session_id, event.parent_id, event.thread = session, parent, thread
            event.user_id, event.time = self.user_id, event.time or self.time
            event.seq = None if is_increment else event.seq
        if self._previous and not self.session_id:
            # The chain's first call did not know that it was one. This claims it by its id.
            claim = Event(kind="meta", session_id=self._previous, request_id=self._previous)
            claim.event_id, claim.user_id = "chain", self.user_id
            return [claim, *events]
        return events

    def _place(self, said: list[Event], bill: Event) -> tuple[Any, Any, str | None]:
        """The session, its parent and the thread."""
        if self.session_id:
            return self.session_id, None, None
        if self._previous:
            own = self.response.id
            return (own, self._previous, None) if own else (self._previous, None, None)
        if not self.is_bare and opening(said)[1]:
            return self.doubtful_session_id, None, history_thread(said)
        name = self._opening_name(said) if said and self.failed else bill.event_id
        return self.doubtful_session_id, None, f"{identity.REQUEST}{name}"


def _is_error(status: Any) -> bool:
    code = str(status).removesuffix(".0")
    return len(code) == 3 and code.isdecimal() and code >= "400"
