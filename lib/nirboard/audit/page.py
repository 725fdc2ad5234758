"""Writes evidence as one HTML page, which can be searched and requests nothing."""

import re
from pathlib import Path

from jinja2 import PackageLoader
from markupsafe import Markup

from nirboard.audit.findings import EvidenceReport, harmless
from nirboard.errors import InputError
from nirboard.home import InHome
from nirboard.pages import content_security_policy, make_environment
from nirboard.privacy.pages import write_page

_OUR_HEAD = re.compile(rb'"Content-Security-Policy" content=".*">\r?\n<title>Evidence: ')


def check_page(home: Path, page: Path) -> None:
    """Refuse a path for the page that is not HTML, is taken, has no folder, or is shared.

    Report folders are published and sent to MLflow, and must never hold conversation text.
    """
    page, home = page.resolve(), home.resolve()
    if page.suffix not in (".html", ".htm"):
        raise InputError(f"--html {page}: the name must end in .html")
    if page.exists() and not _is_evidence(page):
        raise InputError(f"--html {page}: it exists and is no page of evidence; name a new file")
    shared = {home / InHome.REPORTS, home / InHome.ARTIFACTS}
    for folder in page.parents:
        if folder in shared or all(
            (folder / name).exists() for name in ("board.json", "data-docs")
        ):
            raise InputError(
                f"--html {page}: {folder} is for sharing, and this page holds conversation text; "
                f"try {home / InHome.EVIDENCE / page.name}"
            )
    if not (page.parent.is_dir() or page.is_relative_to(home)):
        raise InputError(f"--html {page}: there is no folder {page.parent}")


def _is_evidence(page: Path) -> bool:
    with page.open("rb") as file:
        return bool(_OUR_HEAD.search(file.read(1024)))


def write_evidence(home: Path, page: Path, evidence: EvidenceReport) -> Path:
    page = page.resolve()
    check_page(home, page)
    page.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    sessions = [exhibit.session for exhibit in evidence.exhibits]
    write_page(home, page, sessions, [render_page(evidence)])
    return page


def render_page(evidence: EvidenceReport) -> str:
    """Render the evidence as HTML, with all of its text escaped."""
    environment = make_environment(PackageLoader("nirboard.audit"), _shown)
    style, script = (Markup(environment.get_template(f).render()) for f in ("page.css", "page.js"))
    policy = content_security_policy(style, script)
    page = environment.get_template("page.html")
    return page.render(evidence=evidence, style=style, script=script, policy=policy)


def _shown(value: object) -> object:
    return value if isinstance(value, Markup) else harmless(str(value))
