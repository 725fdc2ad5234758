"""Findings in words, for both the page and the terminal."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from nirboard.report.standings import Standings
from nirboard.stats import Board, Metrics
from nirboard.stats.board import ALL
from nirboard.stats.findings import Bargain, Generation, Movement
from nirboard.words import few, format_value, in_a_sentence, percent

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
    idle = few(list(dict.fromkeys(flag.model for flag in board.gaming)), 2)
    found = {
        "Success is not measurable": [success.why_no_data]
        if success and not success.has_data
        else [],
        f"{idle} may err less by doing less": [flag.note for flag in board.gaming],
        "Unrated sessions could change the order": [
            reading.note for reading in board.silence if reading.reversed
        ],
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


def describe_generation(step: Generation, board: Board) -> str:
    """Compare a model with its predecessor. If both are ranked, the board's own test speaks."""
    for pair in board.pairs:
        is_theirs = {pair.model, pair.other} == {step.model, step.predecessor}
        if is_theirs and (pair.metric, pair.slice) == (step.metric, ALL):
            side = "ahead of" if pair.model == step.model else "behind"
            side = side if pair.significant else "tied with"
            return f"{step.model} is {side} its predecessor {step.predecessor}."
    gain, low, high = (percent(x, signed=True) for x in (step.gain, step.low, step.high))
    caveat = " It is indirect: each is measured against the ranked models in its own period."
    return (
        f"{step.model} and its predecessor {step.predecessor} are not ranked together. Their NIRs "
        f"differ by {gain} (95% interval {low} to {high}).{caveat if step.indirect else ''}"
    )


def describe_bargain(bargain: Bargain, *, brief: bool = False) -> str:
    """Say whether any model is as good as the best and cheaper. `brief` cuts a long list short."""
    cost, low, high = (
        format_value(x, "usd") for x in (bargain.cost, bargain.cost_low, bargain.cost_high)
    )
    price = f"{cost} per success ({low} to {high})"
    within = f"within {bargain.margin * 100:g} points"
    listed = few(bargain.undecided, 2 if brief else len(bargain.undecided))
    doubt = f" Cheaper, but too close to call: {listed}." if listed else ""
    if bargain.model != bargain.best:
        return f"{bargain.model} is {within} of {bargain.best}, at {price}.{doubt}"
    opening = f"Nothing cheaper is {'shown to be ' if doubt else ''}as good as {bargain.model}"
    return f"{opening}, or {within} of it. It costs {price}.{doubt}"


def describe_picks(board: Board, metrics: Metrics) -> list[str]:
    """Name the best model for each scenario and on each score, where one is clear."""
    lines = []
    for pick in board.picks:
        if score := metrics.scores.get(pick.metric):
            lines.append(f"Best on {in_a_sentence(score.title)}: {pick.model}.")
        elif pick.slice.startswith("scenario="):
            lines.append(f"Best for {pick.slice.partition('=')[2]}: {pick.model}.")
    return lines


def describe_mix(mix: Mapping[str, float]) -> str:
    shares = sorted(mix.items(), key=lambda item: (item[0].partition("=")[0], -item[1]))
    listed = ", ".join(f"{share:.0%} {name.removeprefix('scenario=')}" for name, share in shares)
    return f"The values hold for this mix of tasks: {listed}."
