"""conf/redaction.yaml: the rules, checked when they are loaded."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Final, Literal, Self

import re2
from pydantic import AfterValidator, Field, StringConstraints, model_validator

from nirboard.config import Section
from nirboard.privacy.finding.checks import CHECKS
from nirboard.privacy.marks import KIND, utf8

#: RE2 keeps the states it has met within this budget. The default is too small for the gate.
_MAX_MEMORY: Final = 128 << 20
_FRAGMENT = re.compile(r"\{\{(\w+)\}\}")


def _kind(name: str) -> str:
    if not re.fullmatch(KIND, name):
        raise ValueError("use up to 24 lower-case letters, digits and underscores")
    return name


def _check(name: str) -> str:
    if name not in CHECKS:
        raise ValueError(f"no such check; use one of {', '.join(CHECKS)}")
    return name


#: What to look for within a rule's match, where a pattern alone cannot say.
Part = Literal[
    "full_names",
    "introduced_name",
    "likely_name",
    "secret_cells",
    "secrets_in_rows",
    "personal_cells",
]


class RedactionRule(Section, frozen=True):
    kind: Annotated[str, AfterValidator(_kind)]
    pattern: str
    keep: str | None = None
    keep_after: str | None = None
    check: Annotated[str, AfterValidator(_check)] | None = None
    only: Part | None = None
    reveals: bool = False


class Names(Section, frozen=True):
    secret: str
    person: str
    personal_id: str
    random_id: str
    generic_account: str
    field: str
    secret_field: str
    typed: str
    fetch: str
    keep: str


class ExcerptRules(Section, frozen=True):
    head: Annotated[int, Field(ge=100)]
    tail: Annotated[int, Field(ge=100)]
    result_lines: dict[str, str]
    read_tools: tuple[str, ...]
    command_fields: tuple[str, ...]
    edit_fields: tuple[str, ...]
    patch_fields: tuple[str, ...]
    content_fields: tuple[str, ...]
    path_fields: tuple[str, ...]


class RedactionRules(Section, frozen=True):
    """conf/redaction.yaml"""

    terms: tuple[Annotated[str, StringConstraints(strip_whitespace=True, min_length=2)], ...]
    excerpts: ExcerptRules
    names: Names
    fragments: dict[str, str]
    rules: dict[str, RedactionRule]

    def expand(self, pattern: str, within: tuple[str, ...] = ()) -> str:
        """The pattern as RE2 reads it: its lines joined, and each {{fragment}} filled in."""

        def fill(reference: re.Match[str]) -> str:
            name = reference[1]
            if name not in self.fragments:
                raise ValueError(f"there is no fragment named {name}")
            if name in within:
                raise ValueError(f"the fragment {name} includes itself")
            return f"(?:{self.expand(self.fragments[name], (*within, name))})"

        if "\n" in pattern:
            pattern = "".join(line.strip() for line in pattern.split("\n"))
        return _FRAGMENT.sub(fill, pattern)

    @model_validator(mode="after")
    def _patterns_are_usable(self) -> Self:
        if problems := list(self._problems()):
            raise ValueError("; ".join(problems))
        return self

    def _problems(self) -> Iterator[str]:
        for where, pattern, is_exception in self._patterns():
            try:
                regex = compile_pattern(self.expand(pattern))
            except ValueError as error:
                yield f"{where}: {error}"
            else:
                if not is_exception and _matches_nothing_at_all(regex):
                    yield f"{where}: it matches the empty string; require at least one character"

    def _patterns(self) -> Iterator[tuple[str, str, bool]]:
        for field, pattern in self.names:
            yield f"names.{field}", pattern, field == "keep"
        for name, pattern in self.excerpts.result_lines.items():
            yield f"excerpts.result_lines.{name}", pattern, False
        for name, rule in self.rules.items():
            for field in ("pattern", "keep", "keep_after"):
                if (pattern := getattr(rule, field)) is not None:
                    yield f"rules.{name}.{field}", pattern, field != "pattern"


def re2_options() -> Any:
    options = re2.Options()
    options.max_mem = _MAX_MEMORY
    options.log_errors = False
    return options


def compile_pattern(pattern: str) -> Any:
    """An RE2 pattern over UTF-8 bytes."""
    try:
        return re2.compile(utf8(pattern), re2_options())
    except re2.error as error:
        # After the colon RE2 quotes the pattern, which may spell out a confidential name.
        reason = error.args[0].decode(errors="replace").partition(":")[0]
        raise ValueError(f"RE2 refuses it ({reason})") from None


def _matches_nothing_at_all(regex: Any) -> bool:
    """The second probe catches assertions such as \\b, which need a neighbour to match."""
    return any(not match.group() for probe in (b"", b"a 1") for match in regex.finditer(probe))
