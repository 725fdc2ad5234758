"""`nirboard ui` in Chromium, on four weekly boards and a refused run between them."""

import re
import sys
from types import SimpleNamespace

import httpx
import pytest

from tests.tracking.servers import free_port, serving
from tests.tracking.weeks import lead_rows, log_week

pytestmark = pytest.mark.servers

#: As in the demo's story, the window grows, a week is refused, and a model comes late.
WEEKS = [
    ({"atlas": (0.6, 400), "org/birch-1.5": (0.5, 400)}, 7),
    ({"atlas": (0.62, 500), "org/birch-1.5": (0.55, 500)}, 14),
    (None, 14),
    ({"atlas": (0.58, 600), "org/birch-1.5": (0.5, 600), "cedar": (0.7, 300)}, 14),
    ({"atlas": (0.5, 700), "org/birch-1.5": (0.6, 700), "cedar": (0.72, 600)}, 28),
]

LINES_OF = "plot => plot.data.map(line => [line.name, line.metricKey, line.y])"


@pytest.fixture(scope="module")
def ui(tmp_path_factory):
    home, port = tmp_path_factory.mktemp("home"), free_port()
    results = [log_week(home, n, models, days=days) for n, (models, days) in enumerate(WEEKS)]
    printed = home / "printed.txt"
    command = [sys.executable, "-m", "nirboard", "ui", "--home", home, "--port", str(port)]
    with printed.open("w") as stdout, serving(command, port=port, stdout=stdout):
        yield SimpleNamespace(
            origin=f"http://127.0.0.1:{port}/",
            addresses=dict(re.findall(r"(.+): (http\S+)", printed.read_text())),
            boards=[result for result in results if result.summary.board],
        )


@pytest.fixture
def page(browser, ui):
    """A first visit. A request to any other address is stopped, and fails the test."""
    elsewhere = []

    def stop(route):
        elsewhere.append(route.request.url)
        route.abort()

    with browser.new_context(viewport={"width": 1920, "height": 1200}) as context:
        context.set_default_timeout(120_000)
        context.route(lambda url: not url.startswith(ui.origin), stop)
        yield context.new_page()
    assert elsewhere == []


def run_names(page):
    names = page.get_by_role("grid").get_by_role("link")
    names.first.wait_for()
    return names.all_inner_texts()


def compared(page, key):
    """The cells of one row of the compare view."""
    row = page.get_by_role("row").filter(has=page.get_by_text(key, exact=True))
    row.wait_for()
    return row.locator("td").all_inner_texts()


def percentages(words):
    return [float(number) / 100 for number in re.findall(r"([-+]?[\d.]+)%", words)]


def test_the_printed_address_opens_on_the_runs_newest_week_first(ui, page):
    page.goto(ui.addresses["Boards by week"])
    assert run_names(page) == [
        "2026-10-18 live board: 21 Sep to 18 Oct 2026",
        "2026-10-11 live board: 28 Sep to 11 Oct 2026",
        "2026-10-04 refused: 21 Sep to 4 Oct 2026",
        "2026-09-27 live board: 14 Sep to 27 Sep 2026",
        "2026-09-20 live board: 14 Sep to 20 Sep 2026",
    ]
    assert "100% of 4,987 records were not valid JSON" in page.get_by_role("grid").inner_text()


def test_comparing_two_weeks_shows_the_decision_and_every_models_nir(ui, page):
    page.goto(ui.addresses["Boards by week"])
    for place in (0, 1):
        page.get_by_role("checkbox", name="toggle row selection").nth(place).check()
    page.get_by_role("button", name="Compare").click()

    page.wait_for_url(re.compile("compare-runs"))
    weeks = sorted(ui.boards[-2:], key=lambda week: page.url.index(week.mlflow_run_id))
    assert compared(page, "Decision") == [week.board.decision.text for week in weeks]
    for model in WEEKS[-1][0]:
        rows = [lead_rows(week)[model] for week in weeks]
        assert [percentages(cell) for cell in compared(page, f"NIR {model}")] == [
            pytest.approx([row.nir, row.nir_low, row.nir_high, row.value], abs=0.0005)
            for row in rows
        ]


def test_each_model_is_one_line_across_the_weeks_with_its_interval(ui, page):
    page.goto(ui.addresses["Models across weeks"])
    chart = page.locator(".js-plotly-plot").nth(1)
    chart.locator(".trace").nth(8).wait_for(state="attached")

    assert sorted(name.partition(" · ")[0] for name in run_names(page)) == sorted(WEEKS[-1][0])
    drawn = {(name.partition(" · ")[0], key): y for name, key, y in chart.evaluate(LINES_OF)}
    weeks = list(map(lead_rows, ui.boards))
    assert drawn == {
        (model, f"success.{figure}"): pytest.approx(
            [getattr(week[model], figure) for week in weeks if model in week]
        )
        for model in WEEKS[-1][0]
        for figure in ("nir", "nir_low", "nir_high")
    }


def test_the_server_has_no_assistant_and_no_telemetry(ui):
    with httpx.Client(base_url=f"{ui.origin}ajax-api/3.0/mlflow", trust_env=False) as client:
        assert client.get("assistant/config").status_code == httpx.codes.NOT_FOUND
        assert client.get("ui-telemetry").json()["disable_ui_telemetry"]
