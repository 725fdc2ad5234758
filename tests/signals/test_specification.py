import pickle
import re
from pathlib import Path

import pytest

from nirboard.errors import ConfigError
from nirboard.signals import Scorer, specification
from nirboard.signals.examples import broken_examples, signals_of
from nirboard.signals.specification import Example

MANUAL = Path(__file__).resolve().parents[2] / "docs/reference/signals.md"


def listing(language, title):
    """The code block of the manual whose first line is a comment with this title."""
    pattern = rf"```{language}\n(# {re.escape(title)}\n.*?)```"
    return re.search(pattern, MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]


def test_every_example_holds(spec):
    assert list(broken_examples(spec)) == []


def test_every_signal_has_examples_both_ways(spec):
    assert all(s.examples.fires and s.examples.silent for s in spec.signals.values())


def test_broken_examples_are_reported(changed):
    spec = changed(
        "signals: {confirmation: {examples: "
        "{fires: [Hello, {text: Go ahead, cause: result}], silent: [It works]}}}"
    )
    assert [b.example.text for b in broken_examples(spec)] == ["Hello", "Go ahead", "It works"]


def test_it_survives_the_trip_to_an_executor(spec):
    assert pickle.loads(pickle.dumps(spec)).digest() == spec.digest()


def test_prose_and_examples_leave_the_digest_alone(spec, changed):
    reworded = changed("signals: {praise: {definition: Kind words., examples: {fires: [Bravo]}}}")
    assert reworded.digest() == spec.digest()


@pytest.mark.parametrize(
    "change",
    [
        "signals: {praise: {version: 99}}",
        "signals: {praise: null}",
        "signals: {praise: {rules: {exclaims: {score: 0.1}}}}",
        "signals: {shell_error: {options: {closing_lines: 2}}}",
        "language: {terms: {superb: ace}}",
        "signals: {praise: {threshold: 0.9}}",
        "scenarios: {otherwise: work}",
        "limits: {open_calls: 2}",
    ],
)
def test_whatever_can_move_a_score_changes_the_digest(spec, changed, change):
    assert changed(change).digest() != spec.digest()


def test_the_counting_is_in_the_digest(spec, monkeypatch):
    before = spec.digest()
    monkeypatch.setattr(specification, "COUNTING_VERSION", 0)
    assert spec.digest() != before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("{detector: 'acme.none:X'}", "signals.praise: cannot import acme.none:X"),
        ("{detector: 'json:Missing'}", "signals.praise: cannot import json:Missing"),
        ("{detector: json}", "signals.praise: json(signal, language) failed"),
        ("{detector: 'builtins:slice'}", "builtins:slice needs `kinds` and `detect(moment)`"),
        ("{rules: {x: {score: 1, patterns: [ok, '(?=a)']}}}", "praise.rules.x: `(?=a)` is not"),
        ("{rules: {x: {score: 1, patterns: ['a)(b']}}}", "praise.rules.x: `a)(b` is not"),
        ("{rules: {x: {score: 1, patterns: ['{nope}']}}}", "{nope} is not in language.terms"),
        ("{rules: {exclaims: {after: [song]}}}", "song is not in language.replies"),
        ("{options: {vito: []}}", "signals.praise.options: vito"),
    ],
)
def test_a_mistake_is_named(changed, change, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        changed(f"signals: {{praise: {change}}}")


def test_a_term_cannot_define_itself(changed):
    with pytest.raises(ConfigError, match="defined by itself"):
        changed("language: {terms: {filler: 'a{filler}'}}")


def test_the_manuals_change_of_rules(changed):
    spec = changed(listing("yaml", "signals.yaml, with one rule added and one removed"))
    assert list(broken_examples(spec)) == []
    assert "adoption" not in signals_of(Scorer(spec), Example(text="I'll use this version"))


def test_the_manuals_plug_in(changed, tmp_path, monkeypatch):
    (tmp_path / "acme_signals.py").write_text(listing("python", "acme_signals.py"))
    monkeypatch.syspath_prepend(tmp_path)
    spec = changed(listing("yaml", "signals.yaml, with a detector of your own"))
    signal = signals_of(Scorer(spec), Example(text="WHERE IS MY FILE"))["shouting"]
    assert (signal.rule, signal.score) == ("capitals", 0.6)
    assert list(broken_examples(spec)) == []
