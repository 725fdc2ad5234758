"""How a session's last task ends, and what each ending means for the metrics."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Final, Literal, NamedTuple, get_args

from pydantic import TypeAdapter

Verdict = Literal["passed", "failed", "up", "down", "late_up", "late_down"]
Remark = Literal["confirmation", "adoption", "correction", "retraction", "thanks", "silence"]
Beat = Verdict | Remark | Literal["praise?", "complaint?"]

_LOGGED: Final = frozenset(get_args(Verdict))
_ACCEPTING: Final = frozenset({"confirmation", "adoption"})
_OBJECTING: Final = frozenset({"correction", "retraction", "complaint?"})


@cache
def beats(ending: str) -> list[Beat]:
    return TypeAdapter(list[Beat]).validate_python(ending.split())


def is_rated(ending: str) -> bool:
    """Whether an ending logs an outcome or a rating."""
    return not _LOGGED.isdisjoint(beats(ending))


class Closing(NamedTuple):
    """What an ending adds to its session, on average."""

    accepted: float  # by its logged verdict, else by the person's last word on the work
    silent: float  # it has neither
    unopposed: float
    reactions: float
    corrections: float
    objections: float


def mean_closing(ending: str, *, good: bool, praised: float, resented: float) -> Closing:
    """Average an ending over whether its optional complaint is made."""
    made = beats(ending)
    spared = [beat for beat in made if beat != "complaint?"]
    pairs = zip(_closing(made, good, praised), _closing(spared, good, praised), strict=True)
    return Closing(*(resented * one + (1 - resented) * other for one, other in pairs))


def _closing(made: Sequence[Beat], good: bool, praised: float) -> Closing:
    judgements = [beat for beat in made if beat in _ACCEPTING | _OBJECTING]
    said_yes = bool(judgements) and judgements[-1] in _ACCEPTING
    objections = sum(beat in _OBJECTING for beat in made)
    return Closing(
        accepted=said_yes if _LOGGED.isdisjoint(made) else good,
        silent=not judgements and _LOGGED.isdisjoint(made),
        unopposed=not objections,
        reactions=sum(_reactions(made, praised)),
        corrections=made.count("correction"),
        objections=objections,
    )


def _reactions(made: Sequence[Beat], praised: float) -> Iterator[float]:
    """A turn that only orders a commit is no reaction, but one that also praises is."""
    for beat in made:
        if beat not in _LOGGED and beat != "silence":
            yield praised if beat in ("praise?", "adoption") else 1
