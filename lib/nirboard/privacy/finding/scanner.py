"""The rules, compiled: a filter says which of them match, and only those are searched."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Final, NamedTuple

import re2

from nirboard.errors import ConfigError
from nirboard.privacy.finding import names, tables
from nirboard.privacy.finding.checks import CHECKS
from nirboard.privacy.marks import Span, utf8
from nirboard.privacy.rules import Part, RedactionRule, RedactionRules, compile_pattern, re2_options

#: How many bytes before a find `keep_after` sees.
_LOOK_BEHIND: Final = 64
#: A spared find may hide the start of a real one. Only its last bytes are searched again, so
#: that time stays linear.
_SEARCH_AGAIN: Final = 64
_HEADINGS_REMEMBERED: Final = 1024
#: One automaton for more rules would spend its time building states, which multiply.
_RULES_IN_A_PASS: Final = 6

#: Gives the numbers of the rules that match a text.
_Pass = Callable[[bytes], list[int]]
_PartFinder = Callable[[str], Iterator[Span]]
_NAME_FINDERS: Final[dict[Part, _PartFinder]] = {
    "full_names": names.full_names,
    "introduced_name": names.introduced_name,
    "likely_name": names.likely_name,
}


class Find(NamedTuple):
    start: int
    end: int
    kind: str
    reveals: bool = False  # it names a person, who may be named elsewhere in the event too


class _Matcher:
    """One rule. RE2 has no look-around, so what surrounds a `secret` group stands in for it."""

    def __init__(self, rule: RedactionRule, rules: RedactionRules) -> None:
        self.pattern = rules.expand(rule.pattern)
        self._kind, self._reveals = rule.kind, rule.reveals
        self._parts = _part_finder(rule.only, rules) if rule.only else None
        self._regex = compile_pattern(self.pattern)
        named = self._regex.groupindex.items()
        self._groups = [index for name, index in named if name.startswith(b"secret")] or [0]
        self._keep = _compile_within("^(?:{})$", rule.keep, rules)
        self._keep_after = _compile_within("(?:{})$", rule.keep_after, rules)
        self._check = CHECKS[rule.check] if rule.check else None

    def finds(self, data: bytes) -> Iterator[Find]:
        position = 0
        while position < len(data) and (match := self._regex.search(data, position)):
            resume = match.end()
            for start, end in map(match.span, self._groups):
                if start == end:
                    continue
                resume = end
                if self._parts:
                    parts = _in_bytes(self._parts, data[start:end], start)
                    yield from (self._find(*at) for at in parts if not self._spares(data, *at))
                elif not self._spares(data, start, end):
                    yield self._find(start, end)
                elif start > match.start():
                    resume = max(start, end - _SEARCH_AGAIN)
            position = max(resume, match.start() + 1)

    def _find(self, start: int, end: int) -> Find:
        return Find(start, end, self._kind, self._reveals)

    def _spares(self, data: bytes, start: int, end: int) -> bool:
        value = data[start:end]
        if self._check and not self._check(value.decode(errors="replace")):
            return True
        if self._keep and self._keep.search(value):
            return True
        before = max(0, start - _LOOK_BEHIND)
        return bool(self._keep_after and self._keep_after.search(data[before:start]))


class Scanner:
    """Finds what the rules would remove. It cannot be pickled: get it from `scanner_for`.

    RE2's filter looks for the rules' literal words in one pass, and tries only the rules that could
    match. It would try a rule that has no such word on every text, so those share passes instead.
    """

    def __init__(self, rules: RedactionRules) -> None:
        own_terms = [_term_rule(rules.terms)] if rules.terms else []
        self._matchers = [_Matcher(rule, rules) for rule in (*rules.rules.values(), *own_terms)]
        patterns = dict(enumerate(utf8(matcher.pattern) for matcher in self._matchers))
        try:
            everything = _filter_of(patterns.values())
            wordless = sorted(everything.Match(b"", potential=True) or ())
            starts = range(0, len(wordless), _RULES_IN_A_PASS)
            groups = [wordless[start : start + _RULES_IN_A_PASS] for start in starts]
            self._passes = [_one_pass({n: patterns.pop(n) for n in group}) for group in groups]
            if patterns:
                self._passes.append(_filtered(patterns))
        except re2.error:
            raise ConfigError("redaction.yaml: the rules and terms are too large for RE2") from None

    def finds(self, data: bytes) -> list[Find]:
        """In the order of the rules. Finds may overlap."""
        hits = [hit for matching in self._passes for hit in matching(data)]
        return [find for hit in sorted(hits) for find in self._matchers[hit].finds(data)]


def _filter_of(patterns: Iterable[bytes]) -> Any:
    together = re2.Filter()
    for pattern in patterns:
        together.Add(pattern, re2_options())
    together.Compile()
    return together


def _filtered(patterns: Mapping[int, bytes]) -> _Pass:
    rules, together = list(patterns), _filter_of(patterns.values())
    return lambda data: [rules[hit] for hit in together.Match(data) or ()]


def _one_pass(patterns: Mapping[int, bytes]) -> _Pass:
    """A set that fails says that nothing matched, so it must also find the end of the text."""
    rules, together = list(patterns), re2.Set.SearchSet(re2_options())
    for pattern in patterns.values():
        together.Add(pattern)
    end = together.Add(rb"\z")
    together.Compile()

    def matching(data: bytes) -> list[int]:
        hits = together.Match(data) or ()
        if end not in hits:
            return rules
        return [rules[hit] for hit in hits if hit != end] if len(hits) > 1 else []

    return matching


def scanner_for(rules: RedactionRules) -> Scanner:
    """Built once per process: RE2 gets faster as it learns the text that it meets."""
    return _cached_scanner(rules.model_dump_json())


@lru_cache(maxsize=8)
def _cached_scanner(rules: str) -> Scanner:
    return Scanner(RedactionRules.model_validate_json(rules))


def _part_finder(part: Part, rules: RedactionRules) -> _PartFinder:
    if part in _NAME_FINDERS:
        return _NAME_FINDERS[part]
    heading = rules.names.person if part == "personal_cells" else rules.names.secret
    search = compile_pattern(rules.expand(heading)).search
    is_wanted = lru_cache(_HEADINGS_REMEMBERED)(lambda name: bool(search(utf8(name))))
    find = tables.values_under if part == "secrets_in_rows" else tables.cells_under
    return lambda table: find(table, is_wanted)


def _in_bytes(finder: _PartFinder, data: bytes, offset: int) -> Iterator[Span]:
    """Run a finder over bytes that start at `offset`. It gives its spans in order."""
    text, done = data.decode(errors="surrogateescape"), 0
    for start, end in finder(text):
        first = offset + len(text[done:start].encode(errors="surrogateescape"))
        offset, done = first + len(text[start:end].encode(errors="surrogateescape")), end
        yield first, offset


def _compile_within(frame: str, pattern: str | None, rules: RedactionRules) -> Any:
    return compile_pattern(frame.format(rules.expand(pattern))) if pattern else None


def _term_rule(terms: tuple[str, ...]) -> RedactionRule:
    longest_first = sorted(terms, key=len, reverse=True)
    spellings = (r"\s+".join(map(re2.escape, term.split())) for term in longest_first)
    return RedactionRule(kind="term", pattern=f"(?i){'|'.join(spellings)}")
