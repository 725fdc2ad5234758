"""Draws a blind sample for people to label, and takes their labels back."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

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
from nirboard.review.sampling.sample import Population, Sample, arrange, sample_name
from nirboard.review.sampling.sheet import render_sheet
from nirboard.review.turns import ReviewTurn


@dataclass(frozen=True)
class Drawn(Result):
    sample: str
    sessions: int
    turns: int
    uncertain_turns: int
    page: str
    sheet: str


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
    page, sheet = _write(corpus, sample, [blindfold.cover(t) for t in (*random, *uncertain)])
    return Drawn(name, len(chances), len(random), len(uncertain), str(page), str(sheet))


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


def _write(corpus: Corpus, sample: Sample, turns: list[ReviewTurn]) -> tuple[Path, Path]:
    home = corpus.workspace.home
    page, sheet = (sample.folder(home) / f"review.{kind}" for kind in ("html", "csv"))
    by_event, sessions = {turn.event: turn for turn in turns}, {turn.session for turn in turns}
    if all(known.name != sample.name for known in Sample.all_in(home)):
        sample.save(home)
    write_page(home, page, sessions, [render_page(sample, by_event, corpus.settings)])
    if not sheet.exists():  # it may hold someone's labels
        write_page(home, sheet, sessions, [render_sheet(sample, by_event)])
    return page, sheet


def import_answers(corpus: Corpus, answers: Answers) -> Imported:
    """Importing a file again adds nothing, and a forgotten session's labels never come back."""
    lake, now = corpus.workspace.lake, datetime.now(UTC)
    with corpus.workspace.step("Storing the labels"):
        wanted = table.event_frame(lake.spark, (answer.item.event for answer in answers.given))
        places = corpus.events.select(F.col("id").alias("event"), "session")
        found = places.join(wanted, "event", "left_semi").collect()
        sessions = {row["event"]: row["session"] for row in found}
        stored = table.collect_labels(
            table.standing_labels(lake).join(wanted, "event", "left_semi")
        )
        kept = [answer for answer in answers.given if answer.item.event in sessions]
        labels = {a.item.event: _label(a, sessions[a.item.event], now) for a in kept}
        new = [
            label
            for event, label in labels.items()
            if event not in stored or replace(stored[event], time=now) != label
        ]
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
    )
