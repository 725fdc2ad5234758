"""What a read of one source found and lost, and whether it is sound enough to rest a board on.

The gate, `preview` and `inspect` all judge by this. Parts of a source are counted apart, and added.
"""

from collections import Counter
from dataclasses import dataclass, field, fields
from typing import Final, Literal, Self

import orjson

from nirboard.events import BAD_COST, BAD_TOKENS, IGNORED, REJECTED, VERDICT_KINDS, Event
from nirboard.scales import THUMBS, verdict_on
from nirboard.words import few, percent, plural

# In fewer records than this, one line torn by a live writer could fail the gate.
_ENOUGH_TO_JUDGE: Final = 100
_MOST_NAMES: Final = 200
_OTHERS: Final = "others"
_UNSCALED, _ZERO, _MINUS_ONE = "unscaled", "zero", "minus one"
_UNUSABLE: Final = ("value is not", *(f"{kind} with no value" for kind in VERDICT_KINDS))


@dataclass
class Census:
    """The counts of one read. It holds no text of the logs, only reasons and redacted names."""

    records: int = 0
    ignored: int = 0  # readable, with no event in them
    rejections: Counter[str] = field(default_factory=Counter)  # by reason
    passed_over: Counter[str] = field(default_factory=Counter)  # by format and record type
    bad_usage: int = 0  # events with a cost or a count of tokens that could not be read

    # A read that is held back stores no event, so only these can say what it held.
    times: list[int] = field(default_factory=list)  # its first and its last, if it has any
    is_simulated: bool = False

    ratings: int = 0  # and outcomes, that were read
    guesses: Counter[str] = field(default_factory=Counter)  # what puts a guessed scale in doubt

    files: int = 0  # that were opened, and are logs or could be
    size: int = 0
    lost_size: int = 0
    lost_files: Counter[str] = field(default_factory=Counter)  # by cause
    examples: dict[str, str] = field(default_factory=dict)  # a lost file for each cause

    skipped_share: float = 0.0  # of the whole source, in files that could be logs
    skipped: str = ""  # which those are
    is_increment: bool = False  # whether files that were read before were left unopened

    def count(self, event: Event) -> None:
        """Count one decoded event."""
        self.records += event.ends_record
        self.ratings += event.kind in VERDICT_KINDS
        self.bad_usage += event.reason in (BAD_COST, BAD_TOKENS)
        self.is_simulated |= (event.attributes or {}).get("simulated") == "true"
        if event.time is not None:
            self._span(event.time)
        if event.kind == REJECTED:
            _add(self.rejections, event.reason or "unreadable")
        elif event.kind == IGNORED:
            self.ignored += event.ends_record
            if event.reason:
                _add(self.passed_over, f"{event.format} {event.reason}")

    def note_file(self, name: str, size: int, loss: str | None) -> None:
        """Count one file. `loss` says why all of it, or the rest of it, was not read."""
        self.files += 1
        self.size += size
        if loss:
            self.lost_size += size
            self.examples.setdefault(_add(self.lost_files, loss), name)

    def note_guess(self, scale: str, number: float) -> None:
        """Note a rating that is read on a scale which nobody has stated."""
        try:
            verdict_on(scale, number)
        except ValueError:
            self.guesses[_UNSCALED] += 1
        if scale == THUMBS and number in (0, -1):
            self.guesses[_MINUS_ONE if number else _ZERO] += 1

    def add(self, part: Self) -> None:
        """Add the counts of another part of the same source."""
        for name in ("records", "ignored", "bad_usage", "ratings", "files", "size", "lost_size"):
            setattr(self, name, getattr(self, name) + getattr(part, name))
        for name in ("rejections", "passed_over", "guesses", "lost_files"):
            getattr(self, name).update(getattr(part, name))
        self.examples = part.examples | self.examples
        self.is_simulated |= part.is_simulated
        for time in part.times:
            self._span(time)

    def to_json(self) -> str:
        return orjson.dumps(self).decode()

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored, blank = orjson.loads(text), cls()
        names = stored.keys() & {one.name for one in fields(cls)}
        return cls(**{name: type(getattr(blank, name))(stored[name]) for name in names})

    @property
    def rejected(self) -> int:
        return self.rejections.total()

    @property
    def lost_share(self) -> float:
        """The greatest of the shares of records, of files and of ratings that were lost."""
        return max(self._record_share, self._file_share, self._rating_share)

    @property
    def greatest_loss(self) -> Literal["records", "files", "ratings"]:
        """What `lost_share` is a share of."""
        if self._record_share == self.lost_share:
            return "records"
        return "files" if self._file_share == self.lost_share else "ratings"

    def is_sound(self, most_lost: float) -> bool:
        """Whether the read passes the gate, given `quality.max_rejected_share`."""
        return self.lost_share <= most_lost

    def has_sound_ratings(self, most_lost: float) -> bool:
        """Whether its ratings may be used. If not, those that happen to fit must go too."""
        return not self._doubt and self._rating_share <= most_lost

    def faults(self, most_lost: float) -> list[str]:
        """Say why the read is not sound, with the likely cause. It is empty if the read is."""
        faults = []
        if self._file_share > most_lost:
            causes = [
                f"{plural(count, 'file')} {cause} (such as {self.examples[cause]})"
                for cause, count in self.lost_files.most_common(3)
            ]
            listed = "; ".join(filter(None, [*causes, self.skipped]))
            faults.append(f"{percent(self._file_share)} of the logs could not be used: {listed}.")
        if self._doubt:
            faults.append(
                f"No rating is used, because their scale is not known: {self._doubt}. Set "
                "source.rating_scale to thumbs, stars, a range such as 0-10, or ignore."
            )
        elif self._rating_share > most_lost:
            faults.append(
                f"No rating or outcome is used, because {self._unusable:,} of "
                f"{self.ratings + self._unusable:,} are neither on their scale nor a known word, "
                "such as good or bad."
            )
        if self._record_share > most_lost:
            [(cause, _)] = self.rejections.most_common(1)
            faults.append(
                f"{self.rejected:,} of {self.records:,} records could not be read. "
                f"The commonest cause: {cause}."
            )
        return faults

    def remarks(self) -> list[str]:
        """Say which record types and which cells were passed over."""
        names = [f"{name} ({count:,})" for name, count in self.passed_over.most_common()]
        remarks = [f"Passed over, as of no known type: {few(names, 10)}."] if names else []
        if self.bad_usage:
            remarks.append(
                f"In {plural(self.bad_usage, 'event')}, cost_usd or a count of tokens is not a "
                "number of 0 or more, so that session's total is unknown."
            )
        return remarks

    def _span(self, time: int) -> None:
        if not self.times:
            self.times = [time, time]
        elif time > self.times[1]:
            self.times[1] = time
        elif time < self.times[0]:
            self.times[0] = time

    @property
    def _record_share(self) -> float:
        is_slight = self.is_increment and self.rejected < self.records
        return min(self.rejected / max(self.records, _ENOUGH_TO_JUDGE if is_slight else 1), 1.0)

    @property
    def _file_share(self) -> float:
        """By number or by size, so that neither small files nor one large one go unnoticed."""
        lost = max(self.lost_files.total() / max(self.files, 1), self.lost_size / max(self.size, 1))
        return lost + (1 - lost) * self.skipped_share

    @property
    def _unusable(self) -> int:
        return sum(n for reason, n in self.rejections.items() if reason.startswith(_UNUSABLE))

    @property
    def _rating_share(self) -> float:
        return 1.0 if self._doubt else self._unusable / max(self.ratings + self._unusable, 1)

    @property
    def _doubt(self) -> str | None:
        if self.guesses[_UNSCALED]:
            return "there are numbers that may be stars or points, of which 1 is the worst"
        if self.guesses[_ZERO] and self.guesses[_MINUS_ONE]:
            return "there are both 0 and -1, so 0 may be bad (thumbs) or neutral (-1 to 1)"
        return None


def _add(counts: Counter[str], name: str) -> str:
    """Count a name, or `others` once there are too many. Returns the one that was counted."""
    name = name if name in counts or len(counts) < _MOST_NAMES else _OTHERS
    counts[name] += 1
    return name
