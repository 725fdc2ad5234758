import json
from importlib.resources import files

import pytest

from nirboard.audit.page import check_page
from nirboard.privacy.pages import blind, follow_renames, pages_showing, register_page
from tests import logs
from tests.command import nirboard


def test_a_page_is_found_by_its_users_thread_after_the_home_has_moved(tmp_path):
    page = logs.write(tmp_path / "old/evidence/page.html", ["text"])
    register_page(page.parents[1], page, ["user:user-1@5"])
    home = (tmp_path / "old").rename(tmp_path / "new")
    assert pages_showing(home, ["user:user-1"]) == [home / "evidence/page.html"]
    assert pages_showing(home, ["user:user-2", "user:user-1@9"]) == []


@pytest.mark.parametrize("ending", ["", "\n"])
def test_a_torn_line_costs_no_other_page(tmp_path, ending):
    first, second = (logs.write(tmp_path / name, ["text"]) for name in ("1.html", "2.html"))
    register_page(tmp_path, first, ["s"])
    with (tmp_path / "pages.jsonl").open("a") as register:
        register.write('{"page": "3.html", "sessions": ["0a' + ending)
    assert pages_showing(tmp_path, ["s"]) == [first]
    register_page(tmp_path, second, ["s"])
    assert pages_showing(tmp_path, ["s"]) == [first, second]


def test_a_page_that_the_release_noted_straight_after_a_torn_line_is_found(tmp_path):
    page = logs.write(tmp_path / "page.html", ["text"])
    entry = json.dumps({"page": page.name, "sessions": [blind("s")]})
    logs.write(tmp_path / "pages.jsonl", ['{"page": "torn.ht' + entry])
    assert pages_showing(tmp_path, ["s"]) == [page]


def test_a_page_is_found_under_its_sessions_new_name(tmp_path):
    page = logs.write(tmp_path / "page.html", ["text"])
    register_page(tmp_path, page, ["old"])
    follow_renames(tmp_path, {"old": "new", "other": "another"})
    assert pages_showing(tmp_path, ["new"]) == [page]
    assert pages_showing(tmp_path, ["another"]) == []


def test_evidence_replaces_only_a_page_of_evidence(tmp_path):
    notes = logs.write(tmp_path / "notes.html", ["<title>Evidence: my own notes</title>"])
    refusal = nirboard("evidence", "s", "--html", notes, "--home", tmp_path / "home", expect=2)
    assert "name a new file" in refusal.err
    assert "my own notes" in notes.read_text()

    notes.write_text((files("nirboard.audit") / "templates/page.html").read_text())
    check_page(tmp_path / "home", notes)
