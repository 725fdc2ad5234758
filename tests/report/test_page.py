import base64
import hashlib
import re
import shlex
from dataclasses import replace

import pytest
import typer

from nirboard.cli.commands.audit import evidence, reproduce
from nirboard.events import Rejection
from nirboard.report.summary import ReconciliationLine
from nirboard.words import percent
from tests.report.pages import first_screen, page_of, texts
from tests.report.summaries import AWKWARD, METRICS, Check, sessions_of, summary_of
from tests.report.surroundings import surrounded

MARKUP = AWKWARD[0]


@pytest.fixture(scope="module")
def summary():
    models = {"good": (0.7, 900), "fair": (0.5, 900), "also": (0.5, 900), "rare": (0.9, 20)}
    return summary_of(sessions_of(models))


def overall(summary, metric="success"):
    return [row for row in summary.board.rows if (row.metric, row.slice) == (metric, "all")]


def test_the_lead_board_shows_the_figures_of_each_row(summary):
    page, top = page_of(summary), overall(summary)[0]
    line = page.select_one("#board tbody tr")
    nir = [percent(x, signed=True) for x in (top.nir, top.nir_low, top.nir_high)]
    feedback = next(row for row in overall(summary, "feedback_rate") if row.model == "good")
    assert texts(line, ".rank, .model") == ["1 1–1", "good"]
    assert texts(line, ".nir") == ["{} {} to {}".format(*nir)]
    assert not line.select(".points")  # the gap is given on one scale
    assert texts(line, ".value b") == [percent(top.value)]
    assert texts(line, ".raw") == [percent(top.raw)]
    assert texts(line, ".feedback") == [percent(feedback.raw)]
    assert texts(line, ".sessions") == ["900"]


def test_marks_lie_on_their_side_of_the_baseline(summary):
    page = page_of(summary)
    lines = page.select("#scenario-all .board tbody tr.ranked")
    place = [float(line.select_one(".mark circle")["cx"][:-1]) for line in lines]
    zero = float(page.select_one(lines[0].use["href"] + " .zero")["x1"][:-1])
    assert place[0] > zero > place[1] >= place[2]


def test_a_thin_model_comes_last_with_its_raw_rate_and_the_reason(summary):
    page = page_of(summary)
    line = page.select("#scenario-all .board tbody tr")[-1]
    assert texts(line, ".model") == ["rare† unranked"]
    assert texts(line, ".value") == ["n/a"]
    assert " to " in texts(line, ".raw")[0]
    assert "80 more sessions" in texts(page, "#scenario-all .note")[0]


def test_pairs_are_marked_by_symbol_and_mirror_each_other(summary):
    lines = page_of(summary).select(".matrix tbody tr")
    assert [texts(line, "i") for line in lines] == [["▲", "▲"], ["▼", "≈"], ["▼", "≈"]]
    assert texts(lines[0], "td")[1].replace("▲ +", "▼ -") == texts(lines[1], "td")[0]


def test_each_scenario_and_metric_is_there_with_its_definition_or_its_reason(summary):
    page = page_of(summary)
    assert sorted(texts(page, "#board [role=tab] bdi")) == ["Overall", "chat", "coding"]
    shown = texts(page, "#profiles .subject")
    assert len(shown) == len(METRICS.metrics) + len(METRICS.scores)
    assert any(METRICS.metrics["shell_error_rate"].description in line for line in shown)
    assert any(line.startswith("Tokens No data") and "input_tokens" in line for line in shown)


@pytest.mark.parametrize(
    ("verdict", "heading"),
    [
        ("randomised", "✓ Randomised"),
        ("adjusted", "! Adjusted, not causal"),
        ("descriptive", "! Descriptive, not causal"),
    ],
)
def test_only_a_randomised_board_is_called_causal(summary, verdict, heading):
    page = page_of(summary, board=replace(summary.board, verdict=verdict, reasons=["Because."]))
    assert texts(page, ".verdict .badge") == [heading]
    assert "Because." in texts(page, ".verdict p")


