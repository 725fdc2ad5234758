import json

import pytest

from nirboard.formats.listing import find_logs
from nirboard.local.inspection import inspect_files


@pytest.fixture
def inspect(tmp_path):
    """Write files, each text or JSON, and inspect one folder of them."""

    def inspect(files, under="."):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
        listing = find_logs([tmp_path / under])
        assert listing.skipped == []
        return inspect_files(listing.files)

    return inspect


@pytest.fixture
def trials(inspect):
    """Give the model, task and success of each session in a folder that has no fault."""

    def trials(files):
        found = inspect(files)
        assert [event.reason for event in found.rejected] == []
        assert found.faults == []
        rows = [session.counts for session in found.sessions]
        assert {(row.track, row.verdict_source) for row in rows} == {("benchmark", "outcome")}
        assert len({row.started is None for row in rows}) == 1, "a window would leave some out"
        return sorted((row.model, row.task_id, row.success) for row in rows)

    return trials
