"""Evidence in the terminal. Every line of a log stands behind a gutter, so it can forge nothing."""

from rich.text import Text

from nirboard.audit.findings import EvidenceReport, Exhibit, ExhibitLine, harmless
from nirboard.cli.console import out, plain, print_simulated
from nirboard.words import visible

_GUTTER = "     │ "

# Brackets mark a phrase where there is no colour, so a log's own are replaced.
_OPEN, _CLOSE = "⟦", "⟧"
_UNMARKED = str.maketrans({_OPEN: "[", _CLOSE: "]"})


def print_evidence(evidence: EvidenceReport, *, exhibits: bool) -> None:
    print_simulated(evidence.simulated)
    out.print()
    _say(f"Evidence: {evidence.title}", "bold")
    for sentence in evidence.sentences():
        _say(sentence)
    for exhibit in evidence.exhibits if exhibits else ():
        _print_exhibit(exhibit, whole=evidence.subject is None)


def _print_exhibit(exhibit: Exhibit, *, whole: bool) -> None:
    out.print()
    _say(f"Session {exhibit.session}", "bold")
    _say(exhibit.caption, "dim")
    for line in exhibit.with_gaps():
        if isinstance(line, str):
            _say(f"     ⋮ {line}", "dim")
            continue
        _say(f"{line.place:>4} {line.speaker}", "cyan")
        _print_text(line, whole=whole)
        for signal in line.signals:
            _say(f"     ↳ {signal}", "yellow")


def _print_text(line: ExhibitLine, *, whole: bool) -> None:
    if line.text is None:
        _say("       The text was erased.", "dim")
        return
    text = Text()
    for words, marked in line.pieces(whole=whole):
        safe = harmless(words).translate(_UNMARKED)
        text += plain(f"{_OPEN}{safe}{_CLOSE}", "bold reverse") if marked else plain(safe)
    text.rstrip()
    for row in text.wrap(out, max(out.width - len(_GUTTER), 20)) if text else ():
        out.print(Text.assemble((_GUTTER, "dim"), row), soft_wrap=True)


def _say(words: str, style: str = "") -> None:
    out.print(plain(visible(words), style), soft_wrap=True)
