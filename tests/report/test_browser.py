"""The page in Chromium, with the network off. Every test also fails on an error or a request."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from nirboard.report.page import render
from tests.report.summaries import AWKWARD, sessions_of, summary_of
from tests.report.surroundings import surrounded
from tests.stats.boards import study

LONG = [f"accounts/fireworks/models/llama-{size}b-instruct-long-context" for size in range(8)]
OPEN = {"=1+1", "@here", LONG[7]}
BOARD = "#scenario-all .board"

# Clicks each heading twice, and gives the column's cells after each click.
SORT_EVERYTHING = """() => [...document.querySelectorAll("th[data-first]")].flatMap((heading) =>
  [1, 2].map(() => {
    heading.querySelector("button").click();
    const rows = [...heading.closest("table").tBodies[0].rows];
    const names = heading.matches(".model");
    const read = (cell) => names ? cell.firstChild.textContent : cell.dataset.sort ?? null;
    return {
      order: heading.getAttribute("aria-sort"),
      sorted: heading.closest("tr").querySelectorAll("[aria-sort]").length,
      cells: rows.map((row) => read(row.cells[heading.cellIndex])),
      names,
    };
  }))"""

GAPS_BETWEEN_LABELS = """() => [...document.querySelectorAll("text.middle + text.middle")]
  .filter((label) => label.checkVisibility())
  .map((label) => label.getBoundingClientRect().left
    - label.previousElementSibling.getBoundingClientRect().right)"""

# As MLflow's artifact viewer does it.
SANDBOX = """(html) => {
  const frame = document.createElement("iframe");
  Object.assign(frame, {sandbox: "allow-scripts", width: 1000, height: 600});
  frame.src = URL.createObjectURL(new Blob([html], {type: "text/html"}));
  document.body.append(frame);
}"""


@pytest.fixture(scope="module")
def summary():
    models = {name: (0.8 - place / 30, 240) for place, name in enumerate([*AWKWARD, *LONG])}
    sessions = sessions_of(models | {"rare": (0.5, 10)}, ("coding", AWKWARD[0]))
    return surrounded(summary_of(sessions, {"study": study(open_weights=OPEN)}))


@pytest.fixture(scope="module")
def report(summary, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "index.html"
    path.write_text(render(summary), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def visit(browser, report):
    @contextmanager
    def visit(path=report, **options):
        with browser.new_context(offline=True, **options) as context:
            page, problems, requests = context.new_page(), [], []
            for event in ("console", "pageerror", "dialog"):
                page.on(event, lambda problem: problems.append(str(problem)))
            context.on("request", lambda request: requests.append(request.url))
            page.goto(path.as_uri())
            page.evaluate("document.querySelectorAll('.part').forEach((part) => part.open = true)")
            yield page
        assert problems == []
        assert [url for url in requests if not url.startswith("blob:")] == [path.as_uri()]

    return visit


def shown(page, selector):
    return page.locator(selector).filter(visible=True).all_inner_texts()


def test_every_tab_shows_its_panel_alone(visit):
    with visit() as page:
        lists = page.get_by_role("tablist").all()
        assert len(lists) == 3
        for tabs in (tablist.get_by_role("tab").all() for tablist in lists):
            panels = [page.locator(f"#{tab.get_attribute('aria-controls')}") for tab in tabs]
            for chosen in tabs:
                chosen.click()
                assert [panel.is_visible() for panel in panels] == [tab is chosen for tab in tabs]
                assert chosen.get_attribute("aria-selected") == "true"


def test_every_column_sorts_both_ways_with_missing_figures_last(visit):
    with visit() as page:
        results = page.evaluate(SORT_EVERYTHING)
    assert len(results) > 100
    for first, second in zip(results[::2], results[1::2], strict=True):
        assert {first["order"], second["order"]} == {"ascending", "descending"}
        assert not first["names"] or first["cells"] == second["cells"][::-1]
    for result in (result for result in results if not result["names"]):
        cells = [None if cell is None else float(cell) for cell in result["cells"]]
        known = sorted((c for c in cells if c is not None), reverse=result["order"] == "descending")
        assert (cells, result["sorted"]) == (known + [None] * cells.count(None), 1)


def test_the_keyboard_alone_works_the_tabs_the_filter_and_the_sorting(visit):
    with visit() as page:
        page.focus("#scenario-all-tab")
        for key, tab in [("ArrowLeft", "2"), ("ArrowRight", "all"), ("End", "2"), ("Home", "all")]:
            page.keyboard.press(key)
            assert page.locator(f"#scenario-{tab}-tab[aria-selected=true]:focus").count() == 1
        for key in ("Tab", "Space", "Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        assert shown(page, f"{BOARD} td.rank b") == ["3", "2", "1"]


@pytest.mark.parametrize("scripts", [True, False])
def test_the_filter_ranks_again_and_keeps_the_baseline(visit, summary, scripts):
    rows = [r for r in summary.board.rows if (r.metric, r.slice) == ("success", "all")]
    with visit(java_script_enabled=scripts) as page:
        nirs = shown(page, f"{BOARD} td.nir")
        page.get_by_role("switch").check()
        assert [rank.split() for rank in shown(page, f"{BOARD} td.rank")] == [
            [str(row.open_rank), f"{row.open_rank_best}–{row.open_rank_worst}"]
            for row in rows
            if row.model in OPEN
        ]
        kept = [nir for nir, row in zip(nirs, rows, strict=True) if row.model in OPEN]
        assert shown(page, f"{BOARD} td.nir") == kept


def test_under_the_filter_a_scenario_names_no_model_that_is_hidden(visit):
    with visit() as page:
        page.get_by_role("tab", name="coding").click()
        panel = page.locator("#board .panel").filter(visible=True)
        assert "rare" in panel.inner_text()
        page.get_by_role("switch").check()
        words = panel.inner_text()
        assert "=1+1" in shown(page, "#board .caption .result")[0]
        assert not [name for name in (AWKWARD[0], AWKWARD[2], "rare", "llama-0b") if name in words]


@pytest.mark.parametrize("width", [1100, 1280, 1920])
def test_in_a_wide_font_every_column_shows_and_no_labels_collide(visit, summary, report, width):
    rows = [
        replace(r, anchored=0.1, anchored_low=-0.15, anchored_high=0.25) for r in summary.board.rows
    ]
    planted = {"success": {row.model: 0.1 for row in rows if row.rank}}
    widest = replace(summary, board=replace(summary.board, rows=rows), planted=planted)
    (path := report.with_name("widest.html")).write_text(render(widest), encoding="utf-8")
    with visit(path, viewport={"width": width, "height": 900}) as page:
        page.evaluate("document.body.style.fontFamily = 'DejaVu Sans'")
        assert page.locator(f"{BOARD} thead :is(.truth, .anchored)").count() == 2
        assert page.locator(BOARD).evaluate("(t) => t.scrollWidth <= t.parentElement.clientWidth")
        gaps = page.evaluate(GAPS_BETWEEN_LABELS)
        assert len(gaps) > 2
        assert min(gaps) > 2


def test_without_scripts_and_in_print_every_panel_is_there(visit):
    with visit(java_script_enabled=False) as page:
        everything = len(shown(page, ".panel > h3"))
        assert everything == page.locator(".panel").count()
        assert shown(page, "button") == []
    with visit() as page:
        page.emulate_media(media="print")
        assert len(shown(page, ".panel > h3")) == everything


def test_a_long_table_opens_out(visit):
    with visit() as page:
        assert len(shown(page, "#family-all tbody tr")) == 10
        page.locator("#family-all").get_by_role("button", name="Show all 16 models").click()
        assert len(shown(page, "#family-all tbody tr")) == 16


def test_a_dark_phone_shows_names_as_text_and_never_scrolls_sideways(visit):
    with visit(viewport={"width": 360, "height": 740}, color_scheme="dark") as page:
        page.evaluate("""() => {
          for (const part of document.querySelectorAll("details, .panel")) {
            part.hidden = false;
            part.open = true;
          }
        }""")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(15, 17, 21)"
        assert "\u202e" not in page.content()
        assert {AWKWARD[0], "=1+1", "a\\u202eb\\u0007"} <= set(shown(page, f"{BOARD} bdi"))


def test_the_page_works_in_a_sandbox_and_offers_no_link_that_would_fail(visit, report):
    (host := report.with_name("host.html")).write_text("<link rel=icon href='data:,'><body>")
    with visit(host) as page:
        page.evaluate(SANDBOX, report.read_text(encoding="utf-8"))
        frame = page.frame_locator("iframe")
        frame.get_by_role("heading", name="Ranks").click()
        frame.locator("#scenario-1-tab").click()
        assert frame.locator("#scenario-1").is_visible()
        assert frame.locator("a[href]").count() == 0
