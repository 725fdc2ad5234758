from functools import cache
from itertools import count
from unittest.mock import Mock

import pytest

from nirboard.config import ConfigFiles
from nirboard.local import inspection, memory
from tests.logs import write


@cache
def _loaded_once(*what):
    return _FILES.load(*what)


def _built_once(build):
    built = []

    def reuse(*args, **kwargs):
        if not built:
            built.append(build(*args, **kwargs))
        return built[0]

    return reuse


_DECODER = _built_once(memory.Decoder)
_SESSION_READER = _built_once(inspection.SessionReader)
_FILES = ConfigFiles()
_CONFIG = Mock(wraps=_FILES, load=_loaded_once, settings=_built_once(_FILES.settings))


@pytest.fixture(scope="module")
def inspect():
    """`inspect_files`, without compiling the rules afresh for each of some hundred calls."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(memory, "Decoder", _DECODER)
        patch.setattr(inspection, "SessionReader", _SESSION_READER)
        yield lambda *paths: inspection.inspect_files(paths, _CONFIG)


@pytest.fixture(scope="module")
def read(inspect, tmp_path_factory):
    """Inspects files that are given as lists of records."""
    folder, names = tmp_path_factory.mktemp("logs"), count()
    return lambda *files: inspect(*(write(folder / f"{next(names)}.jsonl", f) for f in files))


@pytest.fixture(scope="module")
def session(read):
    """The counts and the events of the one session that the files must give."""

    def only(*files):
        found = read(*files)
        assert [event.reason for event in found.rejected] == []
        (one,) = found.sessions
        return one.counts, [event for event, _ in one.events]

    return only
