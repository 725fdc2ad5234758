"""Reads YAML files, lays one over another, and says what is wrong with the result."""

from collections.abc import Collection, Mapping
from copy import deepcopy
from difflib import get_close_matches
from functools import cache
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from nirboard.bundled import bundled
from nirboard.errors import ConfigError

Model = TypeVar("Model", bound=BaseModel)

_MISTAKEN_ENDINGS = ("", "txt", "yaml.txt", "yml.txt", "yam", "ymal", "yalm")


def without_empty_sections(file: Path, defaults: Mapping[str, Any]) -> dict[str, Any]:
    """A section whose keys are all commented out reads as null, and is not meant to go."""
    return {
        key: value
        for key, value in read_yaml(file).items()
        if value is not None or not isinstance(defaults.get(key), Mapping)
    }


def overlay(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Mappings merge key by key, anything else is replaced, and null removes a named entry."""
    merged = dict(base)
    for key, value in changes.items():
        if not isinstance(base.get(key), Mapping):
            merged[key] = value
        elif value is None:
            del merged[key]
        else:
            merged[key] = overlay(base[key], value) if isinstance(value, Mapping) else value
    return merged


def validate(
    model: type[Model], values: Mapping[str, Any], where: str, defaults: Mapping[str, Any]
) -> Model:
    """Reports every problem at once; `defaults` supplies the spelling of a mistyped key."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problems = [f"{where}: {_describe(problem, defaults)}" for problem in error.errors()]
        raise ConfigError("\n".join(problems)) from None


def _describe(problem: ErrorDetails, defaults: Mapping[str, Any]) -> str:
    path = [str(part) for part in problem["loc"]]
    key = ".".join(path)
    if problem["type"] != "extra_forbidden":
        message = problem["msg"].removeprefix("Value error, ")
        return f"{key}: {message}" if key else message
    close = get_close_matches(path[-1], _keys(defaults) - {path[-1]}, n=1, cutoff=0.75)
    return f"unknown key {key}" + (f"; did you mean {close[0]}?" if close else "")


def _keys(values: Mapping[str, Any]) -> set[str]:
    nested = (_keys(value) for value in values.values() if isinstance(value, Mapping))
    return set(map(str, values)).union(*nested)


def read_shipped(name: str) -> dict[str, Any]:
    """The values of conf/`name` as it ships. It is parsed once, and each caller gets a copy."""
    return deepcopy(_shipped(name))


@cache
def _shipped(name: str) -> dict[str, Any]:
    return read_yaml(bundled("conf") / name)


def read_yaml(file: Traversable) -> dict[str, Any]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        text = file.read_bytes()
        values = yaml.load(text, Loader=loader)
        _refuse_repeated_keys(yaml.compose(text, Loader=loader), file)
    except OSError as error:
        raise ConfigError(f"{file}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ConfigError(f"{file}{line}: not valid YAML: {error.problem}") from None
    except yaml.YAMLError:
        raise ConfigError(f"{file}: not valid YAML; save it as UTF-8") from None
    if values is not None and not isinstance(values, dict):
        raise ConfigError(f"{file}: expected `key: value` lines at the top level")
    return values or {}


def _refuse_repeated_keys(root: yaml.Node | None, file: Traversable) -> None:
    """YAML keeps the last of two equal keys and says nothing, which would drop a setting."""
    waiting, seen = [root], set()
    while waiting:
        if (node := waiting.pop()) in seen:  # an alias
            continue
        seen.add(node)
        if isinstance(node, yaml.SequenceNode):
            waiting += node.value
        elif isinstance(node, yaml.MappingNode):
            lines: dict[str, int] = {}
            for key, value in node.value:
                line = key.start_mark.line + 1
                if key.value in lines:
                    raise ConfigError(
                        f"{file}, line {line}: {key.value} is given twice, first on line "
                        f"{lines[key.value]}; join the two"
                    )
                lines[key.value] = line
                waiting.append(value)


def refuse_misnamed_files(folder: Path, known: Collection[str]) -> None:
    """Raise if a file in `folder` was meant as one of `known`, and would be passed over.

    A copy under another name, such as a backup, is harmless while the real file is there too.
    """
    present = {entry.name for entry in folder.iterdir()}
    stems = {name.partition(".")[0]: name for name in known}
    for name in sorted(present.difference(known)):
        stem, _, ending = name.lower().partition(".")
        is_yaml = ending in ("yaml", "yml", "yaml.yaml")
        close = get_close_matches(stem, stems, n=1, cutoff=0.8)
        if not (close and (folder / name).is_file()):
            continue
        meant = stems[close[0]]
        if meant in present:
            is_misnamed = is_yaml and stem in stems
        else:
            is_misnamed = is_yaml or (stem in stems and ending in _MISTAKEN_ENDINGS)
        if is_misnamed:
            raise ConfigError(f"{folder / name} would not be read; its settings belong in {meant}")
