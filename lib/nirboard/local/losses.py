"""Which files are lost to a board: those that gave no session, are torn, or were skipped."""

from collections.abc import Callable, Sequence
from pathlib import Path

from nirboard.events import IGNORED, REJECTED, Event
from nirboard.formats import likeness
from nirboard.formats.records import REST_UNREAD
from nirboard.local.census import Census
from nirboard.words import few, plural


class FileWatch:
    """Follows the events of one file, or of one chunk of it, to say whether it was lost."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._has_events = False
        self._format: str | None = None
        self._rejection: str | None = None
        self._tear: str | None = None

    def see(self, event: Event) -> None:
        if event.kind == REJECTED:
            self._rejection = self._rejection or event.reason
            if event.reason and event.reason.endswith(REST_UNREAD):
                self._tear = event.reason
        elif event.kind == IGNORED:
            self._format = self._format or event.format
        else:
            self._has_events = True

    def loss(self) -> str | None:
        """Say what became of the file, if it was lost. One with nothing to give is no loss."""
        if self._tear:
            return f"could not be read to the end: {self._tear}"
        if self._has_events:
            return None
        if self._rejection:
            return f"gave no session: {self._rejection}"
        if self._format and likeness.holds_replies(self._path):
            return f"gave no session: likely a kind or release of {self._format} that is not read"
        return None


def note_skipped(
    census: Census, read: Sequence[Path], skipped: Sequence[Path], redact: Callable[[str], str]
) -> None:
    """Count against a source the files that were skipped and could be logs."""
    lost = {path: form for path in skipped if (form := likeness.likely_log(path))}
    if not lost:
        return
    size, rest = (sum(path.stat().st_size for path in paths) for paths in (lost, read))
    census.skipped_share = max(len(lost) / (len(lost) + len(read)), size / max(size + rest, 1))
    names = [f"{path.name} ({form})" for path, form in lost.items()]
    listed = redact(few(names).encode(errors="replace").decode())
    census.skipped = f"{plural(len(lost), 'file')} of a form that is not read: {listed}"
