import subprocess
import sys

import pytest

from nirboard.configuration import Configuration
from tests.command import nirboard


def test_init_copies_a_working_configuration_and_keeps_edits(tmp_path):
    nirboard("init", tmp_path)
    copied, shipped = Configuration.load(tmp_path), Configuration.load()
    assert copied.for_the_record() == shipped.for_the_record()
    assert copied.files.suite("events") == tmp_path / "expectations/events.json"

    (tmp_path / "nirboard.yaml").write_text("statistics: {seed: 9}")
    assert f"kept {tmp_path / 'nirboard.yaml'}" in nirboard("init", tmp_path).out
    assert Configuration.load(tmp_path).settings.statistics.seed == 9


def test_estimate_prints_a_board_as_a_table_or_as_json(tmp_path):
    rows = [
        f"{model},{int(n % 4 < wins)}"
        for n in range(200)
        for model, wins in (("a", 3), ("b\x1b[2J", 1))
    ]
    table = tmp_path / "sessions.csv"
    table.write_text("\n".join(["model,success", *rows]))

    as_json = nirboard("estimate", table, "--metric", "success", "--json")
    shown = nirboard("estimate", table, "--metric", "success").out

    assert as_json.board()["a"]["nir"] == pytest.approx(0.5)
    assert as_json.json["counts"]["sessions"] == 400
    assert "+50.0%" in shown
    assert "\x1b" not in shown


def test_help_imports_nothing_heavy():
    script = "import sys; from nirboard.cli import main; main(['--help']); print(*sys.modules)"
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert "leaderboard" in printed.stdout
    assert not {"pyspark", "mlflow", "great_expectations", "numpy"} & set(printed.stdout.split())
