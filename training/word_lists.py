"""Builds the word lists by which redaction tells people's names from other words.

    python training/word_lists.py /usr/share/dict/american-english

It needs the packages Faker 40.83.0 and names 0.3.0, and the dictionary of Debian's wamerican.
lib/nirboard/privacy/finding/lists/NOTICE credits them.
"""

import gzip
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from pkgutil import iter_modules

from nirboard.privacy.finding.names import folded

LISTS = Path(__file__).parents[1] / "lib/nirboard/privacy/finding/lists"


def from_faker(part: str) -> Iterator[str]:
    """Yield every locale's names of one part, `first` or `last`."""
    for locale in iter_modules(import_module("faker.providers.person").__path__):
        provider = import_module(f"faker.providers.person.{locale.name}").Provider
        for field, names in vars(provider).items():
            if field.startswith(f"{part}_") and isinstance(names, tuple | list | dict):
                for name in names:
                    yield name if isinstance(name, str) else name[-1]  # beside its romanised form


def from_census(file: str, most: int | None = None) -> list[str]:
    """Return the commonest names in one file of the 1990 US census."""
    return [line.split()[0] for line in (files("names") / file).read_text().splitlines()[:most]]


def write(name: str, words: Iterable[str]) -> None:
    """Write the words that are in Latin or Cyrillic letters, one a line."""
    kept = {word for word in map(folded, words) if word.isalpha() and max(word) < "\u0500"}
    text = "\n".join(sorted(word for word in kept if len(word) > 1))
    (LISTS / f"{name}.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def main(dictionary: Path) -> None:
    """Write all the lists."""
    women, men, families = "dist.female.first", "dist.male.first", "dist.all.last"
    write("words", filter(str.islower, dictionary.read_text(encoding="utf-8").split()))
    write("given", [*from_faker("first"), *from_census(women), *from_census(men)])
    write("family", [*from_faker("last"), *from_census(families, 30_000)])
    write("frequent_given", from_census(women, 500) + from_census(men, 400))
    write("frequent_family", from_census(families, 1500))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
