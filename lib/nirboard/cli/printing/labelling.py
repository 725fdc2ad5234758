"""What `review`, `judge` and `export` did, in the terminal."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from nirboard.cli.console import TerminalProgress, err, fail, out, plain

if TYPE_CHECKING:
    from nirboard.review.export import Exported
    from nirboard.review.judge.sitting import Judged
    from nirboard.review.sampling.draw import Drawn, Imported

_PROBLEMS_SHOWN = 20


def print_drawn(drawn: "Drawn", home: Path) -> None:
    from nirboard.review.sampling.page import import_command

    turns = (
        f"{drawn.turns:,} turns in {drawn.sessions:,} random sessions, "
        f"then {drawn.uncertain_turns:,} uncertain turns"
    )
    tasks = f"{drawn.tasks:,} random tasks"
    _say(
        f"Sample {drawn.sample}: {tasks if drawn.tasks else turns}.",
        f"Label it in a browser:     {drawn.page}",
        f"Or in a spreadsheet:       {drawn.sheet}",
        f"Both hold conversation text. When done: {import_command(home, 'FILE')}",
    )


def print_imported(imported: "Imported") -> None:
    _say(
        f"Labels stored: {imported.added:,}. Already there: {imported.unchanged:,}. "
        f"Rows not labelled: {imported.blank:,}."
    )
    if imported.forgotten:
        _say(f"Left out, as their turns are no longer in the lake: {imported.forgotten:,}.")
    if imported.blank:
        _say("A row to which no label applies needs a mark in the column `none`.")


def explain_problems(path: Path, problems: Sequence[str]) -> None:
    fail(f"{path}: some rows were not stored. Mend them and import the file again.")
    for problem in problems[:_PROBLEMS_SHOWN]:
        err.print(plain(f"  {problem}"))
    if len(problems) > _PROBLEMS_SHOWN:
        err.print(f"  and {len(problems) - _PROBLEMS_SHOWN:,} more, which --json lists")


def print_judged(judged: "Judged", *, dry_run: bool) -> None:
    account = judged.account
    if dry_run:
        _say(f"Turns that a run would send: {judged.turns:,}. Tasks: {judged.tasks:,}.")
        _say("Nothing was sent.")
    elif not (judged.turns or judged.tasks):
        _say("No turn or task is waiting for the judge.")
    else:
        _say(
            f"Turns and tasks model-labelled: {account.labelled:,}. "
            f"Unusable answers: {account.unusable:,}. "
            f"Failed requests: {account.failed:,}. Tokens: {account.tokens:,}."
        )
        if account.last_failure and account.labelled and not account.error:
            _say(f"The last failure: {account.last_failure}.")
        if judged.more:
            _say("Some are left; the next run takes them up.")
        if account.labelled:
            _say("To see the board with these labels: nirboard leaderboard")


def warn_of_export(exported: "Exported", *, whole: bool) -> None:
    warn = TerminalProgress().warn
    if exported.simulated:
        warn("The lake holds simulated sessions, so these examples may be simulated.")
    for reason, size in exported.left_out.items():
        warn(f"{size:,} sessions {reason}, and are left out.")
    if exported.excerpted:
        effect = "They are left out." if whole else "A model would learn those; --whole skips them."
        warn(
            f"{exported.excerpted:,} examples are excerpts, with [digest:...] for code or "
            f"[cut:...] for long text. {effect} Only logs prepared under keep: full are whole."
        )


def print_exported(exported: "Exported") -> None:
    bad = exported.examples - exported.good
    split = f" ({exported.good:,} good, {bad:,} bad)" if exported.format == "unpaired" else ""
    _say(f"{exported.examples:,} {exported.format} examples{split}: {exported.path}")


def _say(*lines: str) -> None:
    for line in lines:
        out.print(plain(line), soft_wrap=True)
