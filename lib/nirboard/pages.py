"""What every HTML page shares: a template environment and a content security policy."""

import base64
import hashlib
from collections.abc import Callable
from typing import Any

from jinja2 import BaseLoader, Environment, StrictUndefined


def make_environment(
    loader: BaseLoader, finalize: Callable[[Any], object] | None = None
) -> Environment:
    """Make a Jinja environment that escapes every value and refuses an undefined one.

    `finalize` is applied to each value before it is escaped.
    """
    return Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=finalize,
    )


def content_security_policy(style: str, script: str) -> str:
    """Write a policy that allows a page only this inline style sheet and this inline script.

    Were some markup ever to slip through, it could not run, restyle, load or send anything.
    """
    return (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
