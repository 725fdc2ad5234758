from dataclasses import astuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import nirboard
from nirboard.board.metric_specs import parse_metrics
from nirboard.board.spark_sessions import SparkSessions
from nirboard.errors import InputError
from nirboard.stats import ArrowSessions, Columns, Metrics, Requirement, leaderboard
from nirboard.stats.study import shipped_study
from nirboard.stats.summed import sum_sessions
from tests.stats.boards import STATISTICS, block, mixed_traffic, randomised, stack, timestamps
from tests.stats.teams import COLUMNS, Team

METRICS = parse_metrics(["success", "errors/commands:lower", "cost:lower"])
WEIGHTED = Columns(
    strata=("scenario",), user="user", probability="probability", mass="mass", time="time"
)
DECAYING = STATISTICS.model_copy(update={"half_life_days": 7, "seed": 3, "fast_hash_from": 1000})


@pytest.fixture(scope="module")
def traffic():
    """Some sessions have no user, and one model comes late."""
    table = mixed_traffic(sessions=4000)
    user = pc.if_else(np.arange(len(table)) % 5 == 0, None, table["user"])
    late = (np.array(table["model"]) == "c") & (np.array(pc.day(table["time"])) < 10)
    return table.drop_columns("user").append_column("user", user).filter(~late)


def test_partitioning_changes_no_bit(spark, traffic):
    frame = spark.createDataFrame(traffic)
    one, *others = (
        leaderboard(SparkSessions(frame.repartition(parts), WEIGHTED), METRICS, DECAYING)
        for parts in (1, 7, 32)
    )
    assert {row.status for row in one.rows} == {"ranked", "provisional"}
    assert others == [one, one]


def test_spark_agrees_with_arrow_on_weighted_sums(spark, traffic):
    found = leaderboard(SparkSessions(spark.createDataFrame(traffic), WEIGHTED), METRICS, DECAYING)
    expected = leaderboard(ArrowSessions(traffic, WEIGHTED), METRICS, DECAYING)
    assert found.notes == expected.notes
    for ours, theirs in zip(found.rows + found.pairs, expected.rows + expected.pairs, strict=True):
        assert astuple(ours) == pytest.approx(astuple(theirs), abs=1e-11)


def test_spark_equals_arrow_on_counts_maps_and_missing_labels(spark):
    table = stack(
        block("é", 300, days=(0, 9), task=np.arange(100), **{"a.kind": ["", "x", "y"]}),
        block("007", 300, rate=0.3, session=np.arange(300)),
    )
    counts = [{"praise": 2}, {"other": 1}, None] * 200
    table = table.append_column("counts", pa.array(counts, pa.map_(pa.string(), pa.int64())))
    plain = parse_metrics(["success", "praise=counts.praise"]).metrics
    rule = Requirement(column="counts.never", per="model", hint="Log it.")
    never = plain["success"].model_copy(update={"requires": (rule,)})
    metrics = Metrics(metrics=plain | {"never": never}, scores={})
    columns = Columns(strata=("a.kind",), task="task", session="session", time="time")

    in_spark = SparkSessions(spark.createDataFrame(table), columns)
    found = leaderboard(in_spark, metrics, STATISTICS)
    assert found == leaderboard(ArrowSessions(table, columns), metrics, STATISTICS)
    assert found == leaderboard(in_spark.gathered(metrics.columns), metrics, STATISTICS)
    assert {row.status for row in found.rows} >= {"ranked", "no_data"}


def assert_close(found, expected):
    if isinstance(expected, dict):
        assert_close(list(found.items()), list(expected.items()))
    elif isinstance(expected, list | tuple):
        for ours, theirs in zip(found, expected, strict=True):
            assert_close(ours, theirs)
    else:
        assert found == pytest.approx(expected, abs=1e-9)


