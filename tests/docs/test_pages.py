"""The pages' links resolve, and the generated page is current."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [
    *(ROOT / name for name in ("README.md", "CHANGELOG.md", "benchmarks/README.md")),
    *sorted(ROOT.glob("docs/**/*.md")),
]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """The ids that GitHub gives to a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link, as its file and its anchor."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield ((page.parent / path).resolve() if path else page), anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_anchors_resolve(page):
    broken = [
        (target, anchor)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    readme, *others = (page.resolve() for page in PAGES)
    assert set(others) - {target for target, _ in links(readme)} == set()


def test_pages_that_code_and_configuration_name_exist():
    files = [*ROOT.glob("lib/**/*.py"), *ROOT.glob("conf/*.yaml"), *ROOT.glob("benchmarks/*.py")]
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    named = set(re.findall(r"\bdocs/[\w/-]+\.md", text))
    assert named
    assert {name for name in named if not (ROOT / name).exists()} == set()


def test_the_command_reference_is_current():
    script = runpy.run_path(str(ROOT / "docs/command_reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["render"](), "run `make docs`"
