from nirboard.cli.console import out
from tests import logs
from tests.command import nirboard


def test_an_unranked_models_interval_leaves_the_names_room_in_80_columns(tmp_path, monkeypatch):
    monkeypatch.setattr(out, "_width", 80)
    sessions = [
        logs.session(f"{model}-{n}", model, success=n % every > 0, minute=n * 120 // size)
        for model, size, every in [("tamarack-70b", 120, 4), ("juniper", 120, 2), ("sorrel", 9, 3)]
        for n in range(size)
    ]
    file = logs.write(tmp_path / "log.jsonl", [event for one in sessions for event in one])

    printed = nirboard("preview", file, "--report", tmp_path / "page.html").out

    assert "1 (1-1)  tamarack-70b" in printed
    assert "sorrel: value, 95% interval " in printed
