"""Renders the templates of the Data Docs."""

from jinja2 import PackageLoader

from nirboard.pages import make_environment


def render(template: str, **values: object) -> str:
    """Fill one of the templates, escaping every value."""
    environment = make_environment(PackageLoader("nirboard.quality"))
    return environment.get_template(template).render(values)
