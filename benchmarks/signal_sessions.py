"""Scores `success` against training/log_labels.jsonl, and the scenario against first messages.

python -m benchmarks.signal_sessions [--logs FOLDER]
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks.signal_accuracy import share
from nirboard.config import ConfigFiles
from nirboard.signals import Scorer, Specification
from training.corpus import labelled_sessions

OPENINGS = Path(__file__).parents[1] / "training" / "tests" / "first_messages.yaml"


def written_openings() -> Iterator[str]:
    reader = Scorer(ConfigFiles().load(Specification, "signals.yaml")).scenarios
    for scenario, messages in yaml.safe_load(OPENINGS.read_bytes()).items():
        found = Counter(map(reader.classify, messages.splitlines()))
        yield f"Written {scenario} openings: {share(found[scenario], found.total())} {dict(found)}"


def real_sessions(logs: Path) -> Iterator[str]:
    sessions = [(row["success"], session.counts) for row, session in labelled_sessions(logs)]
    called = [real for real, counts in sessions if counts.confirmed]
    yield f"Successes that are real: {share(sum(called), len(called))}"
    yield f"Real successes found: {share(sum(called), sum(real for real, _ in sessions))}"
    yield f"Verdicts: {dict(Counter(counts.verdict_source for _, counts in sessions))}"
    yield f"Scenarios: {dict(Counter(counts.scenario for _, counts in sessions))}"
    yield f"Signals: {dict(sum((Counter(c.signal_counts) for _, c in sessions), Counter()))}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--logs", type=Path)
    logs = parser.parse_args().logs
    lines = [*written_openings(), *(real_sessions(logs) if logs else ())]
    sys.stdout.writelines(f"{line}\n" for line in lines)


if __name__ == "__main__":
    main()
