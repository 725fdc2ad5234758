"""Draws a blind sample for people to label, and takes their labels back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from nirboard.board.selection import Selection
from nirboard.board.spark_table import SparkTable
from nirboard.errors import InputError
from nirboard.privacy.audit import audit
from nirboard.privacy.pages import write_page
from nirboard.results import Result
from nirboard.review import table
from nirboard.review.corpus import Corpus, can_be_drawn, collect_turns
from nirboard.review.labels import Label
from nirboard.review.sampling.answers import Answer, Answers
from nirboard.review.sampling.page import render_page
from nirboard.review.sampling.sample import Case, Population, Sample, arrange, sample_name
from nirboard.review.sampling.sheet import render_sheet, render_task_sheet
from nirboard.review.sampling.tasks import draw_tasks, read_tasks
from nirboard.review.tasks import ReviewTask
from nirboard.review.turns import ReviewTurn


@dataclass(frozen=True)
class Drawn(Result):
    sample: str
    sessions: int
    turns: int
    uncertain_turns: int
    page: str
    sheet: str
    tasks: int = 0


@dataclass(frozen=True)
class Imported(Result):
    added: int
    unchanged: int
    blank: int
    forgotten: int  # labels of turns that are no longer in the lake
    problems: list[str]


def draw_sample(corpus: Corpus, *, as_of: datetime | None) -> Drawn:
    workspace, settings = corpus.workspace, corpus.settings
    with workspace.step("Drawing a sample"):
        selection = corpus.select(as_of)
        population, name = _describe(corpus, selection)
        audit(workspace.home, "review", sample=name)
        chances = _draw_sessions(corpus, selection.sessions.frame, name)
        if not chances:
            raise InputError(_why_nothing(population))
        drawn = table.session_frame(workspace.lake.spark, chances)
        random = collect_turns(corpus.turns_of(corpus.sessions.join(drawn, "session", "left_semi")))
        others = selection.sessions.frame.join(drawn, "session", "left_anti")
        uncertain = _draw_uncertain(corpus, others, name)
        blindfold = corpus.blindfold()
    if population.erased:
        workspace.progress.warn(f"Sessions with no text left to review: {population.erased:,}.")
    sample = Sample(
        name=name,
        drawn=datetime.now(UTC),
        population=population,
        labels=tuple(settings.labels),
        ratings=tuple(settings.ratings),
        cases=arrange(name, random, chances, uncertain),
    )
    turns = {turn.event: blindfold.cover(turn) for turn in (*random, *uncertain)}
    files = _write(corpus, sample, turns, render_sheet(sample, turns))
    return Drawn(name, len(chances), len(random), len(uncertain), *files)


def draw_task_sample(corpus: Corpus, per_model: int, *, as_of: datetime | None) -> Drawn:
    """Draw so many of each model's tasks, for people to say how they ended."""
    workspace = corpus.workspace
    with workspace.step("Drawing a sample of tasks"):
        selection = corpus.select(as_of)
        population, of_turns = _describe(corpus, selection)
        name = sample_name(of_turns, "tasks", per_model)
        audit(workspace.home, "review", sample=name)
        drawn = draw_tasks(corpus, selection.sessions.frame, share=0, least=per_model)
        tasks = {task.event: task for task in read_tasks(corpus, drawn)}
    if not tasks:
        raise InputError("there is nothing to review: no attended task still has its text")
    sample = Sample(
        name=name,
        drawn=datetime.now(UTC),
        population=population,
        labels=tuple(corpus.settings.outcomes.labels),
        ratings=(),
        cases=tuple(
            Case(draw="task", probability=task.probability, events=(task.event,), turns=task.turns)
            for task in tasks.values()
        ),
    )
    files = _write(corpus, sample, tasks, render_task_sheet(sample, tasks))
    return Drawn(name, len({task.session for task in tasks.values()}), 0, 0, *files, len(tasks))


def _describe(corpus: Corpus, selection: Selection[SparkTable]) -> tuple[Population, str]:
    settings, config = corpus.settings, corpus.workspace.config
    batch, erased, content = selection.sessions.frame.agg(
        F.max("batch"), F.count_if("frozen"), F.bit_xor("fingerprint")
    ).collect()[0]
    population = Population(
        track=selection.track,
        start=selection.window.start,
        end=selection.window.end,
        batch=batch,
        max_turns=settings.sample.max_turns,
        erased=erased,
    )
    own = settings.model_dump_json(exclude={"calibration", "judge", "export"})
    rules = config.scoring().digest(), config.redaction.digest()
    return population, sample_name(population.model_dump_json(), content, own, rules)