def test_a_withheld_nir_plots_points_instead(summary):
    rows = [replace(row, nir=None, nir_low=None, nir_high=None) for row in summary.board.rows]
    page = page_of(summary, board=replace(summary.board, rows=rows))
    assert texts(page, "#scenario-all thead .main") == ["Gain 95% interval"]
    assert len(page.select("#scenario-all tbody .mark")) == 3


def test_without_verdicts_the_page_says_so_and_leads_with_the_scores():
    sessions = sessions_of({"a": (0.7, 300), "b": (0.4, 300)}, verdicts=False)
    page = page_of(summary_of(sessions, lead=["reliability", "steerability"]))
    assert "Success is not measurable" in texts(page, ".alarm > summary")
    assert texts(page, "#scenario-all .caption strong") == ["Reliability.", "Steerability."]
    assert texts(page, "#cost .absent")[0].startswith("Success: No data")
    assert not page.select(".sources")


def test_simulated_data_is_announced_and_shown_beside_its_truth(summary):
    planted = {"success": {"good": 0.235, "fair": -0.118, "also": -0.118}}
    page = page_of(summary, simulated=True, planted=planted)
    assert texts(page, ".banner strong") == ["Simulated data."]
    assert texts(page, "#board td.truth") == ["+23.5%", "-11.8%", "-11.8%", "n/a"]
    assert len(page.select("tbody .planted")) == 3
    assert not page_of(summary).select(".banner, .planted")


def test_a_truth_with_another_baseline_is_not_shown(summary):
    page = page_of(summary, planted={"success": {"good": 0, "fair": 0, "also": 0, "rare": 0}})
    assert not page.select(".truth")
    assert "Planted effects are not shown" in page.get_text()


def test_counts_reconcile(summary):
    assert texts(page_of(surrounded(summary)), ".ledger td") == ["91,003", "- 3", "+ 40", "91,040"]


def test_a_failed_gate_shows_the_reason_and_no_board(summary):
    checks = [Check("reads", "Few records are rejected.", "critical", False, "40%")]
    early = {"lead": [], "track": "", "window": "", "counts": {"records": 5, "rejected": 2}}
    page = page_of(summary, board=None, checks=[*checks, *summary.checks], **early)
    assert texts(page, "h1") == ["There is no board to decide on."]
    assert "40%. Not met: Few records are rejected." in first_screen(page)
    assert "Sessions have a time" not in first_screen(page)
    assert not page.select(".board")


def test_a_board_with_no_rows_still_renders(summary):
    page = page_of(summary, board=replace(summary.board, rows=[], pairs=[]), lead=[])
    assert texts(page, "h1") == [summary.board.decision.text]


def test_markup_from_the_logs_stays_text():
    sessions = sessions_of(
        {MARKUP: (0.7, 300), "通义千问": (0.4, 300), f"{MARKUP}2": (0.5, 9)}, (MARKUP, "b")
    )
    page = page_of(
        surrounded(summary_of(sessions)),
        warnings=[MARKUP],
        lineage={MARKUP: MARKUP},
        rejections=[Rejection(MARKUP, 1, MARKUP, None)],
        checks=[Check(MARKUP, MARKUP, MARKUP, False, MARKUP)],
    )
    assert [script.parent.name for script in page.select("script")] == ["body"]
    assert texts(page, "#scenario-all .model bdi") == [MARKUP, "通义千问", f"{MARKUP}2"]
    assert page.select_one(".matrix th")["title"] == MARKUP
    commands = [shlex.split(command) for command in texts(page, "#board .trace code")]
    assert ["--model", MARKUP, "--signal", "success", "--slice", f"scenario={MARKUP}"] in [
        command[4:] for command in commands
    ]


def test_the_policy_admits_only_the_page_s_own_style_and_script(summary):
    page = page_of(summary)
    policy = page.select_one("[http-equiv=Content-Security-Policy]")["content"]
    assert policy.startswith("default-src 'none';")
    assert "unsafe" not in policy
    for tag in ("style", "script"):
        digest = base64.b64encode(hashlib.sha256(page.find(tag).string.encode()).digest())
        assert f"{tag}-src 'sha256-{digest.decode()}';" in policy


