"""What a board says besides its rows, in the terminal."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from nirboard.cli.console import out, plain, print_notes, print_table
from nirboard.report import sentences
from nirboard.report.sentences import movement_figure
from nirboard.stats import Board
from nirboard.stats.board import ALL
from nirboard.stats.findings import Trend
from nirboard.words import legible, percent

if TYPE_CHECKING:
    from nirboard.stats.checks.selftest import SelfTest


def print_decision(board: Board) -> None:
    """Print what is known and what to do. No line break is put in a command."""
    out.print(plain("\nDecision:", "bold"), plain(legible(board.decision.text)), soft_wrap=True)
    out.print(plain("Next:", "bold"), plain(legible(board.decision.next)), soft_wrap=True)


def print_reasons(verdict: str, reasons: Sequence[str]) -> None:
    caveat = "" if verdict == "randomised" else ", not causal"
    words = " ".join(filter(None, (sentences.MEANINGS.get(verdict), *reasons)))
    out.print(plain(f"\nVerdict: {verdict}{caveat}.", "bold"), plain(legible(words)))


def print_verdict(board: Board) -> None:
    print_reasons(board.verdict, board.reasons)
    outcomes = {True: "passed", False: "FAILED", None: "not checked"}
    checks = [
        f"{sentences.CHECK_TITLES[c.name].lower()} {outcomes[c.passed]}" for c in board.diagnostics
    ]
    if not board.shortfall:
        print_notes([f"Checks: {', '.join(checks)}."])
    print_notes(
        check.note for check in board.diagnostics if check.name == "crossover" and check.passed
    )
    print_notes(note for note in board.notes if note != board.shortfall)
    print_notes([sentences.describe_mix(board.mix)] if len(board.mix) > 1 else [])


def print_findings(board: Board, metrics: Collection[str]) -> None:
    """Only what may change a decision. The report and the JSON have the rest."""
    lines = [flag.note for flag in board.gaming]
    lines += [reading.note for reading in board.silence if reading.reversed]
    lines += [
        f"{c.metric}: {c.note}"
        for c in board.consistency
        if c.metric in metrics and c.pattern in ("one_slice", "reverses")
    ]
    lines += [
        f"{step.metric}: {sentences.describe_generation(step, board)}"
        for step in board.generations
        if step.metric in metrics
    ]
    lines += [board.randomisation.note] if board.randomisation else []
    lines += [sentences.describe_bargain(b) for b in board.bargains if b.slice == ALL]
    _print_list("Findings", lines)


def print_changes(changes: Sequence[str]) -> None:
    _print_list("What changed", changes)


def _print_list(title: str, lines: Sequence[str]) -> None:
    if lines:
        out.print(f"\n{title}", style="bold")
    for line in lines:
        out.print(plain(f"- {legible(line)}"))


def print_trend(trend: Trend, metrics: Collection[str]) -> None:
    """A table for each of `metrics`. The others are taken to have stood still."""
    out.print(f"Before: {trend.before}\nAfter:  {trend.after}")
    names = dict.fromkeys(movement.metric for movement in trend.movements)
    for name in (name for name in names if name in metrics):
        rows = sorted((m for m in trend.movements if m.metric == name), key=lambda m: m.rank_after)
        columns = {
            "Model": [m.model for m in rows],
            "Before": [movement_figure(m, m.before) for m in rows],
            "After": [movement_figure(m, m.after) for m in rows],
            "Change, 95%": [
                f"{movement_figure(m, m.low)} to {movement_figure(m, m.high)}" for m in rows
            ],
            "Finding": [sentences.describe_movement(m) for m in rows],
        }
        print_table(f"{name}, {'NIR' if rows[0].figure == 'nir' else 'points'}", columns)
    if still := [name for name in names if name not in metrics]:
        out.print(plain(f"\nWithin noise: {', '.join(still)}."))
    if len(names) > 1:
        print_notes(["Each metric is tested apart, so about one in twenty moves by chance."])
    print_notes(trend.notes)


def print_self_test(test: "SelfTest") -> None:
    out.print(
        f"\nWith the models shuffled {test.trials:,} times, some pair was called different on "
        f"{test.metric} in {percent(test.false_alarms)} of them (95% interval "
        f"{percent(test.false_alarms_low)} to {percent(test.false_alarms_high)}). It should be 5%."
    )
    columns = {
        "Model": [model.model for model in test.models],
        "Sessions": [f"{model.sessions:,}" for model in test.models],
        f"Finds {percent(test.planted)}": [percent(model.found) for model in test.models],
        "Smallest NIR": [percent(model.detectable) for model in test.models],
        "Smallest points": [f"{model.detectable_points:.3g}" for model in test.models],
    }
    print_table("With an effect planted in one model", columns)
    print_notes(["The smallest effect is the one that is found four times in five."])
