from dataclasses import replace

from nirboard.config import ConfigFiles
from nirboard.stats import Board, Metrics, Pair
from nirboard.stats.comparisons.tracks import disagreements

METRICS = ConfigFiles().load(Metrics, "metrics.yaml")
A_WINS = Pair(
    metric="success", slice="all", model="a", other="b", difference=0.2, low=0.1, high=0.3,
    p_adjusted=0.001, significant=True,
)  # fmt: skip
B_WINS = replace(A_WINS, model="b", other="a")


def flagged(live, benchmark):
    boards = [
        Board(verdict="", reasons=[], notes=[], cluster="", sessions=0, rows=[], pairs=[pair])
        for pair in (live, benchmark)
    ]
    return list(disagreements(("live", boards[0]), ("benchmark", boards[1]), METRICS))


def test_opposite_orders_beyond_noise_are_flagged():
    [sentence] = flagged(A_WINS, B_WINS)
    assert sentence.startswith("Success: a beats b on the live track, and loses to it on the bench")


def test_nothing_less_is():
    assert not flagged(A_WINS, replace(A_WINS, difference=0.02))
    assert not flagged(A_WINS, replace(B_WINS, significant=False))
    assert not flagged(replace(A_WINS, significant=False), B_WINS)
    assert not flagged(A_WINS, replace(B_WINS, slice="scenario=chat"))
    assert not flagged(A_WINS, replace(B_WINS, metric="reliability"))
