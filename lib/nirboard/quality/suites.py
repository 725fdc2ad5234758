"""Reads the suites in expectations/, which are Great Expectations' own JSON."""

import json
from typing import Any, Final, TypeAlias

from great_expectations import ExpectationSuite
from great_expectations.exceptions import GreatExpectationsError
from great_expectations.expectations import Expectation
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

from nirboard.config import ConfigFiles
from nirboard.errors import ConfigError

TABLES: Final = ("reads", "events", "sessions", "design", "boards")

Suites: TypeAlias = dict[str, ExpectationSuite]


def load_suites(files: ConfigFiles) -> Suites:
    """Load the suite of every table, or raise `ConfigError` for one that is malformed."""
    return {table: _load(files, table) for table in TABLES}


def _load(files: ConfigFiles, table: str) -> ExpectationSuite:
    file = files.suite(table)
    try:
        entries = json.loads(file.read_bytes())["expectations"]
        return ExpectationSuite(name=table, expectations=list(map(_expectation, entries)))
    except json.JSONDecodeError as error:
        raise ConfigError(f"{file}, line {error.lineno}: not valid JSON: {error.msg}") from None
    except KeyError as error:
        raise ConfigError(f"{file}: the key {error} is missing") from None
    except (GreatExpectationsError, TypeError, ValueError) as error:
        raise ConfigError(f"{file}: {' '.join(str(error).split())}") from None


def _expectation(entry: dict[str, Any]) -> Expectation:
    """Built one by one: given the raw entries, a suite drops the misspelt ones without a word."""
    fields = {name: value for name, value in entry.items() if name != "id"}
    return ExpectationConfiguration(**fields).to_domain_obj()
