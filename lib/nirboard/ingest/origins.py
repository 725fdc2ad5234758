"""Where events come from: each file or table as a keyed path, which is safe to store.

Names cannot serve, since redaction gives the files of two people one name.
"""

from collections.abc import Sequence
from itertools import accumulate, groupby, takewhile
from pathlib import Path
from typing import Final, NamedTuple

from nirboard.formats import files
from nirboard.privacy import Key

_MOST_SIBLINGS: Final = 5


class Place(NamedTuple):
    """A folder, file, glob or table that a command named."""

    name: str  # redacted
    origin: str


def origin_of(name: str, key: Key) -> str:
    """Key an absolute path or a table's name. A folder's origin starts those of its files."""
    paths = accumulate(filter(None, name.split("/")), lambda above, step: f"{above}/{step}")
    digests = (key.digest64(path.encode(errors="backslashreplace")) for path in paths)
    return "".join(f"{digest % 2**48:012x}/" for digest in digests)


def fixed_part(path: Path) -> Path:
    """Return the folder that holds all that a glob can match, or any other path as it is."""
    steps = takewhile(lambda step: not files.is_glob(step), [*reversed(path.parents), path])
    return [Path(), *steps][-1].expanduser().resolve()


def in_brief(names: Sequence[str]) -> list[str]:
    """List sources for a reader. Many in one folder are given as that folder and their number."""
    brief = []
    for folder, group in groupby(sorted(names, key=_folder), _folder):
        own = sorted(group)
        is_crowded = folder and len(own) > _MOST_SIBLINGS
        brief += [f"{len(own):,} in {folder}"] if is_crowded else own
    return brief


def _folder(name: str) -> str:
    return name.rpartition("/")[0]
