"""The readers in use: a team's own, then those that ship."""

from collections import Counter
from collections.abc import Sequence
from pkgutil import resolve_name

from nirboard.errors import ConfigError
from nirboard.formats import agents, benchmarks, harnesses, logs, native, requests, spans
from nirboard.formats.reader import Reader

BUILT_IN = (
    native.READER,
    *benchmarks.READERS,
    *agents.READERS,
    *harnesses.READERS,
    *spans.READERS,
    logs.READER,
    *requests.READERS,
)


def load_readers(plug_ins: Sequence[str] = ()) -> list[Reader]:
    """In the order in which they are asked. A plug-in is named as `package.module:READER`."""
    readers = [*map(_import, plug_ins), *BUILT_IN]
    for name, count in Counter(reader.name for reader in readers).items():
        if count > 1:
            raise ConfigError(f"readers: {count} readers are named {name}; rename yours")
    return readers


def _import(path: str) -> Reader:
    try:
        reader = resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise ConfigError(f"readers: cannot import {path}: {error}") from None
    if not isinstance(reader, Reader):
        raise ConfigError(f"readers: {path} is not a nirboard.formats.reader.Reader")
    return reader
