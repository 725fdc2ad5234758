"""Measures how many names in prose redaction removes, and how often it takes a harmless word.

python benchmarks/redaction.py ../shared/feedback/more_turns.jsonl

It prints each turn's finds, for a reader to say which were harmless.
"""

import json
import sys
from itertools import product
from pathlib import Path

from nirboard.config import ConfigFiles
from nirboard.privacy import RedactionRules, Redactor
from nirboard.privacy.finding.scanner import scanner_for

# Written by a model, without a look at the word lists. § stands for the name.
NAMES = """
Sarah Whitfield, James O'Connor, Priya Raghunathan, Wei Zhang, Mohammed Al-Farsi, Chidi Okafor,
Anneliese Vogt, Jean-Luc Moreau, Sofía Hernández, Kenji Watanabe, Olga Petrova, Tomasz Wiśniewski,
Nguyen Van Minh, Fatima Zahra Benali, Lars Eriksson, Aisha Bello, Daniel Kim, Grace Park,
Will Turner, Rose Hill, Hunter Banks, Siobhán McAllister, Pieter van der Berg, João Pereira,
Giulia De Luca, Mehmet Yılmaz, Arjun Venkataraman, Thandiwe Ndlovu, Kwame Boateng, Min-jun Choi,
Xiaoling Huang, Noa Friedman, Dimitris Papadopoulos, Leilani Kahale, Robert J. Feldman,
Mary Ann Kowalski, DeShawn Jackson, Tariq Mahmood, Eszter Horváth, Oluwaseun Adebayo, Bao Tran,
Yuki Sato, Ines Carvalho, Hamid Rezaei, Sinead Gallagher, Tevita Fifita, Ravi Subramanian,
Mark Brown, Emily Stone, Иван Смирнов
"""
SENTENCES = (
    "§ says the export is broken again.",
    "Can you draft a reply for § about the late invoice?",
    "The booking under § needs to move to Friday.",
    "I paired with § yesterday and we could not reproduce it.",
    "Add a reviewer (§) and open the pull request.",
    "Why was §'s account locked?",
    "Please refund the order.\n\nKind regards,\n§",
    "Hi, this is § from the Leeds office.",
)


def share_of_names_removed(redactor: Redactor) -> float:
    """Return the share of written sentences that keep no word of their name."""
    names = [name.strip() for name in NAMES.split(",")]
    removed = [
        not any(word in redactor.redact(sentence.replace("§", name)) for word in _words(name))
        for name, sentence in product(names, SENTENCES)
    ]
    return sum(removed) / len(removed)


def _words(name: str) -> list[str]:
    return [word for word in name.split() if len(word) > 2 and not word.islower()]


def main(turns: Path) -> None:
    """Print the share of names removed, and what each changed turn lost."""
    rules = ConfigFiles().load(RedactionRules, "redaction.yaml")
    print(f"names removed: {share_of_names_removed(Redactor(rules)):.1%}")  # noqa: T201
    texts = [json.loads(line)["text"].encode() for line in turns.read_bytes().splitlines()]
    for number, text in enumerate(texts, 1):
        finds = scanner_for(rules).finds(text)
        if lost := {(find.kind, text[find.start : find.end].decode()) for find in finds}:
            print(f"turn {number} of {len(texts)}: {sorted(lost)}")  # noqa: T201


if __name__ == "__main__":
    main(Path(sys.argv[1]))
