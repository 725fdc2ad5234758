"""The rules, compiled: one pass says which of them match, and only those are run."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Final, NamedTuple

import re2

from nirboard.errors import ConfigError
from nirboard.privacy.checks import CHECKS
from nirboard.privacy.marks import utf8
from nirboard.privacy.rules import RedactionRule, RedactionRules, compile_pattern, re2_options

#: How many bytes before a find `keep_after` sees.
_LOOK_BEHIND: Final = 64
#: A spared find may hide the start of a real one. Only its last bytes are searched again, so
#: that time stays linear.
_SEARCH_AGAIN: Final = 64
_SHORT: Final = 128
_RULES_PER_GATE: Final = 25


class Find(NamedTuple):
    start: int
    end: int
    kind: str


class _Matcher:
    """One rule. RE2 has no look-around, so what surrounds a `secret` group stands in for it."""

    def __init__(self, rule: RedactionRule, rules: RedactionRules) -> None:
        self.pattern = rules.expand(rule.pattern)
        self._kind = rule.kind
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
                if not self._spares(data, start, end):
                    yield Find(start, end, self._kind)
                elif start > match.start():
                    resume = max(start, end - _SEARCH_AGAIN)
            position = max(resume, match.start() + 1)

    def _spares(self, data: bytes, start: int, end: int) -> bool:
        value = data[start:end]
        if self._check and not self._check(value.decode(errors="replace")):
            return True
        if self._keep and self._keep.search(value):
            return True
        before = max(0, start - _LOOK_BEHIND)
        return bool(self._keep_after and self._keep_after.search(data[before:start]))


class _Gate:
    """Several rules behind one RE2 Set, which says in one pass which of them match."""

    def __init__(self, matchers: list[_Matcher]) -> None:
        self._matchers = matchers
        self._set = re2.Set.SearchSet(re2_options())
        try:
            for matcher in matchers:
                self._set.Add(utf8(matcher.pattern))
            # A Set reports running out of memory as no match, so this one matches every text.
            self._set.Add(b"^")
            self._set.Compile()
        except re2.error:
            raise ConfigError("redaction.yaml: the rules and terms are too large for RE2") from None

    def finds(self, data: bytes) -> list[Find]:
        hits = self._set.Match(data)
        if hits is None:
            hits = range(len(self._matchers) + 1)
        elif len(hits) == 1:
            return []
        return [find for hit in sorted(hits)[:-1] for find in self._matchers[hit].finds(data)]


class Scanner:
    """Finds what the rules would remove. It cannot be pickled: get it from `scanner_for`.

    RE2 builds a gate's states as it meets them, and they multiply with the rules. A long text
    is read faster by a few small gates, and a short one, where the call is the cost, by one.
    """

    def __init__(self, rules: RedactionRules) -> None:
        own_terms = [_term_rule(rules.terms)] if rules.terms else []
        matchers = [_Matcher(rule, rules) for rule in (*rules.rules.values(), *own_terms)]
        self._one_gate = _Gate(matchers)
        self._small_gates = [
            _Gate(matchers[first : first + _RULES_PER_GATE])
            for first in range(0, len(matchers), _RULES_PER_GATE)
        ]

    def finds(self, data: bytes) -> list[Find]:
        """In the order of the rules. Finds may overlap."""
        if len(data) <= _SHORT:
            return self._one_gate.finds(data)
        return [find for gate in self._small_gates for find in gate.finds(data)]


def scanner_for(rules: RedactionRules) -> Scanner:
    """Built once per process: a gate gets faster as it learns the text that it meets."""
    return _cached_scanner(rules.model_dump_json())


@lru_cache(maxsize=8)
def _cached_scanner(rules: str) -> Scanner:
    return Scanner(RedactionRules.model_validate_json(rules))


def _compile_within(frame: str, pattern: str | None, rules: RedactionRules) -> Any:
    return compile_pattern(frame.format(rules.expand(pattern))) if pattern else None


def _term_rule(terms: tuple[str, ...]) -> RedactionRule:
    longest_first = sorted(terms, key=len, reverse=True)
    spellings = (r"\s+".join(map(re2.escape, term.split())) for term in longest_first)
    return RedactionRule(kind="term", pattern=f"(?i){'|'.join(spellings)}")