def test_spark_agrees_with_arrow_on_checks_drill_downs_and_cuped(spark):
    rng, size = np.random.default_rng(0), 1500
    user = rng.integers(900, size=size)
    ages = rng.choice(["21", "35.5", "6e1", "unknown"], size)
    extras = [
        {"age": age, "team": f"team {u % 40 // 19}"} for age, u in zip(ages, user, strict=True)
    ]
    table = pa.table(
        {
            "model": user % 2,
            "user": user,
            "time": timestamps(rng.uniform(0, 20, size)),
            "success": rng.random(size) < 0.5,
            "extras": pa.array(extras, pa.map_(pa.string(), pa.string())),
        }
    )
    columns = Columns(
        user="user",
        time="time",
        covariates=("extras.age",),
        balance=("extras.team",),
        by=("extras.age", "extras.team"),
        bins={"extras.age": [30, 50]},
    )
    halves = {"shares": {"0": 0.5, "1": 0.5}}
    routing = {"unit": "user", "periods": [halves, {"start": "1970-01-10", **halves}]}
    found, expected = (
        leaderboard(
            sessions,
            parse_metrics(["success"]),
            STATISTICS.model_copy(update={"max_slices": 2}),
            **randomised(routing=routing, test=("0", "1")),
        )
        for sessions in (
            SparkSessions(spark.createDataFrame(table), columns),
            ArrowSessions(table, columns),
        )
    )
    assert found.randomisation.p
    assert len({row.slice for row in found.rows}) == 1 + 2 + 2
    assert_close(found.to_dict(), expected.to_dict())


def test_spark_pairs_tasks_as_arrow_does(spark):
    table = stack(
        block("a", 450, rate=0.4, task=np.arange(200)), block("b", 150, task=np.arange(150))
    )
    found, expected = (
        nirboard.estimate(frame, ["success"], cluster="task", design="paired")
        for frame in (spark.createDataFrame(table), table)
    )
    assert (found.verdict, found.sessions) == ("randomised", 500)
    assert_close(found.to_dict(), expected.to_dict())


def test_spark_agrees_with_arrow_on_a_team_that_needs_every_adjustment(spark):
    team = Team(3000, 9, to_b=lambda t: 0.2 + 0.3 * t.hard + 0.4 * (t.day % 7 < 2))
    arrived = team.day < 26
    team.play(
        team.happens(0.7),
        rated=arrived,
        delay=np.where(arrived, 2 * 86_400.0, None),
        user=np.where(team.happens(0.1), None, team.user),
        repository=team.rng.choice(["web", "app", None], team.size),
        words=team.rng.poisson(np.where(team.hard, 30, 10)),
        cost=team.rng.lognormal(0, 2, team.size),
        switches=team.happens(0.03),
    )
    expected = team.board()
    assert all(word in " ".join(expected.notes) for word in ("week", "lengths", "arrive", "a cap"))
    found = team.board(SparkSessions(spark.createDataFrame(team.table), COLUMNS))
    assert_close(found.to_dict(), expected.to_dict())


def test_what_the_driver_collects_does_not_grow_with_sessions(spark):
    def collected(sessions):
        frame = spark.range(sessions).selectExpr("id", "id % 2 AS model", "id % 3 = 0 AS success")
        source, metrics = SparkSessions(frame, Columns(session="id")), parse_metrics(["success"])
        plan = sum_sessions(source, metrics, STATISTICS, "observational", shipped_study()).plan
        return source.aggregate(plan).num_rows

    assert collected(40_000) == collected(200_000) == 2 * STATISTICS.buckets


def test_no_sessions_is_a_result(spark, traffic):
    frame = spark.createDataFrame(traffic).where("false")
    assert leaderboard(SparkSessions(frame, WEIGHTED), METRICS, STATISTICS).rows == []


def test_estimate_takes_a_spark_frame(spark):
    table = stack(block("a", 200, rate=0.6), block("b", 200))
    board = nirboard.estimate(spark.createDataFrame(table), ["success"])
    assert board == nirboard.estimate(table, ["success"])


@pytest.mark.parametrize(
    ("column", "problem"),
    [
        ("'yes' AS y", "holds text"),
        ("double(if(id = 3, 'NaN', '1')) AS y", "NaN or infinity"),
        ("nullif(id, 3) AS y", "in 1 of 9 rows"),
        ("1e17 AS y", "too large"),
        ("1 AS Y", "did you mean 'Y'"),
    ],
)
def test_a_bad_column_is_named_before_spark_fails_on_it(spark, column, problem):
    with pytest.raises(InputError, match=problem):
        nirboard.estimate(spark.range(9).selectExpr("'a' AS model", column), ["y"])
