from functools import cache
from itertools import count
from unittest.mock import patch

import pytest

from nirboard.config import ConfigFiles
from nirboard.local import inspection
from nirboard.local.scoring import SessionReader
from tests import logs


class _LoadedOnce(ConfigFiles):
    """Loading the rules takes longer than reading any of these logs."""

    def load(self, *arguments):
        return _load(*arguments)

    def settings(self):
        """Excerpts keep what tools printed, by which these tests know each result."""
        return super().settings().changed(privacy={"keep": "excerpts"})


_load = cache(ConfigFiles().load)


@pytest.fixture(scope="session")
def inspect():
    """`inspect_files`, with the detectors compiled once for all tests."""
    compiled = []

    def session_reader(scoring):
        if not compiled:
            compiled.append(SessionReader(scoring))
        return compiled[0]

    def run(*paths):
        with patch.object(inspection, "SessionReader", session_reader):
            return inspection.inspect_files(paths, _LoadedOnce())

    return run


@pytest.fixture
def read(tmp_path, inspect):
    """Inspects lists of records, each as a file of its own."""
    names = (tmp_path / f"{n}.jsonl" for n in count())
    return lambda *files: inspect(*(logs.write(next(names), records) for records in files))


@pytest.fixture
def only(read):
    """The one session that the records must give."""

    def session(*files):
        found = read(*files)
        assert not found.rejected
        (one,) = found.sessions
        return one

    return session
