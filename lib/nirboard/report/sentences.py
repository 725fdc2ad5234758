"""Findings in words, for both the page and the terminal."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from nirboard.report.standings import Standings
from nirboard.stats import Board
from nirboard.stats.findings import Bargain, Generation, Movement
from nirboard.words import format_value, percent, plural

CHECK_TITLES: Final = {
    "sample_ratio": "Traffic split",
    "pairing": "Pairing",
    "balance": "Balance",
    "overlap": "Overlap",
    "switches": "Switches",
    "crossover": "Users with several models",
}

MEANINGS: Final = {
    "randomised": "The design and its checks support reading the differences as cause and effect.",
    "adjusted": (
        "The figures are adjusted for what was logged, and hold only assuming no unmeasured "
        "confounding."
    ),
}

DECISIONS: Final = {
    "promote": "Promote",
    "continue": "Continue",
    "roll_back": "Roll back",
    "inconclusive": "Inconclusive",
}

SIMULATED: Final = "These sessions are made up, and are no evidence about any real model."
NO_BOARD: Final = "No board was published, because the data failed the quality gate."
NO_METRIC: Final = "These logs hold no data for any metric."


class VerdictText(NamedTuple):
    title: str
    causal: bool
    lines: list[str]


def verdict_of(board: Board) -> VerdictText:
    if board.shortfall:
        raw = (
            "The figures are raw rates with their intervals. They are not causal: "
            "they also reflect which work each model was given."
        )
        return VerdictText("No ranking", False, [board.shortfall, raw, *board.reasons[1:]])
    lines = list(filter(None, (MEANINGS.get(board.verdict), *board.reasons)))
    causal = board.verdict == "randomised"
    return VerdictText(
        board.verdict.capitalize() + ("" if causal else ", not causal"), causal, lines
    )


def cautions(board: Board, success: Standings | None) -> dict[str, list[str]]:
    """What a reader must know before acting on the board, by heading."""
    found = {
        "Success is not measurable": [success.why_no_data]
        if success and not success.has_data
        else [],
        "Fewer errors, less done": [flag.note for flag in board.gaming],
        "Silence matters": [reading.note for reading in board.silence if reading.reversed],
    }
    return {title: lines for title, lines in found.items() if lines}


def movement_figure(movement: Movement, x: float | None) -> str:
    """NIR as a percentage. Points, in whatever unit the metric has, as a plain number."""
    return percent(x, signed=True) if x is None or movement.figure == "nir" else f"{x:+.3g}"


def direction_of(movement: Movement) -> str:
    """Not "rose" or "fell": a model whose cost falls gains, and so does one whose rivals slip."""
    return "gained ground" if movement.change > 0 else "lost ground"


def describe_movement(movement: Movement) -> str:
    events = []
    if movement.moved:
        events.append(direction_of(movement))
    if movement.overtook:
        events.append(f"overtook {', '.join(movement.overtook)}")
    if movement.overtaken_by:
        events.append(f"overtaken by {', '.join(movement.overtaken_by)}")
    return "; ".join(events) or "within noise"


def describe_generation(step: Generation) -> str:
    gain, low, high = (f"{x * 100:+.1f}" for x in (step.gain, step.low, step.high))
    caveat = " It is indirect: each is measured against the ranked models in its own period."
    return (
        f"{step.model} stands {gain} points of NIR from its predecessor {step.predecessor} "
        f"(95% interval {low} to {high}).{caveat if step.indirect else ''}"
    )


def describe_bargain(bargain: Bargain, *, brief: bool = False) -> str:
    """If `brief`, a long list of the models in doubt gives way to their number."""
    cost, low, high = (
        format_value(x, "usd") for x in (bargain.cost, bargain.cost_low, bargain.cost_high)
    )
    why = (
        "has the best estimate"
        if bargain.model == bargain.best
        else f"is no worse than {bargain.best}"
    )
    many = brief and len(bargain.undecided) > 2
    listed = plural(len(bargain.undecided), "model") if many else ", ".join(bargain.undecided)
    doubt = f" Cheaper, but too close to call: {listed}."
    return (
        f"{bargain.model} {why}, at {cost} per success ({low} to {high})."
        f"{doubt if bargain.undecided else ''}"
    )


def describe_mix(mix: Mapping[str, float]) -> str:
    shares = sorted(mix.items(), key=lambda item: (item[0].partition("=")[0], -item[1]))
    listed = ", ".join(f"{share:.0%} {name.removeprefix('scenario=')}" for name, share in shares)
    return f"The values hold for this mix of tasks: {listed}."
