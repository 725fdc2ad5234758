"""The quality pages in Chromium, on a phone, with the network off."""

import json

import pytest

from nirboard.quality.data_docs import write_data_docs
from nirboard.quality.history import write_history
from tests.quality.gates import TORN, covering, gate_on

PHONE = {"width": 360, "height": 640}
FAULT = f"/data/{'exports_of_the_gateway_' * 4}/<b>monday.jsonl: no record could be read."


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    reports = tmp_path_factory.mktemp("reports")
    folder, gate = reports / "20260921-060000-run", gate_on(TORN)
    coverage = covering(rejected=TORN.rejected, lake_rejected=TORN.rejected)
    write_data_docs(
        gate, coverage, folder / "data-docs", run_id="run", simulated=False, faults=[FAULT]
    )
    board = {"run_id": "run", "status": "failed", "simulated": False, "window": None}
    checks = [vars(check) for check in gate.checks]
    (folder / "board.json").write_text(json.dumps(board | {"checks": checks}))
    write_history(reports, {"run"})
    return reports


@pytest.fixture(scope="module")
def phone(browser):
    return browser.new_page(viewport=PHONE, offline=True)


@pytest.mark.parametrize("page", ["20260921-060000-run/data-docs/index.html", "data-docs.html"])
def test_the_first_screen_has_the_week_and_why_it_was_refused(phone, reports, page):
    phone.goto((reports / page).as_uri())

    reason = "In batch 4, 100% of 4,987 records were not valid JSON; the limit is 5%"
    for words in ("14 Sep to 20 Sep 2026", reason):
        box = phone.get_by_text(words).first.bounding_box()
        assert box["x"] + box["width"] <= PHONE["width"]
        assert box["y"] + box["height"] <= PHONE["height"]
    assert "batch 4: 4,987 records, 4,987 unreadable" in phone.inner_text("body")
    for summary in phone.locator("summary").all():
        summary.click()
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_sources_name_stays_text(phone, reports):
    phone.goto(next(reports.glob("*/data-docs/index.html")).as_uri())
    assert FAULT in phone.inner_text(".banner")
