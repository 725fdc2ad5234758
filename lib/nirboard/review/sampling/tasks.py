"""Draws the random sample of tasks whose outcomes people or the judge label.

Each model's tasks stand in the order of a hash, and the sample takes the first of them. Its own
order goes through all models at one pace, so that stopping anywhere leaves a random sample.
"""

from collections import defaultdict
from dataclasses import replace
from functools import partial

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from nirboard.lake.scoring import read_sessions
from nirboard.lake.tables import field_of
from nirboard.lake.workspace import Workspace
from nirboard.review.corpus import Corpus
from nirboard.review.reading import TaskReading
from nirboard.review.table import event_frame, session_frame
from nirboard.review.tasks import ReviewTask, TaskStart
from nirboard.spark.arrow import schema_of


def is_attended() -> Column:
    """Say whether a session has tasks that a person could have objected to."""
    return (F.col("attended") == 1) & (F.col("has_person") == 1) & (F.col("tasks") > 0)


def attended_tasks(workspace: Workspace, sessions: DataFrame) -> DataFrame:
    """Select the tasks that these sessions count. `model` is whatever the board compares."""
    about = sessions.where(is_attended()).select(
        *("session", "tasks", F.col("model").alias("credited")),
        field_of(workspace.config.settings.board.treatment).alias("model"),
        (F.col("has_readable_person") == 1).alias("is_readable"),
        (F.col("has_grade") == 1).alias("is_graded"),
    )
    tasks = workspace.lake.read("tasks").withColumnRenamed("model", "worker").join(about, "session")
    counts_all = F.count("*").over(Window.partitionBy("session")) == F.col("tasks")
    is_own = counts_all | (F.col("worker") == F.col("credited"))
    return tasks.withColumn("is_own", is_own).where("is_own")


def draw_tasks(corpus: Corpus, sessions: DataFrame, *, share: float, least: int) -> DataFrame:
    """Draw a share of each model's tasks, and at least `least`, with `probability` and `place`."""
    model = Window.partitionBy("model")
    by_lot = model.orderBy(F.xxhash64(F.lit(corpus.settings.sample.seed), "event"), "event")
    size = F.count("*").over(model)
    wanted = F.least(size, F.greatest(F.ceil(size * share), F.lit(least)))
    place = F.try_divide(F.row_number().over(by_lot) - 0.5, wanted)
    return (
        attended_tasks(corpus.workspace, sessions.where(~F.col("frozen")))
        .withColumns({"probability": wanted / size, "place": place})
        .where(F.col("place") < 1)
        .select("session", "event", "turns", "probability", "place")
    )


def read_tasks(corpus: Corpus, drawn: DataFrame) -> list[ReviewTask]:
    """Bring drawn tasks to the driver, in their order and with the models' names hidden."""
    lake, rows = corpus.workspace.lake, drawn.orderBy("place", "event").collect()
    if not rows:
        return []
    sessions, openings = session_frame(lake.spark, {row.session for row in rows}), defaultdict(list)
    for row in lake.read("tasks").join(sessions, "session").orderBy("start").collect():
        openings[row.session].append(TaskStart(row.event, row.task_id))
    reading = partial(TaskReading, corpus.workspace.config.scoring(), corpus.settings, openings)
    tasks = read_sessions(corpus.events_of(sessions), reading, schema_of(ReviewTask))
    wanted = tasks.join(event_frame(lake.spark, (row.event for row in rows)), "event", "left_semi")
    found = {task["event"]: ReviewTask(**task) for task in wanted.toArrow().to_pylist()}
    cover = corpus.blindfold().cover_task
    return [
        replace(cover(found[row.event]), turns=row.turns, probability=row.probability)
        for row in rows
    ]
