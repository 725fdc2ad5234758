"""Scores the language signals against labelled turns, and times them. Prints aggregates only.

    python -m benchmarks.signal_accuracy TURNS [--only SOURCE]...

training/corpus.py describes the file. `--rival` scores `sigx` or VADER instead, if it is installed.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from scipy.stats import binomtest

from benchmarks.signal_rivals import RIVALS
from nirboard.config import ConfigFiles
from nirboard.signals import Scorer, Specification
from nirboard.signals import specification as written
from nirboard.signals.examples import signals_of
from nirboard.signals.language.training import TurnExample
from nirboard.signals.language.weights import LABELS
from training.corpus import read_turns

OBJECTION = "complaint or correction"
APPROVAL = "confirmation or praise"
SUCCESS = "confirmed result, with no objection"

Pair = tuple[set[str], set[str]]  # labelled, found
Detect = Callable[[str, str], set[str]]  # from a turn and the reply before it, to labels


def classes(names: set[str]) -> set[str]:
    found = names & set(LABELS)
    if found & {"confirmation", "praise"}:
        found.add(APPROVAL)
    if found & {"complaint", "correction"}:
        return found | {OBJECTION}
    return found | {SUCCESS} if "result" in names else found


def detect(scorer: Scorer, text: str, previous: str) -> set[str]:
    signals = signals_of(scorer, written.Example(text=text, reply=previous))
    return {*signals, *(signal.cause for signal in signals.values() if signal.cause)}


def compare(detector: Detect, examples: Sequence[TurnExample]) -> list[Pair]:
    return [
        (classes({*e.labels, e.cause or ""}), classes(detector(e.text, e.previous)))
        for e in examples
    ]


def counts(pairs: Sequence[Pair], name: str) -> tuple[int, int, int]:
    """Turns both labelled and found, turns labelled, and turns found."""
    return (
        sum(name in labelled & found for labelled, found in pairs),
        sum(name in labelled for labelled, _ in pairs),
        sum(name in found for _, found in pairs),
    )


def f1(both: int, labelled: int, found: int) -> float:
    return 2 * both / (labelled + found) if labelled + found else float("nan")


def share(part: int, whole: int) -> str:
    if not whole:
        return "no data"
    low, high = binomtest(part, whole).proportion_ci(method="wilson")
    return f"{part}/{whole} = {part / whole:.2f} ({low:.2f} to {high:.2f})"


def report(pairs: Sequence[Pair]) -> Iterator[str]:
    yield "| Signal | Precision | Recall | F1 |\n|---|---|---|---|"
    for name in (*LABELS, OBJECTION, APPROVAL, SUCCESS):
        both, labelled, found = counts(pairs, name)
        figures = share(both, found), share(both, labelled), f"{f1(both, labelled, found):.2f}"
        yield f"| {name} | {' | '.join(figures)} |"
    alarms = [bool(found) for labelled, found in pairs if not labelled]
    yield f"\nMacro-F1: {sum(f1(*counts(pairs, name)) for name in LABELS) / len(LABELS):.2f}"
    yield f"Neutral turns given a signal: {share(sum(alarms), len(alarms))}"


def speed(scorer: Scorer, examples: Sequence[TurnExample]) -> str:
    """Timed on a second pass: RE2 builds its automata on first use, which a long job pays once."""
    for _ in range(2):
        started = time.process_time()
        for example in examples:
            scorer.probabilities(example.text, example.previous)
    return f"{len(examples) / (time.process_time() - started):,.0f} turns per CPU second"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("turns", type=Path)
    parser.add_argument("--only", action="append", help="a `source` to score")
    parser.add_argument("--without", action="append", default=[], help="a `source` to leave out")
    parser.add_argument("--rival", choices=sorted(RIVALS))
    parser.add_argument("--config", type=Path)
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    turns = read_turns(arguments.turns)
    sources = set(arguments.only or (turn.source for turn in turns)) - set(arguments.without)
    if not (turns := [turn for turn in turns if turn.source in sources]):
        sys.exit(f"{arguments.turns} holds no such turns")
    examples = [turn.example for turn in turns]
    spec = ConfigFiles.at(arguments.config).load(Specification, "signals.yaml")
    if arguments.rival:
        lines = [*report(compare(RIVALS[arguments.rival](), examples))]
    else:
        scorer = Scorer(spec)
        lines = [*report(compare(partial(detect, scorer), examples)), speed(scorer, examples)]
    sys.stdout.writelines(f"{line}\n" for line in lines)


if __name__ == "__main__":
    main()
