import pickle
from dataclasses import replace

import numpy as np
import pytest

from nirboard.errors import ConfigError
from nirboard.signals import Scorer
from nirboard.signals.examples import signals_of
from nirboard.signals.language import training, weights
from nirboard.signals.language.weights import LABELS, Weights, read_weights
from nirboard.signals.specification import Example

SLANG = [
    training.TurnExample(f"{word} {thing}", "", frozenset(labels))
    for word, labels in (("zonked", ["complaint"]), ("please list", []))
    for thing in ("the header", "the totals", "the menu", "the report")
] * 3


@pytest.fixture(scope="module")
def trained(spec):
    return training.train(SLANG, spec)


def test_probabilities_are_of_the_four_labels_and_of_any_objection(scorer):
    chances = scorer.probabilities("That fixed it", "I changed the port.")
    assert tuple(chances) == (*LABELS, "objection")
    assert chances["confirmation"] > 0.5 > chances["complaint"]


def test_a_signals_score_is_its_probability(scorer):
    signal = signals_of(scorer, Example(text="Same error"))["complaint"]
    assert signal.score == scorer.probabilities("Same error", "")["complaint"]


def test_pasted_output_alone_says_nothing(scorer):
    assert set(scorer.probabilities("```\nstill broken\n```", "").values()) == {0}


@pytest.mark.parametrize(
    "text",
    [
        "Das geht nicht",
        "sigue sin funcionar",
        "не работает",
        "まだ動きません",
        "안 돼요",
    ],
)
def test_another_language_is_unsupported(scorer, text):
    assert scorer.probabilities(text, "") is None


@pytest.mark.parametrize("text", ["y", "👍", "add a café", "更新 README", "rebase"])
def test_short_and_mixed_turns_are_supported(scorer, text):
    assert scorer.probabilities(text, "") is not None


def test_training_learns_a_teams_words(spec, trained):
    scorer = Scorer(spec.with_weights(trained))
    signal = signals_of(scorer, Example(text="zonked the footer"))["complaint"]
    assert signal.rule == "classifier"
    assert signals_of(scorer, Example(text="please list the footer")) == {}


def test_training_is_deterministic(spec, trained):
    assert training.train(SLANG, spec).digest() == trained.digest()


def test_training_needs_a_turn_that_it_can_read(spec):
    with pytest.raises(ValueError, match="no English or Chinese turn"):
        training.train([training.TurnExample("не работает", "", frozenset())], spec)


def test_a_teams_weights_travel_without_their_file(spec, changed, trained, tmp_path):
    trained.save(file := tmp_path / "ours.npz")
    own = changed(f"language: {{classifier: '{file}'}}")
    file.unlink()
    arrived = pickle.loads(pickle.dumps(own))
    assert arrived.digest() == spec.with_weights(trained).digest() != spec.digest()
    assert Scorer(arrived).probabilities("zonked the menu", "")["complaint"] > 0.5


@pytest.mark.parametrize("content", [None, b"", b"words", pickle.dumps({}), b"PK\x03\x04torn"])
def test_a_bad_weights_file_is_named(changed, tmp_path, content):
    file = tmp_path / "ours.npz"
    if content is not None:
        file.write_bytes(content)
    with pytest.raises(ConfigError, match=r"language\.classifier"):
        changed(f"language: {{classifier: '{file}'}}")


def test_weights_of_other_features_are_refused(monkeypatch):
    monkeypatch.setattr(weights, "FEATURES_VERSION", 0)
    with pytest.raises(ValueError, match="train them again"):
        Weights.from_bytes(read_weights(None))


def test_the_shipped_weights_are_small_and_finite(spec):
    assert len(read_weights(None)) < 2_000_000
    assert np.isfinite(spec.weights().slopes).all()


def test_a_rule_added_since_training_decides_alone(changed):
    spec = changed("signals: {praise: {rules: {slang: {score: 0.8, patterns: [zorp]}}}}")
    signal = signals_of(Scorer(spec), Example(text="zorp"))["praise"]
    assert (signal.rule, signal.score) == ("slang", 0.8)


def test_the_shipped_examples_hold_no_test_turn(request):
    sheet = request.config.rootpath / "training" / "tests" / "hard_turns.yaml"
    hard = {(e.text, e.labels) for e in training.read_examples(sheet.read_text("utf-8"))}
    shipped = training.shipped_examples()
    assert {label for example in shipped for label in example.labels} == set(LABELS)
    assert hard & {(example.text, example.labels) for example in shipped} == set()


@pytest.mark.parametrize("text", ["The legend covers the bars", "Not that file, the other one"])
def test_the_objection_score_is_that_of_the_likelier_label(scorer, text):
    chances = scorer.probabilities(text, "")
    assert chances["objection"] == max(chances["complaint"], chances["correction"]) > 0.1


def test_weights_with_no_objection_head_still_decide(spec, changed, trained, tmp_path):
    five = replace(trained, slopes=trained.slopes[:, :5], intercepts=trained.intercepts[:5])
    five.save(file := tmp_path / "released.npz")
    own = changed(f"language: {{classifier: '{file}'}}")
    chances = Scorer(own).probabilities("zonked the menu", "")
    assert own.weights().digest() == five.digest()
    assert chances["objection"] == chances["complaint"] > 0.5


def test_a_turn_labelled_for_objections_alone_teaches_no_other_head(spec):
    cheers = [training.TurnExample(f"zorp {n}", "", frozenset(["praise"])) for n in "abcd"]
    unasked = training.TurnExample("zorp", "", frozenset(), weight=50, objections_only=True)
    scorer = Scorer(spec.with_weights(training.train([*SLANG, *cheers, unasked], spec)))
    assert scorer.probabilities("zorp", "")["praise"] > 0.5


@pytest.mark.parametrize(
    "opening",
    [
        "[Image #1] ",
        "@src/pages/cart.tsx ",
        "src/pages/cart.tsx:40 ",
        "[cart.tsx](src/pages/cart.tsx) ",
        "'/tmp/Screen Shot 1.png' ",
        "https://example.com/pull/4 ",
    ],
)
def test_a_reference_does_not_hide_the_words_after_it(scorer, opening):
    words = "no, the totals go on the left"
    assert scorer.turns.read(opening + words, "").text == scorer.turns.read(words, "").text


def test_a_compilers_line_is_still_a_paste(scorer):
    assert not scorer.turns.read("src/cart.ts:40:2 - error TS2304: wrong name", "").has_words


def test_an_apology_moves_no_score(scorer):
    plain, sorry = "I changed the port.", "You're right, I apologise. I changed the port."
    for text in ("ok", "try the other one", "it shows a blank page"):
        assert scorer.probabilities(text, sorry) == scorer.probabilities(text, plain)


def test_plain_requests_and_commits_are_far_from_objections(scorer):
    requests = [
        f"{opening} {verb} the {thing}"
        for opening in ("Please", "Can you", "We need to", "Next,")
        for verb in ("rename", "simplify", "test", "move", "remove")
        for thing in ("basket view", "mail job, keeping its name", "login form before Friday")
    ]
    for text in [*requests, "commit", "/commit", "commit and push", "Commit, then push please"]:
        assert scorer.probabilities(text, "I have made the change.")["objection"] < 0.35, text
