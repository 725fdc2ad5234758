"""Trains the language classifier on the shipped examples, and on any labelled turns of yours.

    python -m training.train WEIGHTS.npz [--turns TURNS.jsonl]... [--corpus FOLDER]

The same inputs give the same weights. benchmarks/README.md lists those of the weights that ship.
"""

import argparse
import sys
from pathlib import Path

from nirboard.config import ConfigFiles
from nirboard.signals import Specification
from nirboard.signals.language.training import shipped_examples, train
from training.corpus import HELD_OUT, read_corpus, read_turns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path, help="the file to write")
    parser.add_argument("--turns", type=Path, action="append", default=[])
    parser.add_argument("--corpus", type=Path, help="holds the turns that the shipped weights need")
    parser.add_argument("--without", action="append", default=[], help="a `source` to leave out")
    parser.add_argument("--config", type=Path)
    arguments = parser.parse_args()

    turns = [turn for path in arguments.turns for turn in read_turns(path)]
    for part in read_corpus(arguments.corpus).values() if arguments.corpus else ():
        turns += [turn for turn in part if turn.owner not in HELD_OUT]
    own = [turn.example for turn in turns if turn.source not in arguments.without]
    examples = shipped_examples() + own
    weights = train(examples, ConfigFiles.at(arguments.config).load(Specification, "signals.yaml"))
    weights.save(arguments.weights)
    sys.stdout.write(f"{len(examples)} turns, {len(own)} of them yours: {weights.digest()}\n")


if __name__ == "__main__":
    main()
