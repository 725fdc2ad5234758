import json
import re

import pytest
from bs4 import BeautifulSoup

from nirboard.quality.checks import NO_DATA, Check
from nirboard.quality.history import HISTORY_LINK, write_history

HOSTILE = "<script>alert(1)</script>"


def report(reports, day, share):
    """As the first release wrote it."""
    checks = [
        Check("reads", "Few are rejected.", "critical", share <= 0.05, f"{share:.4g}"),
        Check("events", HOSTILE, "warning", True, NO_DATA),
    ]
    folder = reports / f"202603{day:02}-060000-run{day}"
    folder.mkdir(parents=True)
    board = {
        "run_id": f"run{day}",
        "status": "published" if checks[0].passed else "failed",
        "simulated": False,
        "window": None,
        "checks": [{k: v for k, v in vars(check).items() if k != "figure"} for check in checks],
    }
    (folder / "board.json").write_text(json.dumps(board))
    return folder


def test_the_index_has_every_recorded_run_and_each_checks_values(tmp_path):
    folder, *_ = [report(tmp_path, *run) for run in ((2, 0), (9, 0.4), (16, 0.02), (17, 0.01))]
    (report(tmp_path, 18, 0) / "board.json").write_text("{")

    file = write_history(tmp_path, {"run2", "run9", "run16", "run18"})

    page = BeautifulSoup(file.read_text(), "html.parser")
    runs, checks = page.select("#runs > li"), page.select(".charts > li")
    assert (folder / HISTORY_LINK).resolve() == file
    assert [row.span.text for row in runs] == ["✓ published", "✗ refused", "✓ published"]
    assert runs[1].a.text == "Logs read on 9 Mar 2026, 06:00 UTC"
    assert runs[1].a["href"] == "20260309-060000-run9/data-docs/index.html"
    assert [item.text.split()[-1] for item in checks[0].select("li")] == ["0.02", "0.4", "0"]
    zero, peak, low = (float(p.split(",")[1]) for p in checks[0].polyline["points"].split())
    assert (zero - low) / (zero - peak) == pytest.approx(0.05)
    assert HOSTILE in checks[1].text
    assert "passed" not in checks[1].text
    assert not re.search(r"<script|//", file.read_text())


@pytest.mark.parametrize(
    ("observed", "value"),
    [
        ("1,200", 1200),
        ("-2.5e-07", -2.5e-07),
        ("50 of 1,000 rows differ", 0.05),
        (NO_DATA, None),
        ("3 models were checked", None),
    ],
)
def test_what_was_observed_is_charted_only_if_it_is_a_number(observed, value):
    assert Check("t", "", "info", True, observed).value == value
