"""Real logs of every format, through the whole job."""

from pathlib import Path

import pytest

from nirboard.local.inspection import inspect_files
from tests.command import lake_of, nirboard

pytestmark = pytest.mark.thorough

COUNTS = ("model", "turns", "tool_calls", "output_tokens", "shell_errors", "success", "events")
NOT_SAMPLES = {"LICENSES", "intercode", "mint"}


def test_spark_gives_what_inspect_does_and_says_that_it_is_too_little(spark, shared, tmp_path):
    folders = [path for path in (shared / "logs").glob("*/") if path.name not in NOT_SAMPLES]
    files = [file for folder in folders for file in sorted(folder.rglob("*")) if file.is_file()]

    run = nirboard("run", *folders, "--home", tmp_path, "--window", "all")

    stored = lake_of(spark, tmp_path).collect("sessions")
    inspected = [session.counts for session in inspect_files(files).sessions]
    assert sorted(repr([row[name] for name in COUNTS]) for row in stored) == sorted(
        repr([getattr(counts, name) for name in COUNTS]) for counts in inspected
    )
    [report] = Path(tmp_path).glob("reports/*/index.html")
    for shown in (" ".join(run.out.split()), report.read_text()):
        assert "no ranking" in shown.lower()
