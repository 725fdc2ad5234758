"""Counts what a session's person said."""

from collections.abc import Mapping
from dataclasses import dataclass

from nirboard.signals.detector import Moment

_FLAGS = {
    "praised": "praise",
    "complained": "complaint",
    "corrected": "correction",
    "repeated": "repeat",
    "interrupted": "interrupt",
    "erred_again": "error_repetition",
    "over_corrected": "over_correction",
}
_PER_TURN = {
    "corrections": "correction",
    "complaints": "complaint",
    "praises": "praise",
    "repeats": "repeat",
    "repeated_mistakes": "error_repetition",
    "over_corrections": "over_correction",
}


@dataclass(slots=True)
class Experience:
    """A detour opens with a correction, and lasts until a turn that neither objects nor repeats."""

    turns: int = 0
    follow_ups: int = 0
    unsupported: int = 0
    detours: int = 0
    detour_turns: int = 0
    reactions: int = 0
    objections: int = 0
    _opened_supported: bool = False
    _on_detour: bool = False
    _was_judged: bool = False
    _has_unread: bool = False

    def add(self, moment: Moment) -> None:
        if moment.said:
            self._opened_supported |= moment.said.supported and not self.turns
            self.turns += 1
            self.follow_ups += moment.turn is not None
            self.unsupported += not moment.said.supported
            self._was_judged |= moment.judged is not None
            self._has_unread |= bool(moment.turn and not moment.reading)
        # A model that commits unasked is not told to, and would have fewer turns to its name.
        if moment.reading and not moment.only_adopts:
            self.reactions += 1
            self.objections += moment.objects
        if moment.reading and moment.turn and (moment.turn.is_reaction or moment.objects):
            self._follow(moment)

    def columns(self, signal_counts: Mapping[str, int]) -> dict[str, int]:
        """A session in another language counts nowhere, until the judge has read all of it."""
        supported = self.turns - self.unsupported
        is_judged = self._was_judged and not self._has_unread
        readable = int(supported + self._opened_supported > self.unsupported or is_judged)
        read = {column: int(signal in signal_counts) for column, signal in _FLAGS.items()}
        read |= {"detours": self.detours, "detour_turns": self.detour_turns}
        read |= {"readable_follow_ups": self.follow_ups}
        read |= {"reactions": self.reactions, "objections": self.objections}
        read |= {
            column: min(signal_counts.get(signal, 0), self.reactions)
            for column, signal in _PER_TURN.items()
        }
        return {
            "turns": self.turns,
            "has_person": int(self.turns > 0),
            "follow_ups": self.follow_ups,
            "unsupported_turns": self.unsupported,
            "readable": readable,
            **{column: count * readable for column, count in read.items()},
        }

    def _follow(self, moment: Moment) -> None:
        if self._on_detour:
            self._on_detour = moment.objects or "repeat" in moment.found
        elif "correction" in moment.found:
            self._on_detour = True
            self.detours += 1
        self.detour_turns += self._on_detour
