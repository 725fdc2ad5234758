"""conf/signals.yaml: what each signal means, how it is found, and examples that run as tests."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from graphlib import TopologicalSorter
from pkgutil import resolve_name
from typing import Any, Literal, Self

from pydantic import Field, JsonValue, PositiveInt, PrivateAttr, ValidationError, model_validator

from nirboard.config import Section, Share
from nirboard.signals.detector import Detector
from nirboard.signals.language.turn import Language, TurnReader
from nirboard.signals.language.weights import Weights, read_weights
from nirboard.signals.patterns import Pattern
from nirboard.signals.scenario import ScenarioReader, Scenarios
from nirboard.signals.tasks.boundaries import Splitting

#: Raise this with any change to shared code that can move a score: the counting of a session,
#: the pairing of calls, or the reading of turns and results. Lakes are then scored afresh.
COUNTING_VERSION = 3


class Rule(Section, frozen=True):
    patterns: tuple[str, ...] = Field(min_length=1)
    score: Share
    cause: str | None = None
    unless: tuple[str, ...] = ()
    despite: tuple[Literal["question", "condition", "negation"], ...] = ()
    after: tuple[str, ...] = ()
    not_after: tuple[str, ...] = ()


class Example(Section, frozen=True):
    """A person's turn after a `reply`, a `command` or `tool` and its output, or a stop."""

    before: tuple["str | Example", ...] = ()
    text: str = ""
    reply: str | None = None
    command: str | None = None
    tool: str | None = None
    arguments: dict[str, JsonValue] | None = None
    exit_code: int | None = None
    is_error: bool | None = None
    interrupt: bool = False
    cause: str | None = None


class Examples(Section, frozen=True):
    fires: tuple[str | Example, ...] = ()
    silent: tuple[str | Example, ...] = ()


class SignalSpec(Section, frozen=True):
    definition: str
    detector: str
    version: PositiveInt
    threshold: Share | None = None  # the probability from which a classified signal fires
    terms: dict[str, str] = Field(default_factory=dict)  # for the rules of `hazard`
    rules: dict[str, Rule] = Field(default_factory=dict)
    options: dict[str, JsonValue] = Field(default_factory=dict)
    examples: Examples = Examples()

    def ranked_rules(self) -> dict[str, Rule]:
        """Surest first, then by name, so that their order in the file cannot change a score."""
        return dict(sorted(self.rules.items(), key=lambda item: (-item[1].score, item[0])))


class Limits(Section, frozen=True):
    open_calls: PositiveInt
    attributes: PositiveInt


class Specification(Section, frozen=True):
    """conf/signals.yaml"""

    limits: Limits
    language: Language
    scenarios: Scenarios
    tasks: Splitting
    signals: dict[str, SignalSpec]

    # The weights file's content, which so travels to executors that have no such file.
    _weights: bytes = PrivateAttr(b"")

    def weights(self) -> Weights:
        return _unpacked(self._weights)

    def with_weights(self, weights: Weights) -> Self:
        """A copy that classifies with `weights`, whatever `language.classifier` names."""
        copy = self.model_copy()
        copy._weights = weights.to_bytes()
        return copy

    def digest(self) -> str:
        """A fingerprint of all that can change a score, which definitions and examples cannot."""
        inert: dict[str, Any] = {
            "language": {"classifier"},
            "signals": {"__all__": {"definition", "examples"}},
        }
        rules = self.model_dump(mode="json", exclude=inert)
        scored = [COUNTING_VERSION, self.weights().digest(), rules]
        return hashlib.sha256(json.dumps(scored, sort_keys=True).encode()).hexdigest()[:16]

    def detectors(self) -> dict[str, Detector]:
        """In the order that they run: each after those that it builds on."""
        built = {}
        for name in sorted(self.signals):
            with _blaming(f"signals.{name}"):
                built[name] = self.detector(name)
        needs = {name: getattr(detector, "builds_on", ()) for name, detector in built.items()}
        order = TopologicalSorter(needs).static_order()
        return {name: built[name] for name in order if name in built}

    def detector(self, name: str) -> Detector:
        """Imports and builds the detector of one signal."""
        signal = self.signals[name]
        try:
            build = resolve_name(signal.detector)
        except (ImportError, AttributeError, ValueError) as error:
            raise ValueError(
                f"cannot import {signal.detector} ({error}); use package.module:Class"
            ) from None
        try:
            detector = build(signal, self.language)
        except TypeError as error:
            raise ValueError(f"{signal.detector}(signal, language) failed: {error}") from None
        if not isinstance(detector, Detector):
            raise ValueError(f"{signal.detector} needs `kinds` and `detect(moment)`")
        return detector

    @model_validator(mode="after")
    def _compiles(self) -> Self:
        """Finds on the driver what would otherwise fail on every executor."""
        with _blaming("language.classifier"):
            self._weights = self._weights or read_weights(self.language.classifier)
            self.weights()
        with _blaming("language"):
            TurnReader(self.language)
        with _blaming("scenarios"):
            ScenarioReader(self.scenarios)
        for name, signal in self.signals.items():
            for rule_name, rule in signal.rules.items():
                with _blaming(f"signals.{name}.rules.{rule_name}"):
                    self._check(rule, signal)
        self.detectors()
        return self

    def _check(self, rule: Rule, signal: SignalSpec) -> None:
        Pattern((*rule.patterns, *rule.unless), self.language.terms | signal.terms)
        if unknown := {*rule.after, *rule.not_after} - self.language.replies.keys():
            raise ValueError(f"{', '.join(sorted(unknown))} is not in language.replies")


@lru_cache(2)
def _unpacked(weights: bytes) -> Weights:
    return Weights.from_bytes(weights)


@contextmanager
def _blaming(key: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, p['loc']))}: {p['msg']}" for p in error.errors())
        raise ValueError(f"{key}.options: {'; '.join(problems)}") from None
    except ValueError as error:
        raise ValueError(f"{key}: {error}") from None
