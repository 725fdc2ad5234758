"""What a lake remembers of its privacy, in the properties of `events`.

A command whose configuration is silent on `privacy.keep`, `privacy.retention_days` or
redaction.yaml works under what the lake was last given. A team's own rules may name secrets, so
they are kept encrypted under the pseudonym key.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Final

from nirboard.config import ConfigFiles
from nirboard.configuration import Configuration
from nirboard.layering import overlay, read_shipped, read_yaml, validate, without_empty_sections
from nirboard.privacy import DEMO_KEY, Key, RedactionRules
from nirboard.privacy.keys import existing_key

#: The digest of the shipped redaction rules that all stored text has been through.
SHIPPED_RULES: Final = "nirboard.shippedRules"

#: `true` in a lake that may hold format 1's pseudonyms, given to addresses as they were spelt.
OLD_SPELLINGS: Final = "nirboard.oldSpellings"

#: The version of `forgotten` up to which stored events have been deleted.
SWEPT: Final = "nirboard.swept"

#: `true` from before anything is erased until the last copy of it is gone.
ERASING: Final = "nirboard.erasing"

_SETTINGS: Final = "nirboard.privacy"
_OWN_RULES: Final = "nirboard.ownRules"
_RULES_FILE: Final = "redaction.yaml"


@cache
def shipped_rules() -> str:
    """Return the digest of the redaction rules that ship with this release."""
    return ConfigFiles().load(RedactionRules, _RULES_FILE).digest()


def key_at_hand(home: Path, fingerprint: str) -> Key | None:
    """Return the key of that fingerprint, if this account has it. No key is made."""
    keys = filter(None, (DEMO_KEY, existing_key(home)))
    return next((key for key in keys if key.fingerprint == fingerprint), None)


def recalled(
    config: Configuration, properties: Mapping[str, str], key: Key | None
) -> tuple[Configuration, list[str]]:
    """Fill in what the configuration leaves unsaid. Also returns what was taken from the lake."""
    stated, privacy = _stated_settings(config), config.settings.privacy.model_dump()
    taken = {
        name: value
        for name, value in json.loads(properties.get(_SETTINGS, "{}")).items()
        if name not in stated and value != privacy[name]
    }
    said = [f"privacy.{name}: {value}" for name, value in taken.items()]
    if key and _own_rules(config) is None and (own := _remembered_rules(properties, key)):
        shipped = read_shipped(_RULES_FILE)
        rules = validate(RedactionRules, overlay(shipped, own), "the lake's rules", shipped)
        config = replace(config, redaction=rules)
        said.append(f"your own {_RULES_FILE}")
    return config.changed(privacy=taken) if taken else config, said


def news(config: Configuration, properties: Mapping[str, str], key: Key | None) -> dict[str, str]:
    """Return the properties to set, so that a lake remembers what the configuration states."""
    changes = {} if SHIPPED_RULES in properties else {SHIPPED_RULES: shipped_rules()}
    known = json.loads(properties.get(_SETTINGS, "{}"))
    if (settings := known | _stated_settings(config)) != known:
        changes[_SETTINGS] = json.dumps(settings)
    if key and (own := _own_rules(config)) not in (None, _remembered_rules(properties, key)):
        changes[_OWN_RULES] = key.encrypt(json.dumps(own).encode())
    return changes


def _stated_settings(config: Configuration) -> dict[str, Any]:
    file = config.files.main
    named = (read_yaml(file).get("privacy") or {}) if file and file.is_file() else {}
    return {name: value for name, value in config.settings.privacy if name in named}


def _own_rules(config: Configuration) -> dict[str, Any] | None:
    """What the team's file changes in the shipped rules, or None if there is no such file."""
    file = config.files.folder and config.files.folder / _RULES_FILE
    if not (file and file.is_file()):
        return None
    shipped = read_shipped(_RULES_FILE)
    return _changes(without_empty_sections(file, shipped), shipped)


def _changes(own: Mapping[str, Any], shipped: Mapping[str, Any]) -> dict[str, Any]:
    """A copy from `nirboard init` repeats the shipped rules, and must not hold back newer ones."""
    return {
        name: _changes(value, shipped[name])
        if isinstance(value, Mapping) and isinstance(shipped.get(name), Mapping)
        else value
        for name, value in own.items()
        if name not in shipped or value != shipped[name]
    }


def _remembered_rules(properties: Mapping[str, str], key: Key) -> dict[str, Any]:
    return json.loads(key.decrypt(properties[_OWN_RULES])) if _OWN_RULES in properties else {}
