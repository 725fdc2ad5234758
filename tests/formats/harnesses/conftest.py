import json

import pytest

from nirboard.local.inspection import inspect_files


@pytest.fixture
def read(tmp_path):
    """Write files, each a document or a list of lines, and give their one session."""

    def read(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            is_lines = isinstance(content, list)
            lines = map(json.dumps, content) if is_lines else [json.dumps(content, indent=2)]
            path.write_text("\n".join(lines))
        found = inspect_files([tmp_path / name for name in files])
        assert found.rejected == found.faults == []
        [session] = found.sessions
        return session.counts, [event for event, _ in session.events if event.kind != "meta"]

    return read
