"""Keeps the last result of each canary in the home.

A decision stands, except that a later roll-back overrides a promotion.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from nirboard import identity
from nirboard.canary.result import CanaryResult
from nirboard.canary.rollout import Rollout
from nirboard.canary.trial import Trial
from nirboard.config import Settings
from nirboard.errors import InputError
from nirboard.home import InHome, write_whole
from nirboard.lake.workspace import Workspace

_FORMAT = 2
_IN_HINDSIGHT = "A later look exists, so this one is not recorded and changes nothing."


@dataclass(frozen=True)
class RecordedDecision:
    """A canary's result as the home keeps it."""

    look: CanaryResult  # the stored file's key for the result
    seen: datetime  # the look's `as_of`, or the clock if that was earlier
    format: int = 1

    def yields_to(self, fresh: CanaryResult) -> bool:
        """Whether a fresh result takes this one's place."""
        overruled = (self.look.decision, fresh.decision) == ("promote", "roll_back")
        return overruled or self.look.decision == "continue"


_JSON = TypeAdapter(RecordedDecision)


class DecisionFile:
    """The record of one trial under one set of rules. The lake's lock keeps out other writers."""

    def __init__(self, home: Path, trial: Trial, settings: Settings) -> None:
        rules = settings.canary.model_dump(mode="json", exclude={"ramp", "step_hours"})
        first = [period.shares for period in trial.routing.periods[:1]]
        design = settings.board.design, settings.board.track, settings.routing.unit, first
        self._trial = identity.digest(trial.pair, trial.start and trial.start.timestamp())[:16]
        self._path = (
            home / InHome.CANARIES / f"{self._trial}-{identity.digest(rules, design)[:16]}.json"
        )

    @property
    def is_promoted(self) -> bool:
        """Whether the decision that stands is a promotion."""
        earlier = self._read()
        return earlier is not None and earlier.look.decision == "promote"

    def settle(
        self, fresh: CanaryResult, now: datetime, rollout: Rollout | None = None
    ) -> CanaryResult:
        """Record a fresh result, and return the one that stands: an earlier decision, if any.

        The result is recorded before `rollout` acts on it.
        """
        earlier, seen = self._read(), min(fresh.as_of, now)
        fresh = _noting(fresh, *self._caveats(fresh, now))
        if earlier and seen < earlier.seen:
            is_urgent = rollout and fresh.decision == "roll_back" and earlier.yields_to(fresh)
            if not is_urgent:
                return _noting(fresh, _IN_HINDSIGHT)
        if earlier and not earlier.yields_to(fresh):
            entry, result = replace(earlier, format=_FORMAT), _standing(earlier.look, fresh)
        else:
            result = _overruling(earlier.look, fresh) if earlier else fresh
            entry = RecordedDecision(result, max(seen, earlier.seen if earlier else seen), _FORMAT)
        self._write(entry)
        result = rollout.apply(result) if rollout else result
        if result.applied:
            self._write(replace(entry, look=replace(entry.look, applied=result.applied)))
        return result

    def _caveats(self, result: CanaryResult, now: datetime) -> Iterator[str]:
        if result.as_of > now:
            yield "--as-of lies in the future, so sessions may count before their follow-up ends."
        if any(other.format == _FORMAT for other in self._others()):
            yield (
                "This canary was also looked at under other rules or another design. The bounds "
                "hold only for rules that were fixed beforehand."
            )

    def _read(self) -> RecordedDecision | None:
        """A record of format 1 was named by other default rules, so the trial's last is adopted."""
        try:
            return _JSON.validate_json(self._path.read_bytes())
        except FileNotFoundError:
            others = self._others()
            is_older = all(other.format < _FORMAT for other in others)
            return others[0] if others and is_older else None
        except ValidationError:
            raise InputError(
                f"{self._path} is damaged; restore it, or delete it to forget the earlier looks"
            ) from None

    def _others(self) -> list[RecordedDecision]:
        return _newest_first(set(self._path.parent.glob(f"{self._trial}-*.json")) - {self._path})

    def _write(self, entry: RecordedDecision) -> None:
        write_whole(self._path, _JSON.dump_json(entry, indent=2))


def _standing(decided: CanaryResult, fresh: CanaryResult) -> CanaryResult:
    """The earlier decision, with whatever holds a promotion's climb today."""
    stands = "stands unless the candidate is shown to be worse"
    final = (
        f"This was decided as of {decided.as_of:%Y-%m-%d %H:%M} UTC, and "
        f"{stands if decided.decision == 'promote' else 'is final'}. A new canary begins when the "
        "candidate gets a share again, or with --since."
    )
    doubts = fresh.holds[:1] if decided.decision == "promote" else []
    notes = [f"Today's data would not support another step. {doubt}" for doubt in doubts]
    return replace(decided, applied=None, holds=fresh.holds, notes=[final, *notes, *decided.notes])


def _overruling(earlier: CanaryResult, fresh: CanaryResult) -> CanaryResult:
    if earlier.decision != "promote":
        return fresh
    overruled = f"This overrides the promotion of {earlier.as_of:%Y-%m-%d %H:%M} UTC."
    return replace(fresh, reasons=[*fresh.reasons, overruled])


def _noting(result: CanaryResult, *notes: str) -> CanaryResult:
    return replace(result, notes=[*result.notes, *notes])


def _newest_first(paths: Iterable[Path]) -> list[RecordedDecision]:
    """Damaged records are skipped."""
    dated = []
    for path in paths:
        with suppress(OSError, ValidationError):
            entry = _JSON.validate_json(path.read_bytes())
            dated.append((entry.seen.timestamp(), path.stat().st_mtime_ns, entry))
    return [entry for *_, entry in sorted(dated, key=lambda found: found[:2], reverse=True)]


def read_looks(home: Path) -> list[CanaryResult]:
    """Read the last result of each pair of models, newest first, skipping damaged records."""
    latest: dict[tuple[str, str], CanaryResult] = {}
    for entry in _newest_first((home / InHome.CANARIES).glob("*.json")):
        latest.setdefault((entry.look.candidate, entry.look.incumbent), entry.look)
    return list(latest.values())


def latest_looks(workspace: Workspace) -> list[CanaryResult]:
    """Read the last result of each canary, newest first. It needs no Spark."""
    try:
        return read_looks(workspace.home)
    except OSError:
        return []
