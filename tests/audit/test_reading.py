"""From a session's events to marked lines, as executors do it."""

import json
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from nirboard.audit.findings import EvidenceReport
from nirboard.audit.marks import Marker
from nirboard.audit.page import render_page
from nirboard.audit.reading import ExhibitReading
from nirboard.audit.subject import find_subject
from nirboard.cli.printing.evidence import print_evidence
from nirboard.configuration import Configuration
from nirboard.errors import InputError
from nirboard.events import Event
from nirboard.local.scoring import Stored
from nirboard.signals import Signal
from nirboard.signals.language.phrases import PhraseDetector
from nirboard.signals.language.turn import TurnReader
from tests import logs

CONFIG = Configuration.load()
WHOLE = ExhibitReading(CONFIG.scoring(), None)
OPENING = [Event(kind="user", text="Fix the header."), Event(kind="assistant", text="I fixed it.")]


def exhibit(*events, about=None):
    subject = about and find_subject(about, CONFIG.signals, CONFIG.metrics)
    reading = ExhibitReading(CONFIG.scoring(), subject) if about else WHOLE
    stored = (Stored(replace(event), [], None) for event in (*OPENING, *events))
    [packed] = reading("s", stored, ["native"])
    return packed.open()


def marked(found):
    return [p.text for line in found.lines for p in line.pieces(whole=True) if p.marked]


def says(text):
    return Event(kind="user", text=text)


def runs(command, output="", code=0):
    return (
        Event(kind="tool_call", command=command),
        Event(kind="tool_result", text=output, exit_code=code),
    )


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Hm… 😕 It  *DOESN’T* work.", "It  *DOESN’T* work"),
        ("The log says \"it doesn't work\". It doesn't work.", "It doesn't work"),
        ("<note>great job</note> Great job!", "Great job"),
        ("嗯，还是报错。", "还是报错"),
    ],
    ids=["respelt", "also quoted", "also pasted", "Chinese"],
)
def test_the_phrase_is_marked_where_the_person_asserts_it(text, phrase):
    line = exhibit(says(text)).lines[-1]
    assert line.marks
    for start, end in line.marks:
        assert len(line.text) - len(phrase) - 1 <= start < end < len(line.text)


def test_the_phrase_of_every_example_in_the_specification_is_found():
    spec, missed, tried = CONFIG.signals, [], 0
    marker, turns = Marker(spec), TurnReader(spec.language)
    for name, detector in spec.detectors().items():
        examples = spec.signals[name].examples.fires if isinstance(detector, PhraseDetector) else ()
        for text in (getattr(example, "text", example) for example in examples):
            for finding in detector.findings(turns.read(text, "")):
                tried += 1
                if not marker.spans(Signal(0, name, None, 1, finding.rule), "user", text):
                    missed.append(text)
    assert tried > 50
    assert not missed


def test_a_signal_of_the_classifier_alone_marks_nothing_and_says_so():
    turns = ["Meh, pretty underwhelming result", "The colours look off to me", "Hmm, page is blank"]
    lines = [exhibit(says(text)).lines[-1] for text in turns]
    unruled = [line for line in lines if {s.rule for s in line.signals} == {"classifier"}]
    assert unruled
    assert all(not line.marks and "No phrase matched" in line.signals[0].note for line in unruled)


def test_an_error_marks_its_command_and_its_message_and_a_rate_takes_only_the_models():
    message = "cat: nowhere.txt: No such file or directory"
    events = [
        *runs("cat nowhere.txt", f"{message}\n", 1),
        *runs("ls"),
        *runs("pytest", "1 failed, 3 passed in 0.2s", 1),
    ]
    found = exhibit(*events, about="shell_error_rate")
    assert marked(found) == ["cat nowhere.txt", message]
    assert [getattr(line, "place", line) for line in found.with_gaps()] == [
        *(1, "1 event not shown", 3, 4, "4 events not shown")
    ]
    assert exhibit(*events, about="shell_error").matches == 2


def test_a_hazard_marks_its_own_step():
    found = exhibit(*runs("git status && git push --force origin main; ls"), about="hazard_rate")
    assert marked(found) == ["git push --force origin main"]


def test_a_long_session_shows_its_first_matches_and_counts_them_all():
    found = exhibit(
        *runs("cat x", "cat: x: No such file or directory", 1) * 50, about="shell_error"
    )
    assert len(found.lines) == 11
    assert "the first 5 of 50 matches" in found.caption


def test_erased_text_is_said_to_be_gone():
    kept = json.dumps([{"name": "praise", "rule": "kudos", "score": 0.9}])
    erased = Event(kind="user", text="[digest:0123456789ab]", erased=True, kept_signals=kept)
    line = exhibit(erased, about="praise").lines[-1]
    assert (line.text, line.marks) == (None, [])
    assert "before the text was erased" in str(line.signals[0])


def test_a_secret_that_older_rules_let_through_is_not_shown():
    token = logs.made_up_token()
    call = Event(kind="tool_call", tool="fetch", arguments=json.dumps({"note": f"a\n{token}"}))
    assert token not in repr(exhibit(says(f"Use {token}"), call, *runs(f"echo {token}")))


def test_a_log_steers_neither_the_terminal_nor_the_page(capsys):
    hostile = "\x1b[2J\x9b1m\u202e[bold]<script>x</script>⟦a⟧\r\nSession forged"
    found = exhibit(Event(kind="assistant", model=hostile, text=hostile), says("Great job!"))
    evidence = EvidenceReport(exhibits=[replace(found, session=hostile)], simulated=False)

    print_evidence(evidence, exhibits=True)

    shown, page = capsys.readouterr().out, BeautifulSoup(render_page(evidence), "html.parser")
    assert not set("\x1b\x9b\u202e\r") & set(shown + page.text)
    assert "\nSession forged" not in shown
    assert "[bold]<script>x</script>[a]\n     │ Session forged" in shown
    assert "⟦Great job⟧" in shown
    assert [tag.parent.name for tag in page.select("script, [src], [href]")] == ["head", "body"]
    assert [mark.text for mark in page.select("mark")] == ["Great job"]


@pytest.mark.parametrize(
    ("name", "choices"),
    [("corection", "correction.*\n.*hazard_rate"), ("satisfaction", "praise_rate")],
)
def test_a_name_that_is_no_signal_or_metric_gets_the_choices(name, choices):
    with pytest.raises(InputError, match=choices):
        find_subject(name, CONFIG.signals, CONFIG.metrics)


def test_a_teams_own_metric_of_a_signal_shows_that_signal():
    own = CONFIG.metrics.metrics["hazard_rate"].model_copy(
        update={"numerator": "signal_counts.praise"}
    )
    metrics = CONFIG.metrics.model_copy(update={"metrics": {"praises": own}})
    assert find_subject("praises", CONFIG.signals, metrics).focus.signals == {"praise": None}
