"""The design's checks in the quality gate, where a team can make any of them block a board."""

import json

import pytest

from nirboard.bundled import bundled
from nirboard.config import ConfigFiles
from nirboard.quality.data_docs import write_data_docs
from nirboard.quality.gate import Gate
from nirboard.quality.suites import load_suites
from tests import logs
from tests.quality.gates import covering
from tests.stats.boards import block, make_board, stack

LOPSIDED = stack(block("a", 900, p=0.5), block("b", 500, p=0.5))


def gate_after(board, files):
    gate = Gate(load_suites(files), {}, "run")
    gate.validate_design(board)
    return gate


def test_a_failed_check_warns_and_one_that_was_not_made_does_not_pass(tmp_path):
    gate = gate_after(make_board(LOPSIDED, probability="p"), ConfigFiles())
    write_data_docs(gate, covering(), tmp_path, run_id="run", simulated=False)
    assert gate.passed
    assert sorted(check.passed for check in gate.checks) == [False, True]
    assert "Sample-ratio mismatch" in (tmp_path / "index.html").read_text()


@pytest.mark.parametrize(
    ("table", "probability", "passes"),
    [(LOPSIDED, "p", False), (LOPSIDED, None, False), (LOPSIDED[400:], "p", True)],
    ids=["failed", "not checked", "passed"],
)
def test_a_critical_check_blocks_unless_it_passes(tmp_path, table, probability, passes):
    suite = json.loads((bundled("expectations") / "design.json").read_text())
    suite["expectations"][0]["severity"] = "critical"
    logs.write(tmp_path / "expectations/design.json", [suite])
    board = make_board(table, probability=probability)
    assert gate_after(board, ConfigFiles.at(tmp_path)).passed == passes