def test_a_part_without_data_says_why(summary):
    page = page_of(summary)
    said = " ".join(texts(page, ".absent"))
    for hint in ("sessions with times", "earlier board", "nirboard calibrate"):
        assert hint in said
    assert "open_weights" in texts(page, "#board .terms")[0]


def test_what_surrounds_the_board_is_shown(summary):
    page = page_of(surrounded(summary))
    assert texts(page, ".alarm > summary") == [
        *("Shell errors rose for rare", "1 data check not met", "Tracks disagree")
    ]
    assert texts(page, "#watch h4") == [
        "✕ New Shell errors rose for rare",
        "✓ Recovered Complaints are back to normal",
        "✕ Roll back rare against good",
    ]
    assert texts(page, ".canary .finding") == ["▼ Below the limit", "Undecided"]
    assert texts(page, "#detectors + .card td")[:2] == ["90.0% 80.0% to 95.0%, 60 turns", "no data"]
    assert "not a test" in texts(page, ".multiples + .beneath")[0]
    assert page.select("#track-1 .board")


def test_a_profile_says_in_words_which_way_a_gap_lies(summary):
    errors = next(row for row in overall(summary, "shell_error_rate") if row.model == "good")
    line = page_of(summary).select_one("#family-capability .heat tbody tr")
    assert f"{percent(errors.value)} ▲ {percent(errors.nir)} better" in texts(line, "td")


@pytest.mark.parametrize("size", [1, 2, 7, 40])
def test_any_roster_gives_a_whole_page_that_needs_nothing_else(size):
    summary = summary_of(sessions_of({f"m{n}": (0.3 + n / 100, 250) for n in range(size)}))
    page = page_of(summary)
    links = {element["href"] for element in page.select("[href]")}
    anchors = [f"#{element['id']}" for element in page.select("[id]")]
    files = {"board.csv", "board.parquet", "pairs.csv", "summary.md", summary.data_docs}
    assert len(page.select("#scenario-all .board tbody tr")) == size
    assert all(re.fullmatch(r"\d+ \d+–\d+|–", rank) for rank in texts(page, "td.rank"))
    assert len(anchors) == len(set(anchors))
    assert links - set(anchors) == {"data:,", *files}
    assert not re.search(r"src=|url\(|@import|https?:", str(page))
    assert not re.search(r"\b(None|nan|inf)\b", page.main.get_text(" "))
    assert len(str(page)) < 100_000 + 20_000 * size


def test_the_command_line_takes_every_command_on_the_page(summary):
    whole = surrounded(summary)
    alert = replace(whole.monitoring.alerts[0], sessions=["--html", "a; b"])
    home = ["--home", "/our logs/home"]
    page = page_of(whole, options=home, monitoring=replace(whole.monitoring, alerts=[alert]))
    app = typer.Typer()
    for command in (evidence, reproduce):
        app.command()(command)
    known = typer.main.get_command(app).commands
    printed = [shlex.split(code)[1:] for code in texts(page, ".trace code, #lineage code")]
    parsed = [known[name].make_context(name, rest).params for name, *rest in printed]
    assert (parsed[1]["model"], parsed[1]["signal"]) == ("good", "success")
    assert {str(given["home"]) for given in parsed} == {home[1]}
    assert ["--html", "a; b"] in [list(given.get("sessions") or ()) for given in parsed]
    assert summary.run_id.startswith(parsed[-1]["run"])


def test_each_account_of_the_reconciliation_stands_apart(summary):
    lines = [
        ReconciliationLine("Read", 9),
        ReconciliationLine("Lost", -1, True),
        ReconciliationLine("Kept", 8),
        ReconciliationLine("Events", 20),
    ]
    lines.append(ReconciliationLine("Events, of which none was dropped", 20))
    assert texts(page_of(summary, reconciliation=lines), ".ledger .anew th") == ["Events"]
