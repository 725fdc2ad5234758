import json
from functools import cache
from itertools import count
from unittest.mock import patch

import pytest

from nirboard.config import ConfigFiles
from nirboard.local import inspection
from nirboard.local.scoring import SessionReader


@pytest.fixture(scope="session")
def inspect_files():
    """The real one, but the default rules are compiled once and not for every call."""
    load, readers = cache(ConfigFiles().load), []

    def session_reader(scoring):
        readers[:] = readers or [SessionReader(scoring)]
        return readers[0]

    def inspect_files(paths):
        with patch.object(inspection, "SessionReader", session_reader):
            return inspection.inspect_files(paths, Loaded())

    class Loaded(ConfigFiles):
        def settings(self):
            return super().settings().changed(privacy={"keep": "excerpts"})

        def load(self, *names):
            return load(*names)

    return inspect_files


@pytest.fixture(scope="session")
def read(inspect_files, tmp_path_factory):
    """Inspects tables of records, each as a file of its own."""
    folder, numbers = tmp_path_factory.mktemp("traces"), count()

    def read(*tables):
        paths = []
        for rows in filter(None, tables):
            paths.append(folder / f"{next(numbers)}.jsonl")
            paths[-1].write_text("".join(json.dumps(row) + "\n" for row in rows))
        return inspect_files(paths)

    return read