def _draw_sessions(corpus: Corpus, sessions: DataFrame, seed: str) -> dict[str, float]:
    """Each model's first sessions in the order of a hash, and the chance that they had."""
    settings = corpus.settings.sample
    model = Window.partitionBy("model")
    by_lot = model.orderBy(F.xxhash64(F.lit(seed), "session"), "session")
    rows = (
        sessions.where(can_be_drawn(settings.max_turns) & ~F.col("frozen"))
        .withColumns({"place": F.row_number().over(by_lot), "of": F.count("*").over(model)})
        .where(F.col("place") <= settings.sessions_per_model)
        .select("session", "of")
    )
    return {session: min(1.0, settings.sessions_per_model / of) for session, of in rows.collect()}


def _draw_uncertain(corpus: Corpus, sessions: DataFrame, seed: str) -> list[ReviewTurn]:
    """The closest calls. Only one of each wording, or one common phrase would fill the list."""
    if not (wanted := corpus.settings.sample.uncertain_turns):
        return []
    order = F.col("margin"), F.xxhash64(F.lit(seed), "event")
    place = F.row_number().over(Window.partitionBy(F.xxhash64("text")).orderBy(*order))
    turns = corpus.turns_of(sessions).where(corpus.is_uncertain())
    return collect_turns(
        turns.withColumn("place", place).where("place = 1").orderBy(*order).limit(wanted)
    )


def _why_nothing(population: Population) -> str:
    if population.erased:
        return (
            f"there is nothing to review: the text of {population.erased:,} sessions was erased, "
            "by privacy.keep or privacy.retention_days"
        )
    return (
        f"there is nothing to review: no {population.track} session has from 1 to "
        f"{population.max_turns} turns by a person that follow a reply"
    )


def _write(
    corpus: Corpus, sample: Sample, shown: Mapping[int, ReviewTurn | ReviewTask], rows: str
) -> tuple[str, str]:
    home = corpus.workspace.home
    page, sheet = (sample.folder(home) / f"review.{kind}" for kind in ("html", "csv"))
    sessions = {item.session for item in shown.values()}
    if all(known.name != sample.name for known in Sample.all_in(home)):
        sample.save(home)
    write_page(home, page, sessions, [render_page(sample, shown, corpus.settings, home)])
    if not sheet.exists():  # it may hold someone's labels
        write_page(home, sheet, sessions, [rows])
    return str(page), str(sheet)


def import_answers(corpus: Corpus, answers: Answers) -> Imported:
    """Importing a file again adds nothing, and a forgotten session's labels never come back."""
    lake, now = corpus.workspace.lake, datetime.now(UTC)
    with corpus.workspace.step("Storing the labels"):
        wanted = table.event_frame(lake.spark, (answer.item.event for answer in answers.given))
        places = corpus.events.select(F.col("id").alias("event"), "session")
        found = places.join(wanted, "event", "left_semi").collect()
        sessions = {row["event"]: row["session"] for row in found}
        by_people = table.all_labels(lake).where(F.col("labelled_by") == "people")
        earlier = table.list_labels(by_people.join(wanted, "event", "left_semi").orderBy("time"))
        stored = {(label.event, label.turns): replace(label, time=now) for label in earlier}
        kept = [answer for answer in answers.given if answer.item.event in sessions]
        given = (_label(answer, sessions[answer.item.event], now) for answer in kept)
        labels = {(label.event, label.turns): label for label in given}
        new = [label for subject, label in labels.items() if stored.get(subject) != label]
        table.add_labels(lake, new)
    forgotten = len(answers.given) - len(kept)
    return Imported(len(new), len(kept) - len(new), answers.blank, forgotten, answers.problems)


def _label(answer: Answer, session: str, time: datetime) -> Label:
    return Label(
        event=answer.item.event,
        session=session,
        labelled_by="people",
        time=time,
        labels=answer.labels,
        ratings=answer.ratings,
        sample=answer.sample,
        draw=answer.item.case.draw,
        probability=answer.item.case.probability,
        turns=answer.item.case.turns,
    )
