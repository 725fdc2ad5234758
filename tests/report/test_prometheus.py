import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from nirboard.home import write_whole
from nirboard.monitor.alert import Alert, Monitoring
from nirboard.report.prometheus import exposition
from tests.report.summaries import sessions_of, summary_of

HOSTILE = 'a"} 1\n# TYPE x\\ {é},\r\t模型\\'
LABELS = {"track": "live"}


@pytest.fixture(scope="module")
def summary():
    alert = Alert(rule=HOSTILE, incident="i", new=True, title="t", detail="d")
    monitoring = Monitoring(alerts=[alert], judged=[HOSTILE, "cost"], unjudged={"nir": "Why."})
    sessions = sessions_of({"plain": (0.6, 600), HOSTILE: (0.4, 600)})
    return summary_of(sessions, monitoring=monitoring)


def samples_of(text):
    lines = [line.rpartition(" ") for line in text.split("\n")[:-1] if not line.startswith("#")]
    samples = {series: float(value) for series, _, value in lines}
    assert len(samples) == len(lines)
    return samples


def test_the_samples_are_the_boards_figures(summary):
    samples = samples_of(exposition(summary, LABELS))
    key = ("success", "all", "plain")
    [row] = [row for row in summary.board.rows if (row.metric, row.slice, row.model) == key]
    labels = '{metric="success",model="plain",slice="all",track="live"}'
    assert samples[f"nirboard_nir{labels}"] == row.nir
    assert samples[f"nirboard_nir_low{labels}"] == row.nir_low
    assert samples['nirboard_sessions{model="plain",slice="all",track="live"}'] == 600
    assert samples['nirboard_alerts{rule="cost",track="live"}'] == 0
    assert samples['nirboard_rule_judged{rule="nir",track="live"}'] == 0
    assert r'model="a\"} 1\n# TYPE x\\ {é}' in "".join(samples)


def test_what_has_no_data_has_no_sample(summary):
    assert 'metric="tool_error_rate"' not in exposition(summary, LABELS)
    failed = samples_of(exposition(replace(summary, board=None), LABELS))
    assert failed['nirboard_published{track="live"}'] == 0
    assert not any(series.startswith("nirboard_nir") for series in failed)


@pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is not on PATH")
@pytest.mark.parametrize("changes", [{}, {"board": None}])
def test_promtool_accepts_them(summary, changes):
    text = exposition(replace(summary, **changes), LABELS).encode()
    done = subprocess.run(
        ["promtool", "check", "metrics"], input=text, capture_output=True, check=False
    )
    assert (done.returncode, done.stdout + done.stderr) == (0, b"")


def test_a_write_that_fails_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path = tmp_path / "metrics" / "nirboard-live.prom"
    write_whole(path, "old\n")
    monkeypatch.setattr(Path, "replace", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        write_whole(path, "new\n")
    assert [file.read_text() for file in path.parent.iterdir()] == ["old\n"]
